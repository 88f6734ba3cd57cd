"""Run solutions and their mutants, on the problem's cases and on new inputs."""

import contextlib
import hashlib
import itertools
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from judge.display import KIB, head
from judge.errors import JudgeError
from judge.files.cache import NOTHING, write_partial
from judge.grading.case import BuiltSolution, run_case
from judge.model.job import Job, ReadyCase, Source
from judge.model.problem import Solution
from judge.model.report import CaseResult
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Slot
from judge.running.scheduler import build_solution

T = TypeVar("T")

# An input up to this size is kept as a file, and a larger one as a recipe.
SMALL_BYTES = 16 * KIB


class Find(NamedTuple):
    """A new case."""

    case: ReadyCase
    # "mutant", "step" or "slow", which starts its name.
    kind: str
    # What it adds, besides the targets that it catches.
    reason: str = ""
    # The shape from which an entry of `generate` that has the case's name makes it.
    shape: dict[str, str] | None = None


def size_of(case: ReadyCase) -> int:
    return os.path.getsize(case.input.path)


def has_passed(result: CaseResult) -> bool:
    return result.verdict is Verdict.AC and (result.share is None or result.share >= 1)


class Trials:
    """New cases last as long as `folder` does."""

    def __init__(self, prepared: PreparedProblem, folder: Path, seconds: float) -> None:
        self.prepared = prepared
        self.runner = prepared.runner
        self.cases = sorted(prepared.suite.cases, key=size_of)
        # Of the whole search, and of its present stage.
        self.end = self.deadline = time.monotonic() + seconds
        self._folder = folder
        self._settings = prepared.new_case("", NOTHING).settings
        self._reference: BuiltSolution | None = None
        self._has_reference_failed = False
        self._seen = {case.input.digest: object() for case in self.cases}

    def is_new(self, text: bytes) -> bool:
        """True only once for each input, and never for one of the problem's own."""
        mark = object()
        return self._seen.setdefault(hashlib.sha256(text).hexdigest(), mark) is mark

    def allow(self, share: float) -> None:
        """Start a stage that may take this share of the time that is left."""
        now = time.monotonic()
        self.deadline = now + share * (self.end - now)

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def in_turn(self, work: Callable[[Slot, T], object], items: Iterable[T]) -> None:
        """On every job, until the items or the time run out. Items are taken as they are needed."""
        lock, remaining = threading.Lock(), iter(items)

        def take() -> list[T]:
            with lock:
                return list(itertools.islice(remaining, self.has_time()))

        def keep_working(slot: Slot, _: int) -> None:
            try:
                while taken := take():
                    work(slot, taken[0])
            except BaseException:
                self.end = self.deadline = 0.0
                raise

        self.runner.map(keep_working, range(self.runner.jobs))

    def job(self, solution: Solution) -> Job:
        return self.prepared.job(Solution(solution.name, solution.program))

    def build(
        self, slot: Slot, job: Job, source: Source | None = None, companions: int = 1
    ) -> BuiltSolution | str:
        """With `source` in place of the job's own. Returns why not, if it cannot be built."""
        if source:
            job = replace(job, submission=replace(job.submission, source=source))
        built = build_solution(self.runner, slot, job, companions)
        if not isinstance(built, BuiltSolution):
            return built.message
        return built._replace(runs_warm=None)

    def run(self, slot: Slot, solution: BuiltSolution, case: ReadyCase) -> CaseResult:
        if size_of(case) <= SMALL_BYTES:
            runs_warm = threading.Event()
            runs_warm.set()
            solution = solution._replace(runs_warm=runs_warm)
        return run_case(self.runner, slot, solution, case)[1]

    def complaint(self, slot: Slot, text: bytes) -> str:
        return self.prepared.validator.programs.complaint_about(slot, text, self._settings)

    def new_case(self, slot: Slot, text: bytes, name: str = "a new input") -> ReadyCase | None:
        """With its answer. None if the reference fails, which is reported once."""
        prepared, given = self.prepared, write_partial(self._folder, [text])
        if not prepared.kind.needs_answers(prepared.problem):
            return prepared.new_case(name, given)
        try:
            answer = write_partial(self._folder, self._answer(slot, prepared.new_case(name, given)))
        except JudgeError as error:
            if not self._has_reference_failed:
                self._has_reference_failed = True
                where = f"on this input, which is kept in {self.runner.cache.store([text]).path}"
                self.runner.observer.warning(f"{error}\n{where}:\n{head(text[: 4 * KIB])}")
            os.unlink(given.path)
            return None
        return prepared.new_case(name, given, answer)

    def discard(self, case: ReadyCase) -> None:
        for blob in (case.input, case.answer):
            if blob is not NOTHING:
                os.unlink(blob.path)

    def _answer(self, slot: Slot, case: ReadyCase) -> Iterable[bytes]:
        """A warm run is quicker. What it answers only steers the search, and is never saved."""
        reference = self.prepared.problem.reference
        assert reference
        if self._reference is None:
            built = self.build(slot, self.job(Solution("the reference", reference)))
            if isinstance(built, str):
                raise JudgeError(f"the reference cannot be built: {built}")
            self._reference = built
        if size_of(case) <= SMALL_BYTES and (warm := self._reference.warmed()):
            with contextlib.suppress(JudgeError):
                return list(warm.kind.answer(slot, warm, case, "the reference"))
        return self.prepared.maker.make_answer(slot, case.input, case.name)
