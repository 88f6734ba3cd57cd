"""How a front end follows the work."""

from collections.abc import Sequence

from judge.model.job import Job
from judge.model.report import SolutionResult


class Observer:
    """Ignores everything; a front end overrides what it shows. Any thread may call it."""

    def warning(self, message: str) -> None:
        """Something that the user should put right."""

    def note(self, message: str) -> None:
        """Something that the user should know."""

    def status(self, activity: str) -> None:
        """What is being done at the moment."""

    def planned(self, jobs: Sequence[Job]) -> None:
        """These are about to be judged."""

    def case_started(self, job: Job, case_name: str) -> None:
        """Called for every case, so it must be cheap."""

    def solution_judged(self, result: SolutionResult) -> None:
        """In the order in which they finish."""
