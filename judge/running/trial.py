"""Run a solution once on an input that has no answer."""

from typing import NamedTuple

from judge.errors import JudgeError
from judge.grading.case import BuiltSolution
from judge.grading.execution import Execution, Outcome
from judge.grading.hints import failure_hint
from judge.grading.kinds.batch import execute_on
from judge.grading.kinds.interactive import overheard
from judge.model.job import Blob, ReadyCase
from judge.model.program import Solution
from judge.model.report import CaseResult, Evidence
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Cancellation, Slot
from judge.running.scheduler import build_solution


class Trial(NamedTuple):
    # None if it ended well.
    failure: Outcome | None
    # None if it did not compile.
    execution: Execution | None = None
    # The files that hold what it printed, and what it wrote to the problem's named file.
    outputs: tuple[str, ...] = ()


def try_solution(
    prepared: PreparedProblem, solution: Solution, given: Blob, cancellation: Cancellation
) -> Trial:
    runner, case = prepared.runner, prepared.new_case("input", given)
    job = prepared.job(solution, prepared.tools.trial_suite(case))
    with runner.slot(cancellation) as slot:
        built = build_solution(runner, slot, job)
        if not isinstance(built, BuiltSolution):
            if built.verdict is not Verdict.CE:
                raise JudgeError(f"{solution.name}: {built.message}")
            return Trial(Outcome(Verdict.CE, built.message))
        if prepared.problem.rules.interactor:
            return _dialogue(prepared, slot, built, case)
        execution = execute_on(slot, built, case)
        if (failure := execution.failure()) and failure.verdict is Verdict.RE:
            runner.builder.require_working(built.executable, execution.run, slot.box)
            evidence = Evidence(stderr=execution.stderr())
            result = CaseResult(case.name, Verdict.RE, 0, 0, 0, failure.message, evidence=evidence)
            if hint := failure_hint(job.suite, built.executable.source, result):
                failure = failure._replace(message=f"{failure.message}; {hint}")
    files = execution.run.files
    outputs = dict.fromkeys((files.stdout, files.output_path(job.suite.files.output)))
    return Trial(failure, execution, tuple(outputs))


def _dialogue(
    prepared: PreparedProblem, slot: Slot, built: BuiltSolution, case: ReadyCase
) -> Trial:
    """The input is the interactor's. With no answer, a checker of its log has no say."""
    built = built._replace(checker=built.checker.without_checkers())
    execution, outcome, said = overheard(slot, built, case)
    failure = None if outcome.verdict is Verdict.AC else outcome
    return Trial(failure, execution, (prepared.runner.cache.store([said]).path,))
