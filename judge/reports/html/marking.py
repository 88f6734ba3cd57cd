"""Find what to highlight in the two excerpts of a difference.

A report says where the difference is in the whole output, not in the excerpts. A wrong highlight
would mislead, so where the place is in doubt there is none.
"""

import re

from judge.display import printable
from judge.model.checking import EXCERPT_CONTEXT_LINES, EXCERPT_WIDTH, Difference

# An excerpt as the text before the highlight, the highlight, and the text after it.
Marked = tuple[str, str, str]
_Span = tuple[int, int]

_CUT = "…"
# A row that is cut keeps at least this many characters before the difference.
_LEAD_WIDTH = EXCERPT_WIDTH // 2
# Only part of a long word is quoted.
_QUOTED_WIDTH = 20


def marked_excerpts(difference: Difference) -> tuple[Marked, Marked]:
    """The expected side and the actual side."""
    expected = printable(difference.expected, keep_lines=True)
    actual = printable(difference.actual, keep_lines=True)
    return _marked(expected, actual, difference, 0), _marked(actual, expected, difference, 1)


def _marked(excerpt: str, other: str, difference: Difference, side: int) -> Marked:
    span = None
    if difference.line is not None and difference.quotes:
        offset, row = _row_at(excerpt, difference.line)
        if difference.token is not None and not row.startswith(_CUT):
            span = _quoted_word(row, difference.token, difference.quotes[side])
        else:
            span = _departure(row, _row_at(other, difference.line)[1])
    if span is None:
        return excerpt, "", ""
    start, end = offset + span[0], offset + span[1]
    return excerpt[:start], excerpt[start:end], excerpt[end:]


def _row_at(excerpt: str, line: int) -> tuple[int, str]:
    """The offset and the text of the row that shows `line`; no text if the excerpt ends sooner."""
    rows = excerpt.split("\n")
    # Only the row with the difference is ever cut at its start. A mark alone stands for whole rows.
    cut_rows = (index for index, row in enumerate(rows) if row.startswith(_CUT) and row != _CUT)
    index = next(cut_rows, min(max(line - 1, 0), EXCERPT_CONTEXT_LINES) + (rows[0] == _CUT))
    return sum(len(row) + 1 for row in rows[:index]), rows[index] if index < len(rows) else ""


def _quoted_word(row: str, number: int, quote: str) -> _Span | None:
    words = list(re.finditer(r"\S+", row))
    if 1 <= number <= len(words) and (word := words[number - 1])[0][:_QUOTED_WIDTH] in quote:
        return word.span()
    return None


def _departure(row: str, other: str) -> _Span | None:
    """From the first character that differs to the end of its word."""
    unequal = (index for index, each in enumerate(row) if each != other[index : index + 1])
    start = next(unequal, len(row))
    if start < _LEAD_WIDTH and (row.startswith(_CUT) or other.startswith(_CUT)):
        return None  # The two rows were cut at different places.
    rest = re.compile(r"\s*\S+|\s+").match(row, start)
    return rest.span() if rest else None
