"""`--resume`: a file of results, one JSON object a line, that survives a kill at any moment."""

import contextlib
import fcntl
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import msgspec

from judge.errors import UsageError
from judge.files.atomic import writing_to
from judge.files.cache import fingerprint
from judge.model.job import Job
from judge.model.language import Language
from judge.model.report import SolutionResult
from judge.model.verdict import Verdict
from judge.programs.runner import Runner
from judge.programs.toolchain import MissingToolchainError
from judge.running.journal_key import job_keys

_HEADER = b'{"journal":"judge","format":1}\n'


class _Entry(msgspec.Struct):
    key: str
    result: SolutionResult
    # A digest of the compilers and runtimes, where it is known.
    toolchains: str = ""


class Journal:
    def __init__(self, file: BinaryIO, jobs: Sequence[Job], runner: Runner, is_local: bool) -> None:
        self._file = file
        self._keys = job_keys(jobs, is_confined=runner.sandbox.mode != "off")
        self._toolchains = _toolchains(jobs, runner) if is_local else [""] * len(jobs)
        # By job number.
        self.kept = dict(self._recorded())

    def record(self, number: int, result: SolutionResult) -> None:
        # These two depend on the host, not on the solution, so the next run tries again.
        if result.verdict not in (Verdict.JE, Verdict.SKIP):
            entry = _Entry(self._keys[number], result, self._toolchains[number])
            self._file.write(msgspec.json.encode(entry) + b"\n")
            self._file.flush()

    def _recorded(self) -> Iterator[tuple[int, SolutionResult]]:
        numbers = {key: number for number, key in enumerate(self._keys)}
        decoder, line = msgspec.json.Decoder(_Entry), b"\n"
        for line in self._file:
            # A kill may have cut a line short.
            with contextlib.suppress(ValueError, msgspec.DecodeError, RecursionError):
                number = numbers.get((entry := decoder.decode(line)).key)
                now = "" if number is None else self._toolchains[number]
                if number is not None and (not now or entry.toolchains in ("", now)):
                    yield number, entry.result
        if not line.endswith(b"\n"):
            self._file.write(b"\n")


def _toolchains(jobs: Sequence[Job], runner: Runner) -> list[str]:
    """Empty for a job whose toolchain is missing here, so that its result is kept."""
    known: dict[str, str] = {}

    def identity(language: Language) -> str:
        if (key := fingerprint(language)) not in known:
            try:
                known[key] = runner.builder.identity(language)
            except MissingToolchainError:
                known[key] = ""
        return known[key]

    identities = (list(map(identity, job.languages)) for job in jobs)
    return [fingerprint(digests)[:16] if all(digests) else "" for digests in identities]


@contextlib.contextmanager
def open_journal(
    path: Path, jobs: Sequence[Job], runner: Runner, is_local: bool
) -> Iterator[Journal]:
    with journal_file(path, _HEADER) as file:
        yield Journal(file, jobs, runner, is_local)


@contextlib.contextmanager
def journal_file(path: Path, header: bytes) -> Iterator[BinaryIO]:
    """Locked, and read up to its first entry. What is written goes to its end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing_to(path), path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{path}: another judge is using this journal") from None
        file.seek(0)
        start = file.readline(2 * len(header)).replace(b"\r", b"")
        if not header.startswith(start):
            raise UsageError(f"{path}: not a journal that this release reads; name a new file")
        file.write(header[len(start) :])
        file.flush()
        yield file
