"""A whole run: from the selected solutions to a report."""

import glob
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.display import printable, size
from judge.errors import UsageError, did_you_mean
from judge.files.text import shown
from judge.judging.engine import Engine
from judge.judging.lock import lock_mismatch
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.planning import prepare_suite, selected_cases, submission_of
from judge.judging.schedule import judge_jobs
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
    """Add each problem's solutions, then ask for the report."""

    def __init__(self, engine: Engine, options: Options, observer: Observer) -> None:
        self._engine = engine
        self._options = options
        self._observer = observer
        self._jobs: list[Job] = []
        # By job number: results that were already measured for this very report.
        self._known: dict[int, SolutionResult] = {}
        self._origins: list[tuple[Problem, Solution]] = []
        self._problems: list[ProblemSummary] = []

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
        for solution in selection.solutions:
            submission = submission_of(solution, problem, options, self._engine.cache)
            result = None if suite.partial else measured.get(solution.name)
            if result and result.cpu_s <= submission.limits.time_s:
                self._known[len(self._jobs)] = replace(result, limits=submission.limits)
            self._jobs.append(Job(suite, submission))
            self._origins.append((problem, solution))
        return suite

    def judge(self) -> tuple[SolutionResult, ...]:
        waiting = [number for number in range(len(self._jobs)) if number not in self._known]
        jobs = [self._jobs[number] for number in waiting]
        self._observer.planned(jobs)
        results = dict(self._known)
        for index, result in judge_jobs(self._engine, jobs, self._observer):
            results[waiting[index]] = result
            self._observer.solution_judged(result)
        return tuple(self._explained(number, results[number]) for number in sorted(results))

    def _explained(self, number: int, result: SolutionResult) -> SolutionResult:
        if result.as_expected:
            return result
        return replace(result, reproduce=self._command(*self._origins[number], result))

    def report(
        self, results: tuple[SolutionResult, ...], findings: tuple[Finding, ...] = ()
    ) -> Report:
        return Report(
            ok=all_is_well(results, findings),
            host=self._engine.host,
            results=results,
            problems=tuple(self._problems),
            findings=findings,
        )

    def _command(self, problem: Problem, solution: Solution, result: SolutionResult) -> str:
        root = problem.workspace.root
        is_at_hand = problem.folder.parent == root / "problems" and Path.cwd().is_relative_to(root)
        is_packed = problem.archive and solution.program.path.is_relative_to(problem.folder)
        path = solution.name if is_packed else shown(solution.program.path)
        words = [
            problem.id
            if is_at_hand
            else os.path.join(".", shown(problem.archive or problem.folder))
        ]
        words.append(f"./{path}" if path.startswith("-") else path)
        if (failure := result.first_failure) and solution.expectation.score is None:
            words += ["--case", glob.escape(failure.name)]
        return printable(shlex.join(["judge", "run", *words, *self._options.verdict_flags()]))


def run(selections: Sequence[Selection], options: Options, observer: Observer) -> Report:
    problems = [selection.problem for selection in selections]
    require_cases(problems, options)
    if not any(selection.solutions for selection in selections):
        raise UsageError(
            f"nothing to judge: {problems[0].id} has no solutions; "
            f"put one in solutions/{problems[0].id}/, or name a file after the problem"
        )
    with start_engine(problems, options, observer) as engine:
        assessment = Assessment(engine, options, observer)
        for selection in selections:
            problem = selection.problem
            if not selection.solutions:
                observer.warning(f"{problem.id} has no solutions")
            elif (suite := assessment.add(selection)) and (
                mismatch := lock_mismatch(problem, suite.cases)
            ):
                observer.warning(mismatch)
        return assessment.report(assessment.judge())


def require_cases(problems: Sequence[Problem], options: Options) -> None:
    if not sum(len(selected_cases(problem, options.case_globs)) for problem in problems):
        names = [case.name for problem in problems for case in problem.cases]
        wanted = options.case_globs[0]
        raise UsageError(f"no case matches '{wanted}'{did_you_mean(wanted, names)}")
