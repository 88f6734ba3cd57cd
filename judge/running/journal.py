"""`--resume`: a file of results, one JSON object a line, that survives a kill at any moment."""

import contextlib
import fcntl
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import msgspec

from judge.errors import UsageError
from judge.model.job import Job
from judge.model.problem import SandboxMode
from judge.model.report import SolutionResult
from judge.model.verdict import Verdict
from judge.running.journal_key import job_keys

_HEADER = b'{"journal":"judge","format":1}\n'


class _Entry(msgspec.Struct):
    key: str
    result: SolutionResult


class Journal:
    def __init__(self, file: BinaryIO, jobs: Sequence[Job], mode: SandboxMode) -> None:
        self._file = file
        self._keys = job_keys(jobs, is_confined=mode != "off")
        # By job number.
        self.kept = dict(self._recorded())

    def record(self, number: int, result: SolutionResult) -> None:
        # These two depend on the host, not on the solution, so the next run tries again.
        if result.verdict not in (Verdict.JE, Verdict.SKIP):
            self._file.write(msgspec.json.encode(_Entry(self._keys[number], result)) + b"\n")
            self._file.flush()

    def _recorded(self) -> Iterator[tuple[int, SolutionResult]]:
        numbers = {key: number for number, key in enumerate(self._keys)}
        decoder, line = msgspec.json.Decoder(_Entry), b"\n"
        for line in self._file:
            # A kill may have cut a line short.
            with contextlib.suppress(ValueError, msgspec.DecodeError, RecursionError):
                if (entry := decoder.decode(line)).key in numbers:
                    yield numbers[entry.key], entry.result
        if not line.endswith(b"\n"):
            self._file.write(b"\n")


@contextlib.contextmanager
def open_journal(path: Path, jobs: Sequence[Job], mode: SandboxMode) -> Iterator[Journal]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{path}: another judge is using this journal") from None
        file.seek(0)
        header = file.readline(2 * len(_HEADER)).replace(b"\r", b"")
        if not _HEADER.startswith(header):
            raise UsageError(f"{path}: not a journal that this release reads; name a new file")
        file.write(_HEADER[len(header) :])
        file.flush()
        yield Journal(file, jobs, mode)
