"""Runs a problem's own programs as an ICPC validator. `judge export` wrote it, for any Python 3.

adapter.json, beside it, names the programs. As an output validator, its arguments are

    INPUT ANSWER FEEDBACK [score whole|share WORTH PAYS]

A case pays PAYS times the share that it earns, or with `whole`, all or nothing. WORTH is what a
score in points is out of.
"""

import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

ACCEPT, REJECT = 42, 43
# BAPCtools builds in a folder of links, so they must not be followed.
HERE = Path(__file__).absolute().parent

_TESTLIB_REJECTIONS = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
# Runtimes report an uncaught exception with status 1 or 2, which testlib uses to reject.
_CRASH = re.compile(
    r'^Traceback \(most recent call last\):|^Exception in thread "|^goroutine \d+ \['
    r"|^Node\.js v\d|^\S+: line \d+: ",
    re.MULTILINE,
)


class Ruling(NamedTuple):
    accepted: bool
    # A number on the program's own scale, or else a plain fraction of the case's points.
    score: "float | None" = None
    fraction: "float | None" = None


def main() -> int:
    settings = json.loads((HERE / "adapter.json").read_text("utf-8"))
    if "valid_statuses" in settings:
        status, said = _run(settings, [], None)
        print(said, end="", file=sys.stderr)
        return ACCEPT if status in settings["valid_statuses"] else REJECT
    given, answer, feedback = map(os.path.abspath, sys.argv[1:4])
    rule, worth, pays = sys.argv[5:8] if sys.argv[4:5] == ["score"] else ("share", "0", "")
    try:
        share = _judge(settings, given, answer, Path(feedback), float(worth))
    except ValueError as error:
        sys.exit(f"judge error: {error}")
    if share is None:
        return REJECT
    if share < 1 and not settings["score_file"]:
        sys.exit("judge error: a partial score, in a problem that was exported without them")
    if pays and not Path(feedback, "nextpass.in").exists():
        earned = float(pays) * (math.floor(share) if rule == "whole" else share)
        Path(feedback, settings["score_file"]).write_text(f"{earned!r}\n")
    return ACCEPT


def _judge(
    settings: "dict[str, Any]", given: str, answer: str, feedback: Path, worth: float
) -> "float | None":
    """The share that the case earns, or None. The interactor is first, and all must accept."""
    share = 1.0
    with tempfile.NamedTemporaryFile() as output:
        if not settings["is_interactive"]:
            shutil.copyfileobj(sys.stdin.buffer, output)
            output.flush()
        for number, program in enumerate(settings["programs"]):
            is_interactor = settings["is_interactive"] and number == 0
            with open(output.name, "rb") as text:
                stdin = None if is_interactor else text
                if program["protocol"] == "testlib":
                    ruling = _testlib(*_run(program, [given, output.name, answer], stdin), feedback)
                else:
                    ruling = _icpc(*_run(program, [given, answer, f"{feedback}/"], stdin), feedback)
            if not ruling.accepted:
                return None
            share = _share(ruling, program["scale"], worth)
            if is_interactor and share < 1:
                break
    return share


def _run(program: "dict[str, Any]", args: "list[str]", stdin: Any) -> "tuple[int, str]":
    done = subprocess.run(
        [*program["command"], *args, *program["args"]],
        stdin=stdin,
        stderr=subprocess.PIPE,
        cwd=HERE,
        env={**os.environ, **program["env"]},
        # An interactor must outlive a solution that has stopped reading.
        restore_signals=False,
    )
    return done.returncode, done.stderr.decode(errors="replace")


def _testlib(status: int, said: str, feedback: Path) -> Ruling:
    (feedback / "judgemessage.txt").write_text(said, "utf-8")
    # The statuses of partial results overlap all the others, so the text decides.
    partial = re.search(r"^partially correct \((\d+)\)", said, re.MULTILINE)
    points = re.search(r"^points (\S+)", said, re.MULTILINE)
    if partial and status >= 0:
        return Ruling(int(partial[1]) > 0, fraction=int(partial[1]) / 100)
    if status == _TESTLIB_POINTS and points:
        return Ruling(float(points[1]) != 0, score=float(points[1]))
    if status == 0 or (status in _TESTLIB_REJECTIONS and not _CRASH.search(said)):
        return Ruling(status == 0)
    raise ValueError(f"exit status {status}\n{said}")


def _icpc(status: int, said: str, feedback: Path) -> Ruling:
    def taken(name: str) -> "float | None":
        path = feedback / name
        if not path.exists():
            return None
        text = path.read_text()
        path.unlink()
        return float(text) if status == ACCEPT else None

    if status not in (ACCEPT, REJECT):
        raise ValueError(f"exit status {status}\n{said}")
    print(said, end="", file=sys.stderr)
    score, fraction = taken("score.txt"), taken("score_multiplier.txt")
    if score is not None and fraction is not None:
        raise ValueError("both score.txt and score_multiplier.txt are written")
    return Ruling(status == ACCEPT, score, fraction)


def _share(ruling: Ruling, scale: str, worth: float) -> float:
    share = 1.0 if ruling.fraction is None else ruling.fraction
    if ruling.score is not None:
        fixed = {"fraction": 1, "percent": 100, "share": 1 if ruling.score <= 1 else 100}
        most = fixed.get(scale, worth)
        share = round(ruling.score / most, 9) if most else 1.0
    if not 0 <= share <= 1 + 1e-6:
        raise ValueError(f"a score of {share:g} times what the case is worth")
    return min(share, 1.0)


if __name__ == "__main__":
    sys.exit(main())
