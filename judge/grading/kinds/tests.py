"""Tests in Python call the solution. Each runs in a box of its own, and `bridge/` joins the two.

Such a problem may have ordinary cases as well.
"""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.display import printable, shortened
from judge.grading.case import BuiltSolution
from judge.grading.execution import Execution, Outcome, breach_of, breach_outcome, tool_launch
from judge.grading.kinds import batch
from judge.grading.stock import BRIDGE_FOLDER, BRIDGE_START, stock_for
from judge.model.job import ReadyCase
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.programs.runner import Slot
from judge.programs.toolchain import Executable
from judge.sandbox.box import until_undisturbed
from judge.sandbox.launch import Launch
from judge.sandbox.run import RunResult, watch

COMPARES_OUTPUTS = False
RUNS_WARM = True

# These are as in `bridge/`, which the judge's own process never imports.
TEST_NAMES = "__cases__.txt"
_PASSED, _OUTCOME_FILE, _USED_FILE = 42, ".outcome", ".used"
# They take long to import, so a warm interpreter does that once.
_HEAVY_MODULES = ("unittest", "pytest", "numpy")
_MOST_CHARACTERS = 1200


def needs_answers(problem: Problem) -> bool:
    return True


def answer(slot: Slot, reference: BuiltSolution, case: ReadyCase, who: str) -> Iterator[bytes]:
    return batch.answer(slot, reference, case, who)


def transcript(slot: Slot, solution: BuiltSolution, case: ReadyCase, verdict: Verdict) -> str:
    return ""


def run(slot: Slot, solution: BuiltSolution, case: ReadyCase) -> tuple[Execution, Outcome]:
    if not case.settings.test:
        return batch.run(slot, solution, case)
    tests, tool = solution.checker.tests, solution.suite.tests
    assert tests is not None and tool is not None
    function, ignores_prompts = tool.args
    ours = _tests_launch(tests, solution, function, case.settings.test)
    theirs = _solutions_launch(solution, function, ignores_prompts)
    runs = until_undisturbed(lambda: _joined(slot, ours, theirs), slot.box, slot.tool_box)
    execution = Execution(solution.executable, theirs, runs[1])
    return execution, _outcome(Execution(tests, ours, runs[0]), execution, tool.name)


def _tests_launch(tests: Executable, solution: BuiltSolution, function: str, test: str) -> Launch:
    path, limits = f"{tests.folder}/{tests.source.main}", solution.suite.tool_limits
    args = ("tests", path, function, test, str(solution.launch.limits.output_bytes))
    text = Path(path).read_bytes()
    launch = tool_launch(tests, limits)
    return replace(
        launch,
        argv=tests.script_launch(BRIDGE_START, limits, args).argv,
        readable=(BRIDGE_FOLDER, *launch.readable),
        files=tuple(file for file in launch.files if TEST_NAMES not in file[0]),
        launcher=tests.quickest_launcher,
        preload=stock_for(
            tests.source, *(name for name in _HEAVY_MODULES if name.encode() in text)
        ),
    )


def _solutions_launch(solution: BuiltSolution, function: str, ignores_prompts: str) -> Launch:
    executable, launch = solution.executable, solution.launch
    path = f"{executable.folder}/{executable.source.own_main}"
    args = ("solution", path, function, ignores_prompts)
    argv = executable.script_launch(BRIDGE_START, launch.limits, args).argv
    return replace(launch, argv=argv, readable=(BRIDGE_FOLDER, *launch.readable))


def _joined(slot: Slot, ours: Launch, theirs: Launch) -> tuple[RunResult, RunResult]:
    """Each ends by itself once the other has."""
    with contextlib.ExitStack() as pipes:
        up, down = os.pipe(), os.pipe()
        for end in (*up, *down):
            pipes.callback(os.close, end)
        tests = slot.tool_box.start(ours, (up[0], down[1]))
        solution = slot.box.start(theirs, (down[0], up[1]))
    tests.wall_credit_s = theirs.limits.wall_s
    tests.partner, solution.partner = solution, tests
    while tests.result is None or solution.result is None:
        solution.wall_credit_s = tests.cpu_s
        watch(tests, solution)
    return tests.result, solution.result


def _outcome(tests: Execution, solution: Execution, name: str) -> Outcome:
    who, files = f"the tests in {name}", tests.run.files
    verdict, message, exception = "", "", ""
    if path := files.written(_OUTCOME_FILE):
        verdict, message, exception = json.loads(Path(path).read_bytes())
        message = printable(shortened(message, _MOST_CHARACTERS))
    if verdict == Verdict.JE:
        raise tests.error(who, message)
    if breach := breach_of(tests.run, tests.launch.limits):
        if not files.written(_USED_FILE):
            tests.require_success(who)
        # As when they walk along a list that the solution has made into a circle.
        excess = breach_outcome(breach, tests.launch.limits)
        excess = excess._replace(message=f"the tests went {excess.message} on what it returned")
        return solution.failure() or excess
    if tests.run.status != _PASSED and path is None:
        raise tests.error(who, f"they ended with status {tests.run.status}, and no verdict")
    if failure := solution.failure():
        return failure
    if tests.run.status == _PASSED:
        return Outcome(Verdict.AC)
    if verdict == Verdict.OLE:
        return breach_outcome("stdout", solution.launch.limits)
    return Outcome(Verdict(verdict or "RE"), message, exception=exception[:100])
