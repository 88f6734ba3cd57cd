"""Decide whether an output is right, with a built-in comparison or the problem's own programs."""

import os
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from judge.compare.checkers import compare
from judge.display import KIB, head, tail
from judge.grading import protocols
from judge.grading.execution import Execution, Outcome, breach_of, execute, tool_launch
from judge.grading.protocols import ANSWER, FEEDBACK, INPUT, OUTPUT, ProtocolError, Ruling
from judge.model.checking import Difference, Referee
from judge.model.job import ReadyCase, Suite, Tool
from judge.model.problem import Limits
from judge.model.verdict import Verdict
from judge.programs.builder import Executable
from judge.programs.runner import Runner, Slot
from judge.sandbox.launch import Launch


class BuiltReferee(NamedTuple):
    role: str
    referee: Referee[Tool]
    executable: Executable

    def launch(self, case: ReadyCase, limits: Limits, output_path: str | None = None) -> Launch:
        """It gets copies of the files, so it needs no access to where they are kept."""
        protocol = self.referee.protocol
        args = (
            *protocols.arguments(protocol),
            *self.referee.program.args,
            *case.settings.checker_args,
        )
        launch = tool_launch(self.executable, limits, args)
        files = (*launch.files, (INPUT, case.input.path), (ANSWER, case.answer.path))
        if protocol == "icpc":
            return replace(launch, files=(*files, (FEEDBACK, "")), stdin=output_path)
        return replace(launch, files=(*files, (OUTPUT, output_path or os.devnull)))

    def outcome(self, execution: Execution, worth: float) -> Outcome:
        """Raises JudgeError if the program failed."""
        who, run = f"the {self.role} {self.referee.program.name}", execution.run
        if run.status < 0 or breach_of(run, execution.launch.limits):
            execution.require_success(who)
        stderr = execution.run.files.stderr_ends()[1].decode(errors="replace")
        try:
            feedback = partial(_feedback, execution)
            ruling = protocols.ruling(self.referee.protocol, run.status, stderr, feedback)
            share = self._share(ruling, worth)
        except ProtocolError as error:
            raise execution.error(who, str(error)) from None
        message = tail(ruling.message.encode())
        if not ruling.accepted:
            return Outcome(Verdict.WA, message or f"rejected by the {self.role}")
        return Outcome(Verdict.AC, message, share=None if share == 1 else share)

    def _share(self, ruling: Ruling, worth: float) -> float | None:
        score, scale = ruling.score, self.referee.scale
        if score is None and scale == "open" and worth and ruling.accepted:
            raise ProtocolError("it accepts without writing score.txt")
        if score is None:
            return ruling.fraction
        if scale == "none":
            raise ProtocolError("it gives a score, but the problem does not ask for one")
        if scale != "share" and not worth:
            return None
        most = worth if scale != "share" else 1 if score <= 1 else 100
        share = round(score / most, 9)
        if share > 1 + 1e-6 and scale != "open":
            raise ProtocolError(f"it gives {score:g} points out of {most:g}")
        return share if scale == "open" else min(share, 1)


def _feedback(execution: Execution, name: str) -> str | None:
    if path := execution.run.files.written(FEEDBACK + name):
        with open(path, "rb") as file:
            return file.read(16 * KIB).decode(errors="replace")
    return None


class OutputChecker:
    """Creating one builds the suite's checkers and interactor, or finds them in the cache."""

    def __init__(self, runner: Runner, slot: Slot, suite: Suite) -> None:
        def built(role: str, referee: Referee[Tool]) -> BuiltReferee:
            return BuiltReferee(role, referee, runner.build_tool(referee.program, slot.box))

        self.suite = suite
        self.checkers = [built("checker", checker) for checker in suite.checkers]
        self.interactor = built("interactor", suite.interactor) if suite.interactor else None

    def check(self, slot: Slot, case: ReadyCase, output_path: str) -> Outcome:
        if not self.checkers:
            with open(case.answer.path, "rb") as answer, open(output_path, "rb") as output:
                difference = compare(
                    case.settings.comparison or self.suite.comparison, answer, output
                )
            return Outcome(Verdict.WA, difference.message, difference) if difference else _ACCEPTED
        outcome = _ACCEPTED
        for checker in self.checkers:
            launch = checker.launch(case, self.suite.tool_limits, output_path)
            execution = execute(slot.tool_box, checker.executable, launch)
            outcome = checker.outcome(execution, self.suite.worth(case))
            if outcome.verdict is not Verdict.AC:
                starts = (_start_of(case.answer.path), _start_of(output_path))
                return outcome._replace(difference=Difference(outcome.message, None, None, *starts))
        return outcome


_ACCEPTED = Outcome(Verdict.AC)


def _start_of(path: str) -> str:
    with open(path, "rb") as file:
        return head(file.read(4 * KIB), lines=5)
