"""The pipes between a solution and its interactor.

The judge keeps a copy of every end. So neither program ever meets a broken pipe, and neither sees
the end of its input before the judge has noted why the other one stopped.
"""

import os
import select

from judge.display import KIB, tail

_READ_BYTES = 64 * KIB
_KEPT_BYTES = 8 * KIB


class Channel:
    """One direction, as a single pipe that the judge does not look into."""

    def __init__(self) -> None:
        self._open: set[int] = set()
        self.reader_end, self.writer_end = self._pipe()
        self._reader_gone = False

    def _pipe(self) -> tuple[int, int]:
        ends = os.pipe()
        self._open.update(ends)
        return ends

    def _close(self, fd: int) -> None:
        if fd in self._open:
            self._open.remove(fd)
            os.close(fd)

    def close(self) -> None:
        for fd in list(self._open):
            self._close(fd)

    def end_of_input(self) -> None:
        self._close(self.writer_end)

    def discard_the_rest(self) -> None:
        """Its reader has ended, and its writer must not block."""
        self._reader_gone = True

    def is_in_transit(self) -> bool:
        """Whether the judge holds bytes that the reader has yet to get."""
        return False

    def interests(self) -> list[tuple[int, int]]:
        is_draining = self._reader_gone and self.writer_end in self._open
        return [(self.reader_end, select.POLLIN)] if is_draining else []

    def serve(self, ready: list[int]) -> None:
        if self.reader_end in ready:
            os.read(self.reader_end, _READ_BYTES)


class Transcript:
    def __init__(self) -> None:
        self._text = b""
        self._speaker = b""

    def record(self, mark: bytes, data: bytes) -> None:
        is_mid_line = not self._text.endswith(b"\n") and self._text
        start = b"" if is_mid_line and mark == self._speaker else b"\n" * bool(is_mid_line) + mark
        marked = data[:-1].replace(b"\n", b"\n" + mark) + data[-1:]
        self._text, self._speaker = (self._text + start + marked)[-_KEPT_BYTES:], mark

    def end(self) -> str:
        return tail(self._text) or "(nothing was said)"


class RecordedChannel(Channel):
    """Two pipes with the judge in between, which doubles the cost of each message."""

    def __init__(self, transcript: Transcript, mark: bytes) -> None:
        super().__init__()
        self._transcript = transcript
        self._mark = mark
        self._incoming = self.reader_end
        self.reader_end, self._outgoing = self._pipe()
        os.set_blocking(self._outgoing, False)
        self._held = b""

    def is_in_transit(self) -> bool:
        return bool(self._held)

    def interests(self) -> list[tuple[int, int]]:
        if self._held and not self._reader_gone:
            return [(self._outgoing, select.POLLOUT)]
        return [(self._incoming, select.POLLIN)] if self._outgoing in self._open else []

    def serve(self, ready: list[int]) -> None:
        if self._outgoing in ready:
            self._held = self._held[os.write(self._outgoing, self._held) :]
        elif self._incoming in ready:
            self._held = os.read(self._incoming, _READ_BYTES)
            if not self._held:
                self._close(self._outgoing)
            else:
                self._transcript.record(self._mark, self._held)
