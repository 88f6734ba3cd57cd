"""Judge the same solutions again and again in one session, as `--watch` does."""

from msgspec.structs import replace

from judge.errors import UsageError
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.program import Solution
from judge.model.report import Report
from judge.model.verdict import Expectation
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Cancellation
from judge.running.scope import scope_of
from judge.running.session import Session, judge_parts
from judge.running.watching import Snapshot, Stamps


class Rounds:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._kept: dict[str, tuple[tuple[Problem, Stamps], PreparedProblem]] = {}
        # By the problem and the solution: the case that last failed.
        self._failed: dict[tuple[str, str], str] = {}

    def prepared(self, problem: Problem, snapshot: Snapshot) -> PreparedProblem:
        """A problem whose files are as they were is not read again."""
        state, kept = (problem, snapshot.problem_stamps[problem.id]), self._kept.get(problem.id)
        if kept is None or kept[0] != state:
            kept = self._kept[problem.id] = (state, self._session.prepare(problem))
        return kept[1]

    def judge(self, snapshot: Snapshot, cancellation: Cancellation) -> Report:
        scope = scope_of(snapshot.selections, self._session.options)
        parts = [
            (self.prepared(problem, snapshot), solutions)
            for problem, solutions in scope.selections
            if solutions
        ]
        if not parts:
            raise UsageError("nothing to judge: there are no solutions; name one, or add it")
        report = judge_parts(self._session, parts, self._failing_first, cancellation)
        for result in report.results:
            if failure := result.first_failure:
                self._failed[result.problem, result.solution] = failure.name
        return report

    def _failing_first(self, prepared: PreparedProblem, solution: Solution) -> Job:
        job = prepared.job(solution)
        suite, submission = job.suite, job.submission
        failed = self._failed.get((suite.problem, submission.name))
        # In these, the order of the cases decides the score, or whether a verdict is as expected.
        is_ordered = any(group.ends_at_failure for group in suite.groups)
        if failed is None or is_ordered or submission.expectation != Expectation():
            return job
        cases = sorted(suite.cases, key=lambda case: case.name != failed)
        return Job(replace(suite, cases=tuple(cases)), submission)
