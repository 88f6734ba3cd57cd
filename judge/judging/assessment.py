"""A whole run: from the selected solutions to a report."""

import contextlib
from collections.abc import Generator, Sequence

from msgspec.structs import replace

from judge.display import counted, printable, size
from judge.errors import UsageError
from judge.judging.engine import Engine
from judge.judging.journal import open_journal
from judge.judging.lock import lock_mismatch
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.planning import prepare_suite, selected_cases, submission_of
from judge.judging.reproduction import reproducing_command
from judge.judging.schedule import judge_jobs
from judge.judging.scope import Scope, scope_of
from judge.judging.time_limit import with_derived_limit
from judge.loaders.targets import Selection
from judge.model.job import Job, Suite
from judge.model.problem import Problem, Solution
from judge.model.report import Finding, ProblemSummary, Report, SolutionResult, all_is_well
from judge.sandbox.rlimits import stack_bytes


def start_engine(problems: Sequence[Problem], options: Options, observer: Observer) -> Engine:
    workspace = problems[0].workspace
    private = {path for each in problems for path in (each.folder, each.workspace.root)}
    engine = Engine(options.sandbox or workspace.sandbox, options.jobs or workspace.jobs, private)
    if engine.sandbox.mode == "auto" and (shortfall := engine.sandbox.shortfall()):
        observer.warning(f"programs are not fully confined: {shortfall}; see 'judge doctor'")
    limits = max((options.limits(each.limits) for each in problems), key=lambda x: x.memory_bytes)
    if (stack := stack_bytes(limits)) < limits.memory_bytes:
        observer.warning(f"this host limits the stack to {size(stack)}, less than the memory limit")
    for warning in (warning for each in problems for warning in each.warnings):
        observer.warning(warning)
    return engine


class Assessment:
    """Add each problem's solutions, judge them all, then ask for the report."""

    def __init__(self, engine: Engine, options: Options, observer: Observer) -> None:
        self._engine = engine
        self._options = options
        self._observer = observer
        self._jobs: list[Job] = []
        self._origins: list[tuple[Problem, Solution]] = []
        self._problems: list[ProblemSummary] = []
        # By job number.
        self._results: dict[int, SolutionResult] = {}

    def add(self, selection: Selection) -> Suite | None:
        """Prepare a problem's cases. None if `--case` leaves it none."""
        problem, options = selection.problem, self._options
        if not (cases := selected_cases(problem, options.case_globs)):
            return None
        suite = prepare_suite(self._engine, problem, cases, self._observer)
        measured: dict[str, SolutionResult] = {}
        if problem.derived_limit and not options.time_limit_s:
            problem, measured = with_derived_limit(self._engine, problem, options, self._observer)
        limits = options.limits(problem.limits)
        self._problems.append(ProblemSummary(problem.id, problem.title, limits, len(cases)))
        self._observer.status(f"{problem.id}: reading solutions")
        for solution in selection.solutions:
            submission = submission_of(solution, problem, options, self._engine.cache)
            result = None if suite.partial else measured.get(solution.name)
            if result and result.cpu_s <= submission.limits.time_s:
                self._results[len(self._jobs)] = replace(result, limits=submission.limits)
            self._jobs.append(Job(suite, submission))
            self._origins.append((problem, solution))
        return suite

    def judge(self) -> tuple[SolutionResult, ...]:
        with contextlib.ExitStack() as held:
            journal = None
            if path := self._options.journal:
                journal = held.enter_context(
                    open_journal(path, self._jobs, self._engine.sandbox.mode)
                )
                self._results |= journal.kept
                kept = f"kept {len(journal.kept):,} of {counted(len(self._jobs), 'result')}"
                self._observer.note(f"{kept} from {path}")
            waiting = [number for number in range(len(self._jobs)) if number not in self._results]
            finished = self._judge_jobs([self._jobs[number] for number in waiting])
            for index, result in held.enter_context(contextlib.closing(finished)):
                self._results[waiting[index]] = result
                if journal:
                    journal.record(waiting[index], result)
                self._observer.solution_judged(result)
        return tuple(map(self._explained, range(len(self._jobs))))

    def report(
        self, scope: Scope, results: tuple[SolutionResult, ...], findings: tuple[Finding, ...] = ()
    ) -> Report:
        return Report(
            ok=all_is_well(results, findings),
            host=self._engine.host,
            results=results,
            problems=tuple(self._problems),
            findings=findings,
            root=printable(str(scope.selections[0].problem.workspace.root)),
            shard=scope.shard,
        )

    def _judge_jobs(self, jobs: list[Job]) -> Generator[tuple[int, SolutionResult], None, None]:
        self._observer.planned(jobs)
        if self._options.cluster and jobs:
            from judge.judging.cluster import judge_on_cluster

            yield from judge_on_cluster(self._options.cluster, self._engine, jobs, self._observer)
        else:
            yield from judge_jobs(self._engine, jobs, self._observer)

    def _explained(self, number: int) -> SolutionResult:
        result = self._results[number]
        if result.as_expected:
            return result
        command = reproducing_command(*self._origins[number], result, self._options)
        return replace(result, reproduce=command)


def run(selections: Sequence[Selection], options: Options, observer: Observer) -> Report:
    problems = [selection.problem for selection in selections]
    scope = scope_of(selections, options)
    if not any(selection.solutions for selection in selections):
        raise UsageError(f"nothing to judge: {problems[0].id} has no solutions; name one after it")
    with start_engine(problems, options, observer) as engine:
        assessment = Assessment(engine, options, observer)
        for selection in scope.selections:
            problem = selection.problem
            suite = assessment.add(selection) if selection.solutions else None
            if suite and (mismatch := lock_mismatch(problem, suite.cases)):
                observer.warning(mismatch)
        for selection in selections:
            if not selection.solutions:
                observer.warning(f"{selection.problem.id} has no solutions")
        return assessment.report(scope, assessment.judge())
