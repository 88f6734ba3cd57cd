"""How testlib and ICPC programs are called, and what their exit statuses and messages mean."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from judge.model.checking import Protocol

# The files that a referee finds in its working folder.
INPUT, ANSWER, OUTPUT, FEEDBACK = "case.in", "case.ans", "case.out", "feedback/"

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


class ProtocolError(Exception):
    """The program broke its protocol, or said that the problem is at fault."""


class Ruling(NamedTuple):
    accepted: bool
    message: str
    # A number on the referee's scale, or else a plain fraction of the case's points.
    score: float | None = None
    fraction: float | None = None


def arguments(protocol: Protocol) -> tuple[str, ...]:
    """A testlib interactor writes to OUTPUT, and an ICPC checker reads the output on stdin."""
    return (INPUT, OUTPUT, ANSWER) if protocol == "testlib" else (INPUT, ANSWER, FEEDBACK)


def ruling(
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
    if feedback("nextpass.in") is not None:
        raise ProtocolError("it asks for another pass, and multi-pass problems are not supported")
    said = (feedback(name) or "" for name in ("judgemessage.txt", "teammessage.txt"))
    message = "\n".join(dict.fromkeys(filter(None, map(str.strip, said)))) or stderr
    if status == 43:
        return Ruling(False, message)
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
