"""Split a source into items, which are tokens or lines.

Items come in batches, so that the work for each is done by the interpreter's C loops.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.checkers.source import Text

if TYPE_CHECKING:
    from hashlib import blake2b

Batch = list[bytes]

# No real item holds a newline, so none can pass for a digest; nor can a digest pass for a number.
_DIGEST_PREFIX = b"digest\n"


def token_batches(source: Text) -> Iterator[Batch]:
    """The runs of bytes between ASCII whitespace."""
    partial = _PartialItem(source.buffers.item_bytes)
    for chunk in source.chunks():
        tokens = chunk.split()
        if not chunk[:1].isspace():
            partial.extend(tokens.pop(0))
            if not tokens and not chunk[-1:].isspace():
                continue
        if partial.item:
            tokens.insert(0, partial.item)
        partial = _PartialItem(source.buffers.item_bytes)
        if not chunk[-1:].isspace():
            partial.extend(tokens.pop())
        yield tokens
    if partial.item:
        yield [partial.item]


def line_batches(source: Text) -> Iterator[Batch]:
    """The lines up to the last that is not blank, each without the whitespace at its end."""
    partial = _PartialItem(source.buffers.item_bytes)
    for chunk in source.trimmed().chunks():
        lines = chunk.split(b"\n")
        partial.extend(lines[0])
        if len(lines) > 1:
            lines[0] = partial.item
            partial = _PartialItem(source.buffers.item_bytes)
            partial.extend(lines.pop())
            yield list(map(bytes.rstrip, lines))
    if partial.item:
        yield [partial.item]


class _PartialItem:
    """Gathers an item that may cross chunk borders, in bounded memory.

    `item` is the text so far without trailing whitespace, or its digest if that is too long.
    """

    def __init__(self, longest: int) -> None:
        self.item = b""
        self._longest = longest
        self._text = b""
        self._hash: blake2b | None = None

    def extend(self, piece: bytes) -> None:
        if content := piece.rstrip():
            self._append(content)
            self.item = (
                _DIGEST_PREFIX + self._hash.hexdigest().encode() if self._hash else self._text
            )
        # These blanks become part of the item only if more content follows.
        self._append(piece[len(content) :])

    def _append(self, data: bytes) -> None:
        if self._hash:
            self._hash.update(data)
            return
        self._text += data
        if len(self._text) > self._longest:
            from hashlib import blake2b  # Slow to import, and seldom needed.

            self._hash = blake2b(self._text, digest_size=32)
