"""Short, printable views of the text around a byte offset."""

import re

from judge.checkers.source import Text
from judge.display import printable, shortened
from judge.model.checking import EXCERPT_CONTEXT_LINES, EXCERPT_WIDTH

_QUOTE_WIDTH = 40
# Read on each side of the offset: far more than is shown of a line, so the cut is never seen.
_REACH = 2048


def token_at(source: Text, offset: int) -> str:
    before, after = _surroundings(source, offset)
    return _window(re.split(rb"\s", before)[-1], re.split(rb"\s", after)[0], _QUOTE_WIDTH)


def line_at(source: Text, offset: int) -> str:
    """The line in quotes, without the whitespace at its end."""
    before, after = _surroundings(source, offset)
    before = before.rpartition(b"\n")[2]
    after, newline, _ = after.partition(b"\n")
    if newline or len(after) < _REACH:
        after = after.rstrip()
        before = before if after else before.rstrip()
    return f'"{_window(before, after, _QUOTE_WIDTH)}"'


def raw_line_at(source: Text, offset: int) -> str:
    """The line in quotes, with its ending spelled out."""
    before, after = _surroundings(source, offset)
    after, newline, _ = after.partition(b"\n")
    text = _window(before.rpartition(b"\n")[2], after + newline, _QUOTE_WIDTH)
    return f'"{text}"'


def excerpt(source: Text, offset: int) -> str:
    """The line that holds `offset`, and the lines next to it."""
    before, after = _surroundings(source, offset)
    *above, left = before.split(b"\n")
    right, *below = after.split(b"\n")
    # The outermost lines may be only partly read.
    if offset > _REACH:
        above = above[1:]
    if offset + _REACH < source.size:
        below = below[:-1]
    rows = [
        *((b"", line) for line in above[-EXCERPT_CONTEXT_LINES:]),
        (left, right) if right else (left.removesuffix(b"\r"), right),
        *((b"", line) for line in below[:EXCERPT_CONTEXT_LINES]),
    ]
    shown = (_window(start, rest.removesuffix(b"\r"), EXCERPT_WIDTH) for start, rest in rows)
    return "\n".join(shown).rstrip("\n")


def _surroundings(source: Text, offset: int) -> tuple[bytes, bytes]:
    return source.read(offset - _REACH, offset), source.read(offset, offset + _REACH)


def _window(before: bytes, after: bytes, width: int) -> str:
    """`before + after`, cut so that the place where they meet stays in view."""
    # They may meet inside a UTF-8 character, whose first bytes then move across.
    if started := re.search(rb"[\xc0-\xff][\x80-\xbf]{0,2}\Z", before):
        before, after = before[: started.start()], started[0] + after
    left, right = printable(before), printable(after)
    room = max(width // 2, width - len(right))
    if len(left) > room:
        left = "…" + left[-(room - 1) :]
    return shortened(left + right, width)
