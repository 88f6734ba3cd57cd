"""Which cases a solution still has to run, given the results so far.

Cases may finish in any order. A case is needed unless failures at earlier cases have closed every
group that it is in, so the final results are those that a single job would give.
"""

import bisect

from judge.model.job import Job
from judge.model.problem import Group
from judge.model.report import CaseResult
from judge.model.verdict import Verdict

# The cases that are in no group, which is all of them in a problem without groups.
_UNGROUPED = ""
# Each of these takes long, so even a thorough run stops after a few.
_COSTLY = (Verdict.TLE, Verdict.MLE)
_MOST_COSTLY = 3


class CaseQueue:
    def __init__(self, job: Job) -> None:
        suite, submission = job.suite, job.submission
        self._names = [case.name for case in suite.cases]
        self._groups_of: dict[str, list[str]] = {}
        for group in suite.groups:
            for name in group.cases:
                self._groups_of.setdefault(name, []).append(group.name)
        self._closed_by_failure_in = {_UNGROUPED: {_UNGROUPED}} | {
            group.name: _closed_by_failure_in(group, suite.groups) for group in suite.groups
        }
        self._all_cases = submission.all_cases
        self._expectation = submission.expectation
        self._thorough = submission.thorough
        self._costly: list[int] = []
        self._closed_at: dict[str, int] = {}
        self._results: dict[int, CaseResult] = {}
        self._next = 0
        self._running = 0

    def take(self) -> int | None:
        """The next case to run, if there is one."""
        while self._next < len(self._names):
            self._next += 1
            if self._is_needed(self._next - 1):
                self._running += 1
                return self._next - 1
        return None

    def record(self, index: int, result: CaseResult) -> None:
        self._running -= 1
        self._results[index] = result
        if result.verdict in _COSTLY:
            bisect.insort(self._costly, index)
        is_failure = result.verdict is not Verdict.AC and not self._all_cases
        if is_failure and not self._expectation.is_undecided_after(result.verdict):
            for group in self._groups(index):
                for closed in self._closed_by_failure_in[group]:
                    self._closed_at[closed] = min(index, self._closed_at.get(closed, index))

    def is_done(self) -> bool:
        while self._next < len(self._names) and not self._is_needed(self._next):
            self._next += 1
        return not self._running and self._next == len(self._names)

    def results(self) -> tuple[CaseResult, ...]:
        return tuple(
            self._results[index] if self._is_needed(index) else CaseResult.not_run(name)
            for index, name in enumerate(self._names)
        )

    def _groups(self, index: int) -> list[str]:
        return self._groups_of.get(self._names[index], [_UNGROUPED])

    def _is_needed(self, index: int) -> bool:
        if self._thorough and bisect.bisect_left(self._costly, index) < _MOST_COSTLY:
            return True
        return any(self._closed_at.get(group, index) >= index for group in self._groups(index))


def _closed_by_failure_in(failed: Group, groups: tuple[Group, ...]) -> set[str]:
    """A group that pays by case goes on after a failure; those that require it do not."""
    dependents = {group.name for group in groups if failed.name in group.requires}
    return dependents if failed.outlasts_failure else dependents | {failed.name}
