"""Recognise a heading, however it is decorated."""

import re
from enum import StrEnum
from typing import NamedTuple

from judge.authoring.statement.vocabulary import any_of, letters, meanings, phrases


class HeadingKind(StrEnum):
    SAMPLE_INPUT = "sample_input"
    SAMPLE_OUTPUT = "sample_output"
    INPUT = "input"
    OUTPUT = "output"
    EXAMPLES = "examples"
    FORMAT = "format"
    TITLE = "title"
    SECTION = "section"
    # The heads of an input and an output column, on one line.
    COLUMNS = "columns"


INPUTS = (HeadingKind.SAMPLE_INPUT, HeadingKind.INPUT)
OUTPUTS = (HeadingKind.SAMPLE_OUTPUT, HeadingKind.OUTPUT)
INPUT_FILE = r"(?:[\w-]{1,40}\.in|input\.txt)\b"
OUTPUT_FILE = r"(?:[\w-]{1,40}\.out|output\.txt)\b"

_LONGEST = 100
_KINDS = {letters(phrase): HeadingKind(kind) for phrase, kind in meanings("headings").items()}
_LABELS = frozenset(map(letters, phrases("sample_labels")))
_SIDE_COLUMNS = frozenset(map(letters, phrases("side_columns"))) | {""}
_COPY_BUTTON = re.compile(any_of(phrases("copy_buttons")), re.IGNORECASE)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_COLON = re.compile(r"[:：](?:\*\*|__)?")
_NUMBER = re.compile(r"\d{1,4}")
_HAN_NUMBER = re.compile("[一二三四五六七八九]")
_PROGRAM_TEXT = re.compile(r"[;{}<>\"']|\w ?=|\(\)")


class Heading(NamedTuple):
    kind: HeadingKind
    number: int | None = None
    # What follows on the same line, as in "Input: 3 4".
    rest: str = ""


def read_heading(text: str) -> Heading | None:
    text = text.strip()
    if colon := _COLON.search(text, 0, _LONGEST):
        rest = text[colon.end() :].strip()
        heading = _whole_heading(text[: colon.start()])
        if heading and not is_copy_button(rest) and rest.strip("*_#】]-"):
            is_pair = heading.kind in INPUTS and _kind(rest) in OUTPUTS
            return Heading(HeadingKind.COLUMNS) if is_pair else heading._replace(rest=rest)
    return _whole_heading(text)


def _whole_heading(text: str) -> Heading | None:
    if len(text) > _LONGEST or not letters(text) or _PROGRAM_TEXT.search(text):
        return None
    if kind := _kind(text):
        numbers = _NUMBER.findall(_ASIDE.sub("", text))
        return Heading(kind, int(numbers[-1]) if numbers else None)
    for gap in re.finditer(r"[\s|]+", text):
        if _kind(text[: gap.start()]) in INPUTS and _kind(text[gap.end() :]) in OUTPUTS:
            return Heading(HeadingKind.COLUMNS)
    return None


def _kind(text: str) -> HeadingKind | None:
    text = _HAN_NUMBER.sub("", _COPY_BUTTON.sub("", _ASIDE.sub("", text[:_LONGEST])))
    name = text.strip(" \t#*_`|:№").lower()
    if re.fullmatch(INPUT_FILE, name):
        return HeadingKind.INPUT
    if re.fullmatch(OUTPUT_FILE, name):
        return HeadingKind.OUTPUT
    return _KINDS.get(letters(text))


def is_copy_button(text: str) -> bool:
    return _COPY_BUTTON.fullmatch(text.strip()) is not None


def is_sample_label(text: str) -> bool:
    """Such as "2nd", "Test 2" or "#2"."""
    if len(text) > 20 or len(_NUMBER.findall(text)) != 1:
        return False
    return letters(text) in _LABELS or re.fullmatch(r"[#№] ?\d+|\d+\)", text.strip()) is not None


def sample_columns(cells: list[str]) -> tuple[int, int] | None:
    """Where the input and the output are, if this row heads a table of samples."""
    kinds = {
        index: _kind(cell) for index, cell in enumerate(cells) if letters(cell) not in _SIDE_COLUMNS
    }
    if len(kinds) != 2:
        return None
    left, right = kinds
    return (left, right) if kinds[left] in INPUTS and kinds[right] in OUTPUTS else None
