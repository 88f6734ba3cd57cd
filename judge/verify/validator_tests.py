"""The check of `verify` that a problem's validators refuse and accept what its author says."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from judge.display import listed
from judge.errors import JudgeError
from judge.files.cache import NOTHING, blob_at
from judge.grading.output_checker import OutputChecker
from judge.model.case import ValidatorTest
from judge.model.job import ReadyCase
from judge.model.report import Finding
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Slot

_MOST_LISTED = 10


def try_validators(prepared: PreparedProblem) -> Iterator[Finding]:
    problem, runner = prepared.problem, prepared.runner
    if not (tests := problem.authoring.validator_tests):
        return
    runner.observer.status(f"{problem.id}: trying the validators")
    with runner.slot() as slot:
        checker = OutputChecker(runner, slot, prepared.tools.trial_suite())
    faults = runner.map(partial(_fault, prepared, checker), tests)
    found = [(test.case.name, fault) for test, fault in zip(tests, faults, strict=True) if fault]
    for name, fault in found[:_MOST_LISTED]:
        yield Finding(problem.id, "fault", f"{name}: {fault}")
    if more := [name for name, _ in found[_MOST_LISTED:]]:
        yield Finding(problem.id, "fault", f"the validators are also wrong about {listed(more)}")


def _fault(
    prepared: PreparedProblem, checker: OutputChecker, slot: Slot, test: ValidatorTest
) -> str:
    case, cleaned = test.case, prepared.runner.cache.text
    assert isinstance(case.input, Path)
    # The fault of an invalid input may be in its line ends, so these stay as they are.
    given = cleaned(case.input) if test.output else blob_at(case.input)
    files = {name: blob_at(path) for name, path in case.files.items()}
    answer = cleaned(case.answer) if case.answer else NOTHING
    ready = ReadyCase(case.name, given, answer, case.settings, files)
    complaint = prepared.validator.complaint(slot, ready)
    if test.output is None:
        return "" if complaint else "no input validator refuses it"
    if complaint:
        return f"its input is invalid: {complaint}"
    try:
        outcome = checker.check(slot, ready, cleaned(test.output).path)
    except JudgeError as error:
        return str(error)
    if (outcome.verdict is Verdict.AC) == test.is_valid:
        return ""
    if test.is_valid:
        return f"the checker rejects its valid output: {outcome.message}"
    return "the checker accepts its invalid output"
