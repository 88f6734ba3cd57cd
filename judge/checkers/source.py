"""Read a file of any size in bounded pieces."""

import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from judge.display import KIB, MIB


class Buffers(NamedTuple):
    """How much a comparison holds in memory."""

    # Read at a time: little enough that a chunk's tokens stay in the processor's cache.
    chunk_bytes: int = 32 * KIB
    # A longer token or line is known only by its digest. At least `chunk_bytes`.
    item_bytes: int = 256 * KIB
    # The lines of a larger answer are not all tallied at once.
    tally_bytes: int = MIB


DEFAULT_BUFFERS = Buffers()


class Text(NamedTuple):
    """The first `size` bytes of a file. Every read seeks, so readers do not disturb each other."""

    file: BinaryIO
    size: int
    ignore_case: bool
    buffers: Buffers
    # For `bytes.translate`, applied to the bytes as compared.
    table: bytes | None = None

    @classmethod
    def of(
        cls, file: BinaryIO, *, ignore_case: bool = False, buffers: Buffers = DEFAULT_BUFFERS
    ) -> "Text":
        return cls(file, file.seek(0, os.SEEK_END), ignore_case, buffers)

    def read(self, start: int, stop: int) -> bytes:
        """The bytes as written, from as much of the range as exists."""
        start = max(start, 0)
        self.file.seek(start)
        return self.file.read(max(min(stop, self.size) - start, 0))

    def chunks(self, start: int = 0) -> Iterator[bytes]:
        """The bytes as compared: ASCII letters are in lower case if case is ignored."""
        step = self.buffers.chunk_bytes
        for offset in range(start, self.size, step):
            chunk = self.read(offset, offset + step)
            chunk = chunk.translate(self.table) if self.table else chunk
            yield chunk.lower() if self.ignore_case else chunk

    def up_to(self, stop: int) -> "Text":
        return self._replace(size=stop)

    def ignoring_case(self) -> "Text":
        return self._replace(ignore_case=True)

    def trimmed(self) -> "Text":
        """Without the whitespace at its end."""
        step = self.buffers.chunk_bytes
        for start in reversed(range(0, self.size, step)):
            if content := self.read(start, start + step).rstrip():
                return self.up_to(start + len(content))
        return self.up_to(0)


def shared_length(left: Text, left_start: int, right: Text, right_start: int) -> int:
    """For how many bytes two sources agree, from the given offsets on."""
    length = 0
    for ours, theirs in zip(left.chunks(left_start), right.chunks(right_start), strict=False):
        if ours != theirs:
            unequal = (i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
            return length + next(unequal, min(len(ours), len(theirs)))
        length += len(ours)
    return length
