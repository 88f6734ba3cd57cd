"""The title, limits, points and file names, each only where it is stated."""

import re
from collections.abc import Mapping

from judge.authoring.statement.headings import INPUT_FILE, OUTPUT_FILE, HeadingKind, read_heading
from judge.authoring.statement.prose import is_program_text
from judge.authoring.statement.sections import Section
from judge.authoring.statement.vocabulary import any_of, finder, letters, meanings, phrases
from judge.spec.scalars import ByteCount, Scalar, Seconds

# In a table, the other columns' heads come between a limit's name and its value.
_REACH = 160
_LONGEST_TITLE = 100
# Of "2000/1000 MS (Java/Others)", this leaves the second.
_AMOUNT = r"(?<![\d.,^])(\d{1,3}(?:[, ]\d{3}){1,3}(?![.,\d])|\d{1,12}(?:[.,]\d{1,6})?)"
_MATH_MARKUP = re.compile(r"\\(?:text|mathrm|rm|[,; ])|[$*`~{}]")
_TIME_LIMIT = finder("time_limit")
_MEMORY_LIMIT = finder("memory_limit")
_POINTS = re.compile(
    rf"(?:^|[\s(（]){any_of(phrases('points'))}[\s:：]{{0,9}}(\d{{1,6}})(?![\d/]|\.\d)"
    rf"|{any_of(phrases('points_in_prose'))} (\d{{1,6}}) points\.",
    re.IGNORECASE,
)
_LINK = re.compile(r"(!?)\[([^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)?)\]\([^()]*\)")


def time_limit(text: str) -> str:
    return _limit(text, _TIME_LIMIT, meanings("time_units"), Seconds)


def memory_limit(text: str) -> str:
    return _limit(text, _MEMORY_LIMIT, meanings("memory_units"), ByteCount)


def _limit(text: str, name: re.Pattern[str], units: Mapping[str, str], kind: type[Scalar]) -> str:
    """As a spec writes it, or empty."""
    quantity = re.compile(rf"{_AMOUNT}\s{{0,3}}({any_of(units)})(?![a-zа-я])")
    unit_first = re.compile(rf"^[,( ]{{1,3}}({any_of(units)})[).:|\s]{{1,9}}{_AMOUNT}")
    text = _MATH_MARKUP.sub("", text).lower()
    for found in name.finditer(text):
        after = unit_first.sub(r" \2 \1 ", text[found.end() : found.end() + _REACH])
        value = quantity.search(after)
        if not value or _is_story(text[max(found.start() - 40, 0) : found.start()], after, value):
            continue
        amount = re.sub(r"[, ](?=\d{3}\b)", "", value[1]).replace(",", ".")
        written = f"{float(amount):f}".rstrip("0").rstrip(".") + units[value[2]]
        try:
            kind.parse(written)
        except ValueError:
            continue
        return written
    return ""


def _is_story(before: str, after: str, value: re.Match[str]) -> bool:
    """Whether the limit is one in the tale, or the value belongs to some later sentence."""
    between = after[: value.start()]
    is_mid_sentence = re.search(r"\b(?:a|his|her|their|within the) $", before) is not None
    return is_mid_sentence or re.search(r"[.。!?](?:\s|$)", between) is not None


def points(text: str) -> int | None:
    """Several different figures are those of subtasks."""
    matches = _POINTS.finditer(_MATH_MARKUP.sub("", text))
    figures = {int(found[1] or found[2]) for found in matches}
    return figures.pop() if len(figures) == 1 else None


def io_files(text: str) -> tuple[str, str] | None:
    names = [
        re.search(rf"(?<![\w./\\-]){pattern}(?![.(]\w|\()", text, re.IGNORECASE | re.ASCII)
        for pattern in (INPUT_FILE, OUTPUT_FILE)
    ]
    if not names[0] or not names[1]:
        return None
    return _file_name(names[0][0]), _file_name(names[1][0])


def _file_name(written: str) -> str:
    # Judges that print INPUT.TXT ignore case, and solutions for them open input.txt.
    return written.lower() if written.isupper() else written


def title(sections: list[Section]) -> str:
    for section in sections:
        if section.heading.kind is HeadingKind.TITLE:
            return _as_title(section.text.strip().partition("\n")[0])
    rows = [row for each in sections[:2] for row in (each.label, *each.text.split("\n"))]
    for row in rows:
        if named := re.match(r"title: ?(.+)", row):
            return _as_title(named[1])
        if letters(row) and not re.match(r"\W{0,9}https?://", row):
            return "" if read_heading(row) or is_program_text(row) else _as_title(row)
    return ""


def _as_title(row: str) -> str:
    # A link with no letters in it is an icon.
    text = _LINK.sub(lambda link: link[2] if letters(link[2]) and not link[1] else "", row[:500])
    text = " ".join(text.strip(" \t#*~=/\"'").split())
    is_prose = text.endswith((".", "。", ",", ":")) or len(text.split()) > 10
    is_fact = _TIME_LIMIT.search(text) or _MEMORY_LIMIT.search(text) or points(text)
    if len(text) > _LONGEST_TITLE or is_fact or (is_prose and not row.startswith("#")):
        return ""
    return text
