"""Spread jobs over the slots of this host."""

import queue
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.display import printable
from judge.errors import JudgeError, os_error_text
from judge.judging.agenda import Agenda
from judge.judging.case import judge_case
from judge.judging.conclusion import conclude, conclude_unrun
from judge.judging.engine import Engine, Slot
from judge.judging.entrant import Entrant
from judge.judging.jury import Jury
from judge.judging.observer import Observer
from judge.model.job import Job, Refusal
from judge.model.report import SolutionResult
from judge.model.verdict import Verdict
from judge.programs.builder import CompileError
from judge.programs.toolchain import MissingToolchainError


def judge_jobs(
    engine: Engine, jobs: Sequence[Job], observer: Observer
) -> Iterator[tuple[int, SolutionResult]]:
    """Yield each job's index and result as it finishes."""
    schedule = _Schedule(engine, jobs, observer)
    for _ in range(engine.jobs):
        engine.submit(schedule.work)
    for _ in jobs:
        finished = schedule.finished.get()
        if isinstance(finished, BaseException):
            raise finished
        yield finished


def judge_in_turn(engine: Engine, job: Job) -> SolutionResult:
    """One case after another, in the calling thread."""
    with engine.slot() as slot:
        entrant = enter(engine, slot, job)
        if not isinstance(entrant, Entrant):
            return entrant
        agenda = Agenda(job)
        while (index := agenda.take()) is not None:
            agenda.record(index, judge_case(engine, slot, entrant, job.suite.cases[index]))
    return conclude(job, agenda.results(), engine.host.name)


def enter(engine: Engine, slot: Slot, job: Job) -> Entrant | SolutionResult:
    """Build a job's solution. If that fails, the job has its result already."""
    submission, host = job.submission, engine.host.name
    if isinstance(source := submission.source, Refusal):
        return conclude_unrun(job, source.verdict, printable(source.reason), host)
    try:
        with engine.turns.shared():
            executable = engine.builder.build(source, slot.box)
            jury = Jury(engine, slot, job.suite)
    except CompileError as error:
        return conclude_unrun(job, Verdict.CE, str(error), host)
    except JudgeError as error:
        is_skipped = isinstance(error, MissingToolchainError) and submission.skip_missing
        return conclude_unrun(job, Verdict.SKIP if is_skipped else Verdict.JE, str(error), host)
    except OSError as error:
        return conclude_unrun(job, Verdict.JE, os_error_text(error), host)
    return Entrant.of(jury, executable, submission)


class _Open(NamedTuple):
    """A job that is built, and may have cases that no slot has taken."""

    number: int
    entrant: Entrant
    agenda: Agenda


class _Schedule:
    """A slot stays with one solution, then starts the next, and only then helps with others.

    Helping can waste work, on cases that an earlier failure turns out to skip.
    """

    def __init__(self, engine: Engine, jobs: Sequence[Job], observer: Observer) -> None:
        self._engine = engine
        self._jobs = jobs
        self._observer = observer
        self._unstarted = iter(range(len(jobs)))
        self._building = 0
        self._open: dict[int, _Open] = {}
        self._changed = threading.Condition()
        self.finished: queue.SimpleQueue[tuple[int, SolutionResult] | BaseException]
        self.finished = queue.SimpleQueue()

    def work(self, slot: Slot) -> None:
        try:
            while (number := self._claim_job()) is not None:
                if own := self._build(slot, number):
                    self._run_cases(slot, own)
            while other := self._next_to_help():
                self._run_cases(slot, other)
        except BaseException as error:
            self.finished.put(error)

    def _claim_job(self) -> int | None:
        with self._changed:
            number = next(self._unstarted, None)
            self._building += number is not None
            return number

    def _build(self, slot: Slot, number: int) -> _Open | None:
        job = self._jobs[number]
        opened = None
        try:
            self._observer.case_started(job, "building")
            entrant = enter(self._engine, slot, job)
            if isinstance(entrant, Entrant):
                opened = _Open(number, entrant, Agenda(job))
            else:
                self.finished.put((number, entrant))
        finally:
            with self._changed:
                self._building -= 1
                if opened:
                    self._open[number] = opened
                self._changed.notify_all()
        return opened

    def _next_to_help(self) -> _Open | None:
        with self._changed:
            self._changed.wait_for(lambda: self._open or not self._building)
            return next(iter(self._open.values()), None)

    def _run_cases(self, slot: Slot, opened: _Open) -> None:
        job = self._jobs[opened.number]
        while True:
            with self._changed:
                index = opened.agenda.take()
                if index is None:
                    self._open.pop(opened.number, None)
                    return
            case = job.suite.cases[index]
            self._observer.case_started(job, case.name)
            result = judge_case(self._engine, slot, opened.entrant, case)
            with self._changed:
                opened.agenda.record(index, result)
                is_done = opened.agenda.is_done()
            if is_done:
                cases = opened.agenda.results()
                self.finished.put((opened.number, conclude(job, cases, self._engine.host.name)))
