"""Tell a sample's answer from the explanation that may follow it with no heading."""

import re

from judge.authoring.statement.bodies import UnsureError, blocks, loose_rows, quoted, unmarked
from judge.authoring.statement.legend import Legend
from judge.authoring.statement.prose import is_explanation, is_numbers, is_sentence, words
from judge.authoring.statement.sections import Section

_WORKING = re.compile(r"[=→×≤$]|->")


def read_answer(section: Section, given: str, legend: Legend) -> str:
    if fenced := blocks(section):
        return fenced[0]
    rows = loose_rows(section)
    answer = _Answer(given, legend)
    for row in rows:
        if not answer.takes(row):
            break
    first = next((row for row in rows if row.strip()), "")
    is_introduction = is_sentence(first) and any(line.block for line in section.lines)
    if is_introduction or _is_remark(first, given, legend):
        raise UnsureError(f"{quoted(section.label)} has a sentence where its data should be")
    return unmarked(answer.rows, section, legend)


def _is_remark(row: str, given: str, legend: Legend) -> bool:
    """An answer that is empty, or too long to show, leaves a remark in its place."""
    if not is_explanation(row) or legend.quotes(row):
        return False
    return row.count("$") >= 2 or "。" in row or (is_numbers(given) and len(row) > 60)


class _Answer:
    """An unfenced answer, which grows for as long as the rows look like more of it."""

    def __init__(self, given: str, legend: Legend) -> None:
        self.rows: list[str] = []
        self._legend = legend
        self._known_words = set(words(given))
        self._openings: set[str] = set()
        # So far it has only numbers and single words, so it is not made of sentences.
        self._is_terse = True
        self._is_numbers = True
        self._is_ascii = True

    def takes(self, row: str) -> bool:
        if not self.rows and not row.strip():
            return True
        if self.rows and row.strip() and not self._continues(row):
            return False
        own = words(row)
        self.rows.append(row)
        self._known_words.update(own)
        self._openings.update(own[:1])
        self._is_ascii &= row.isascii()
        self._is_terse &= not own or (len(row.split()) == 1 and not is_sentence(row))
        self._is_numbers &= is_numbers(row)
        return True

    def _continues(self, row: str) -> bool:
        is_apart = not self.rows[-1].strip()
        if self._is_numbers and _WORKING.search(row) and not is_sentence(row):
            if is_apart:
                return False
            raise _doubt(row)
        if self._is_terse and is_sentence(row) and (is_apart or not self._legend.quotes(row)):
            return self._legend.has_blank_lines and self._legend.quotes(row)
        if self._is_familiar(row) or self._legend.quotes(row):
            return True
        if (self._is_ascii and not row.isascii()) or (is_apart and is_explanation(row)):
            return False
        if not is_apart and not is_sentence(row):
            return True
        if self._is_numbers and len(words(row)) > 1:
            return False
        raise _doubt(row)

    def _is_familiar(self, row: str) -> bool:
        own = words(row)
        return self._known_words.issuperset(own) or (
            not self._is_terse and own[0] in self._openings and not is_explanation(row)
        )


def _doubt(row: str) -> UnsureError:
    return UnsureError(f"cannot tell whether {quoted(row)} is part of an answer")
