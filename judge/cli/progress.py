"""Show what is going on, on stderr."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from judge.cli import console
from judge.judging.runner import Observer
from judge.model.job import Job
from judge.model.report import SolutionResult

_LOG_INTERVAL_S = 30


class LogObserver(Observer):
    """For a pipe: warnings, and a line now and then during a long run."""

    def __init__(self) -> None:
        self._total = 0
        self._done = 0
        self._started_at = self._logged_at = time.monotonic()

    def warning(self, message: str) -> None:
        console.remark("warning", "yellow", message)

    def note(self, message: str) -> None:
        console.remark("note", "cyan", message)

    def planned(self, jobs: Sequence[Job]) -> None:
        self._total, self._done = len(jobs), 0
        self._started_at = self._logged_at = time.monotonic()

    def solution_judged(self, result: SolutionResult) -> None:
        self._done += 1
        now = time.monotonic()
        if now - self._logged_at >= _LOG_INTERVAL_S and self._done < self._total:
            self._logged_at = now
            left_s = (now - self._started_at) / self._done * (self._total - self._done)
            self.note(f"{self._done:,} of {self._total:,} judged, about {left_s:,.0f} s left")


@contextlib.contextmanager
def progress() -> Iterator[Observer]:
    if console.is_terminal(err=True):
        # rich is slow to load, and a pipe has no use for it.
        from judge.cli.live import LiveObserver

        with LiveObserver() as observer:
            yield observer
    else:
        yield LogObserver()
