"""Judge one built solution on one case."""

import os
from typing import NamedTuple

from msgspec.structs import replace

from judge.checkers.builtin import compare
from judge.display import KIB, head, size
from judge.errors import JudgeError, os_error_text
from judge.judging.engine import Engine, Slot
from judge.judging.execution import Execution, execute, with_input
from judge.judging.verdicts import Outcome, breach_of
from judge.model.job import ReadyCase, Suite
from judge.model.limits import Limits
from judge.model.report import CaseResult, Evidence
from judge.model.verdict import Verdict
from judge.programs.executable import Executable
from judge.sandbox.launch import CancelledError, Launch, RunResult

# Beside other jobs a program may need more CPU time, as cores share caches and execution units.
# One that is still going at this multiple of its limit would be too slow alone as well.
_OVERRUN_IN_COMPANY = 1.4
# A program that used less of its wall time than this was asleep, not starved of a core.
_AWAKE_SHARE = 0.05


class Entrant(NamedTuple):
    """A solution that is ready to run."""

    suite: Suite
    executable: Executable
    launch: Launch

    @classmethod
    def of(cls, suite: Suite, executable: Executable, limits: Limits) -> "Entrant":
        return cls(suite, executable, executable.launch(limits))


def judge_case(engine: Engine, slot: Slot, entrant: Entrant, case: ReadyCase) -> CaseResult:
    """A failure of the judge or of the problem's own programs comes back as JE."""
    try:
        if engine.jobs == 1:
            return _attempt(engine, slot, entrant, case)[1]
        with engine.turns.shared() as had_company:
            patient = entrant._replace(launch=replace(entrant.launch, overrun=_OVERRUN_IN_COMPANY))
            run, result = _attempt(engine, slot, patient, case)
            if not (had_company() and _is_borderline(run, entrant.launch.limits)):
                return result
        with engine.turns.alone():
            return _attempt(engine, slot, entrant, case)[1]
    except CancelledError:
        raise
    except JudgeError as error:
        return CaseResult.not_run(case.name, Verdict.JE, str(error))
    except OSError as error:
        return CaseResult.not_run(case.name, Verdict.JE, os_error_text(error))


def _is_borderline(run: RunResult, limits: Limits) -> bool:
    breach = breach_of(run, limits)
    if breach == "wall":
        return run.cpu_s > _AWAKE_SHARE * run.wall_s
    return breach == "cpu" and run.cpu_s < _OVERRUN_IN_COMPANY * limits.time_s


def _attempt(
    engine: Engine, slot: Slot, entrant: Entrant, case: ReadyCase
) -> tuple[RunResult, CaseResult]:
    suite = entrant.suite
    launch = with_input(entrant.launch, case.input.path, suite.files)
    execution = execute(slot.box, entrant.executable, launch)
    outcome = execution.failure() or _check(execution, suite, case)
    return execution.run, _result(case, execution, outcome)


def _check(execution: Execution, suite: Suite, case: ReadyCase) -> Outcome:
    with execution.output(suite.files.output) as output, open(case.answer.path, "rb") as answer:
        most_bytes = execution.launch.limits.output_bytes
        if os.fstat(output.fileno()).st_size > most_bytes:
            return Outcome(Verdict.OLE, f"over the limit of {size(most_bytes)} of output")
        if difference := compare(suite.comparison, answer, output):
            execution.box.scratch.require_room()
            return Outcome(Verdict.WA, difference.message, difference)
    return Outcome(Verdict.AC)


def _result(case: ReadyCase, execution: Execution, outcome: Outcome) -> CaseResult:
    evidence = None
    if outcome.verdict is not Verdict.AC:
        with open(case.input.path, "rb") as file:
            excerpt = head(file.read(4 * KIB))
        evidence = Evidence(excerpt, outcome.difference, execution.stderr())
    run = execution.run
    figures = (round(run.cpu_s, 4), round(run.wall_s, 4), run.memory_bytes)
    return CaseResult(
        case.name, outcome.verdict, *figures, outcome.message, outcome.share, evidence
    )
