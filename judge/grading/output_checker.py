"""Decide whether an output is right: by a built-in comparison, or a testlib or ICPC program."""

import copy
import math
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self

from msgspec.structs import replace

from judge.compare.checkers import compare
from judge.display import KIB, head, tail
from judge.grading.execution import Execution, Outcome, breach_of, execute, tool_launch
from judge.model.checking import Difference, Protocol, Referee
from judge.model.job import ReadyCase, Suite, Tool
from judge.model.problem import Limits
from judge.model.verdict import Verdict
from judge.programs.runner import Runner, Slot
from judge.programs.toolchain import Executable
from judge.sandbox.launch import Launch

# The files that a referee finds in its working folder.
INPUT, ANSWER, OUTPUT, FEEDBACK = "case.in", "case.ans", "case.out", "feedback/"
NEXT_PASS = "nextpass.in"
# Each is a name in a working folder, and the path to copy there.
Placed = tuple[tuple[str, str], ...]

# Wrong answer, wrong format, output left over, and output cut short.
_TESTLIB_REJECTIONS = (1, 2, 4, 8)
_TESTLIB_FAIL = 3
_TESTLIB_POINTS = 7
_TESTLIB_PARTIAL = re.compile(r"^partially correct \((\d{1,9})\)", re.MULTILINE)
# Runtimes report an uncaught exception with status 1 or 2, which testlib uses to reject.
_CRASH = re.compile(
    r'^Traceback \(most recent call last\):|^Exception in thread "|^goroutine \d+ \['
    r"|^Node\.js v\d|^\S+: line \d+: ",
    re.MULTILINE,
)
_ACCEPTED = Outcome(Verdict.AC)


class ProtocolError(Exception):
    """The program broke its protocol, or said that the problem is at fault."""


class Ruling(NamedTuple):
    accepted: bool
    message: str
    # A number on the referee's scale, or else a plain fraction of the case's points.
    score: float | None = None
    fraction: float | None = None
    # It asks for another pass.
    goes_on: bool = False


def _arguments(protocol: Protocol) -> tuple[str, ...]:
    """A testlib interactor writes to OUTPUT, and an ICPC checker reads the output on stdin."""
    return (INPUT, OUTPUT, ANSWER) if protocol == "testlib" else (INPUT, ANSWER, FEEDBACK)


def _ruling(
    protocol: Protocol, status: int, stderr: str, feedback: Callable[[str], str | None]
) -> Ruling:
    """`feedback` reads a file of the feedback folder, if it is there."""
    if protocol == "testlib":
        return _testlib(status, stderr.strip())
    return _icpc(status, stderr.strip(), feedback)


def _testlib(status: int, message: str) -> Ruling:
    # The statuses of partial results overlap all the others, so the text decides.
    if (partial := _TESTLIB_PARTIAL.search(message)) and int(partial[1]) <= 100:
        return Ruling(int(partial[1]) > 0, message, fraction=int(partial[1]) / 100)
    if partial:
        raise ProtocolError("a partial result is a percentage, at most 100")
    if status == 0:
        return Ruling(True, message)
    if status == _TESTLIB_POINTS:
        stated = re.search(r"^points (\S+)", message, re.MULTILINE)
        points = _number(stated[1] if stated else "", "what follows 'points'")
        return Ruling(points > 0, message, score=points)
    if status in _TESTLIB_REJECTIONS and not _CRASH.search(message):
        return Ruling(False, message)
    if status == _TESTLIB_FAIL:
        raise ProtocolError("it reports a fault in the problem")
    is_crash = status in _TESTLIB_REJECTIONS
    raise ProtocolError(
        "it crashed" if is_crash else f"exit status {status} is not one of testlib's"
    )


def _icpc(status: int, stderr: str, feedback: Callable[[str], str | None]) -> Ruling:
    if status not in (42, 43):
        raise ProtocolError(f"exit status {status}, where 42 accepts and 43 rejects")
    goes_on = feedback(NEXT_PASS) is not None
    if goes_on and status == 43:
        raise ProtocolError(f"it rejects, yet writes {NEXT_PASS}")
    said = (feedback(name) or "" for name in ("judgemessage.txt", "teammessage.txt"))
    message = "\n".join(dict.fromkeys(filter(None, map(str.strip, said)))) or stderr
    if status == 43 or goes_on:
        return Ruling(goes_on, message, goes_on=goes_on)
    score, multiplier = feedback("score.txt"), feedback("score_multiplier.txt")
    if multiplier is None:
        return Ruling(True, message, None if score is None else _number(score, "score.txt"))
    if score is not None or (fraction := _number(multiplier, "score_multiplier.txt")) > 1:
        raise ProtocolError("score_multiplier.txt must be at most 1, and come without score.txt")
    return Ruling(True, message, fraction=fraction)


def _number(text: str, what: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ProtocolError(f"{what} is not a number of at least 0")
    return number


class BuiltReferee(NamedTuple):
    role: str
    referee: Referee[Tool]
    executable: Executable
    may_go_on: bool = False
    # What it left in its feedback folder in the pass before.
    carried: Placed = ()

    def launch(
        self, case: ReadyCase, limits: Limits, submitted: Placed, output_path: str | None = None
    ) -> Launch:
        """It gets copies of the files, so it needs no access to where they are kept."""
        protocol = self.referee.protocol
        args = (
            *_arguments(protocol),
            *self.referee.program.args,
            *case.settings.checker_args,
        )
        launch = tool_launch(self.executable, limits, args)
        files = (*launch.files, (INPUT, case.input.path), (ANSWER, case.answer.path))
        if protocol == "icpc":
            files = (*files, (FEEDBACK, ""), *self.carried)
            return replace(launch, files=(*self._harmless(submitted), *files), stdin=output_path)
        return replace(launch, files=(*files, (OUTPUT, output_path or os.devnull)))

    def _harmless(self, submitted: Placed) -> Placed:
        """Those that cannot pass for one of the referee's own files, or for a Python module."""

        def stem(name: str) -> str:
            return re.split("[./]", name)[0]

        source = self.executable.source
        taken = {INPUT, ANSWER, FEEDBACK.rstrip("/")}
        code = (*source.language.extensions, *source.language.headers)
        taken |= {name.partition("/")[0] for name in source.files if not name.endswith(code)}
        # A `run` script may start its program from the working folder, and so import from there.
        is_scripted = not source.language.extensions
        modules = {*map(stem, source.files), *sys.stdlib_module_names} if is_scripted else set()
        return tuple(
            (name, path)
            for name, path in submitted
            if name.partition("/")[0] not in taken
            and not (stem(name) in modules and re.search(r"\.(py|pyc|so)$", name))
        )

    def outcome(self, execution: Execution, worth: float) -> Outcome:
        """Raises JudgeError if the program failed."""
        who, run = f"the {self.role} {self.referee.program.name}", execution.run
        if run.status < 0 or breach_of(run, execution.launch.limits):
            execution.require_success(who)
        stderr = execution.run.files.stderr_ends()[1].decode(errors="replace")
        try:
            feedback = partial(_feedback, execution)
            ruling = _ruling(self.referee.protocol, run.status, stderr, feedback)
            if ruling.goes_on and not self.may_go_on:
                raise ProtocolError("it asks for another pass, but the problem is not multi-pass")
            if ruling.goes_on:
                return Outcome(Verdict.AC, handover=run)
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
        fixed = {"fraction": 1, "percent": 100, "share": 1 if score <= 1 else 100}
        if not (most := fixed.get(scale, worth)):
            return None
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
            executable = runner.build_tool(referee.program, slot.box)
            return BuiltReferee(role, referee, executable, may_go_on=suite.passes > 1)

        self.suite = suite
        self.checkers = [built("checker", checker) for checker in suite.checkers]
        self.interactor = built("interactor", suite.interactor) if suite.interactor else None

    @property
    def referees(self) -> list[BuiltReferee]:
        return [*self.checkers, self.interactor] if self.interactor else self.checkers

    def check(
        self, slot: Slot, case: ReadyCase, output_path: str, submitted: Placed = ()
    ) -> Outcome:
        if not self.checkers:
            with open(case.answer.path, "rb") as answer, open(output_path, "rb") as output:
                difference = compare(
                    case.settings.comparison or self.suite.comparison, answer, output
                )
            return Outcome(Verdict.WA, difference.message, difference) if difference else _ACCEPTED
        outcome = _ACCEPTED
        for checker in self.checkers:
            launch = checker.launch(case, self.suite.tool_limits, submitted, output_path)
            execution = execute(slot.tool_box, checker.executable, launch)
            outcome = checker.outcome(execution, self.suite.worth(case))
            if outcome.verdict is not Verdict.AC:
                starts = (_start_of(case.answer.path), _start_of(output_path))
                return outcome._replace(difference=Difference(outcome.message, None, None, *starts))
        return outcome

    def carrying(self, feedback: Placed) -> Self:
        """For the next pass, in which the referee finds these files again."""
        later = copy.copy(self)
        later.checkers = [each._replace(carried=feedback) for each in self.checkers]
        later.interactor = self.interactor and self.interactor._replace(carried=feedback)
        return later


def _start_of(path: str) -> str:
    with open(path, "rb") as file:
        return head(file.read(4 * KIB), lines=5)
