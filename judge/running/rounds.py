"""Judge the same solutions again and again in one session, as `--watch` does."""

from msgspec.structs import replace

from judge.display import printable
from judge.errors import UsageError
from judge.model.job import Job
from judge.model.options import Options
from judge.model.problem import Problem
from judge.model.report import Report, all_is_well
from judge.model.verdict import Expectation
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Cancellation
from judge.running.reproduction import with_reproduction
from judge.running.selection import scope_of
from judge.running.session import Session
from judge.running.watching import Snapshot, Stamps


class Rounds:
    def __init__(self, session: Session, options: Options) -> None:
        self._session = session
        self._options = options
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
        scope = scope_of(snapshot.selections, self._options)
        parts = [(self.prepared(each, snapshot), own) for each, own in scope.selections if own]
        origins = [(prepared, solution) for prepared, own in parts for solution in own]
        if not origins:
            raise UsageError("nothing to judge: there are no solutions; name one, or add it")
        jobs = [self._failing_first(prepared.job(solution)) for prepared, solution in origins]
        results = tuple(
            with_reproduction(result, prepared.problem, solution, self._options)
            for (prepared, solution), result in zip(
                origins, self._session.judge(jobs, cancellation), strict=True
            )
        )
        for result in results:
            if failure := result.first_failure:
                self._failed[result.problem, result.solution] = failure.name
        return Report(
            ok=all_is_well(results, ()),
            host=self._session.runner.host,
            results=results,
            problems=tuple(prepared.summary for prepared, _ in parts),
            root=printable(str(scope.selections[0].problem.workspace.root)),
        )

    def _failing_first(self, job: Job) -> Job:
        suite, submission = job.suite, job.submission
        failed = self._failed.get((suite.problem, submission.name))
        # In these, the order of the cases decides the score, or whether a verdict is as expected.
        is_ordered = any(group.ends_at_failure for group in suite.groups)
        if failed is None or is_ordered or submission.expectation != Expectation():
            return job
        cases = sorted(suite.cases, key=lambda case: case.name != failed)
        return Job(replace(suite, cases=tuple(cases)), submission)
