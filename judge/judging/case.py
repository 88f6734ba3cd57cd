"""Judge one built solution on one case."""

import os

from msgspec.structs import replace

from judge.display import KIB, head
from judge.errors import JudgeError, os_error_text
from judge.judging.engine import Engine, Slot
from judge.judging.entrant import Entrant
from judge.judging.execution import Execution, execute, with_input
from judge.judging.interaction import interact, transcript_of
from judge.judging.verdicts import Outcome, breach_of, breach_outcome
from judge.model.job import ReadyCase
from judge.model.limits import Limits
from judge.model.report import CaseResult, Evidence
from judge.model.verdict import Verdict
from judge.sandbox.launch import RunResult

# Beside other jobs a program may need more CPU time, as cores share caches and execution units.
# One that is still going at this multiple of its limit would be too slow alone as well.
_OVERRUN_IN_COMPANY = 1.4
# A program that used less of its wall time than this was asleep, not starved of a core.
_AWAKE_SHARE = 0.05


def judge_case(engine: Engine, slot: Slot, entrant: Entrant, case: ReadyCase) -> CaseResult:
    """A failure of the judge or of the problem's own programs comes back as JE."""
    try:
        if engine.jobs == 1:
            return _attempt(slot, entrant, case)[1]
        with engine.turns.shared() as had_company:
            overrun = max(entrant.launch.overrun, _OVERRUN_IN_COMPANY)
            patient = entrant._replace(launch=replace(entrant.launch, overrun=overrun))
            run, result = _attempt(slot, patient, case)
            if not (had_company() and _is_borderline(run, entrant.launch.limits)):
                return result
        with engine.turns.alone():
            return _attempt(slot, entrant, case)[1]
    except JudgeError as error:
        return CaseResult.not_run(case.name, Verdict.JE, str(error))
    except OSError as error:
        return CaseResult.not_run(case.name, Verdict.JE, os_error_text(error))


def _is_borderline(run: RunResult, limits: Limits) -> bool:
    breach = breach_of(run, limits)
    if breach == "wall":
        return run.cpu_s > _AWAKE_SHARE * run.wall_s
    return breach == "cpu" and run.cpu_s < _OVERRUN_IN_COMPANY * limits.time_s


def _attempt(slot: Slot, entrant: Entrant, case: ReadyCase) -> tuple[RunResult, CaseResult]:
    transcript = ""
    if entrant.suite.interactor:
        execution, outcome = interact(slot, entrant, case)
    else:
        launch = with_input(entrant.launch_for(case), case.input.path, entrant.suite.files)
        execution = execute(slot.box, entrant.executable, launch)
        outcome = execution.failure() or _check(slot, entrant, case, execution)
    evidence = None
    if outcome.verdict is not Verdict.AC:
        stderr = execution.stderr()
        if entrant.suite.interactor and outcome.verdict not in entrant.expected:
            transcript = transcript_of(slot, entrant, case, outcome.verdict)
        with open(case.input.path, "rb") as file:
            evidence = Evidence(head(file.read(4 * KIB)), outcome.difference, stderr, transcript)
    run = execution.run
    figures = (round(run.cpu_s, 4), round(run.wall_s, 4), run.memory_bytes)
    verdict, message, _, share = outcome
    return run, CaseResult(case.name, verdict, *figures, message, share, evidence)


def _check(slot: Slot, entrant: Entrant, case: ReadyCase, execution: Execution) -> Outcome:
    path = execution.box.scratch.output_path(entrant.suite.files.output)
    if os.stat(path).st_size > entrant.launch.limits.output_bytes:
        return breach_outcome("stdout", entrant.launch.limits)
    outcome = entrant.jury.check(slot, case, path)
    if outcome.verdict is not Verdict.AC:
        execution.box.scratch.require_room()
    return outcome
