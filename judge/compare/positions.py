"""Convert between byte offsets and the positions of tokens and lines.

Only a rejected output needs these, so they read the file again rather than slow the comparison.
"""

from collections.abc import Iterator

from judge.compare.text import Text

# Maps whitespace to " " and all else to "x", so that a token starts wherever " x" occurs.
_SHAPES = b"".join(b" " if bytes([byte]).isspace() else b"x" for byte in range(256))
_TOKEN_START = b" x"


def token_offset(source: Text, index: int, start: int = 0) -> int | None:
    """Where a token begins, counting tokens from 0 at `start`; None if there are too few."""
    offset = start
    for shape in _shapes(source, start):
        tokens = shape.count(_TOKEN_START)
        if index < tokens:
            return offset + _find_nth(shape, _TOKEN_START, index)
        index -= tokens
        offset += len(shape) - 1
    return None


def line_offset(source: Text, index: int) -> int | None:
    """Where a line begins, counting lines from 0; None if there are too few."""
    if index == 0:
        return 0 if source.size else None
    offset = 0
    for chunk in source.chunks():
        newlines = chunk.count(b"\n")
        if index <= newlines:
            return offset + _find_nth(chunk, b"\n", index - 1) + 1
        index -= newlines
        offset += len(chunk)
    return None


def line_number(source: Text, offset: int) -> int:
    """The line that holds `offset`, from 1."""
    return 1 + sum(chunk.count(b"\n") for chunk in source.up_to(offset).chunks())


def token_number(source: Text, offset: int) -> int:
    """The position within its line, from 1, of a token that would begin at `offset`."""
    earlier = _shapes(source.up_to(offset), _line_start(source, offset))
    return 1 + sum(shape.count(_TOKEN_START) for shape in earlier)


def _line_start(source: Text, offset: int) -> int:
    step = source.buffers.chunk_bytes
    for start in reversed(range(0, offset, step)):
        newline = source.read(start, min(start + step, offset)).rfind(b"\n")
        if newline >= 0:
            return start + newline + 1
    return 0


def _shapes(source: Text, start: int) -> Iterator[bytes]:
    """The shape of each chunk, led by that of the byte before it."""
    shape = b" "
    for chunk in source.chunks(start):
        shape = shape[-1:] + chunk.translate(_SHAPES)
        yield shape


def _find_nth(data: bytes, mark: bytes, index: int) -> int:
    position = -1
    for _ in range(index + 1):
        position = data.index(mark, position + 1)
    return position
