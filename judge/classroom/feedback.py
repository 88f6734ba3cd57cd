"""What a student may be told. Of a case that is no sample, that is the verdict alone.

A solution's output, its stderr, its exception and even its time can all echo a hidden input.
"""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from judge.classroom.gradebook import Mark, Row
from judge.display import printable
from judge.model.report import CaseResult, SolutionResult
from judge.model.verdict import Verdict
from judge.reports import wording
from judge.reports.markdown import code, fenced, plain

_MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RE: "runtime error",
    Verdict.CE: "compile error",
    Verdict.SKIP: "not run",
}


# The names of each problem's samples, by its id.
Samples = Mapping[str, Collection[str]]


def render_feedback(row: Row, samples: Samples) -> bytes:
    is_final = all(mark.score is not None for mark in row.marks)
    total = f"Total{'' if is_final else ' so far'}: {wording.points(row.total)}"
    parts = [
        f"# {plain(row.name)}",
        total,
        *(part for mark in row.marks for part in _problem(mark, samples[mark.problem])),
    ]
    return ("\n\n".join(parts) + "\n").encode()


def _problem(mark: Mark, samples: Collection[str]) -> Iterator[str]:
    result, title = mark.result, f"## {plain(mark.problem)}"
    if mark.score is None:
        # The message of a JE may quote a hidden case.
        yield from (f"{title}: not marked yet", "Your teacher needs to look at this one.")
        return
    if result is None:
        yield from (f"{title}: 0", "No program was found for this problem.")
        return
    yield f"{title}: {wording.score_text(result)}"
    yield f"{code(mark.file)}: {_verdict(result.verdict)}"
    if result.verdict is Verdict.CE:
        yield fenced(printable(result.message, keep_lines=True).split("\n")).strip()
        return
    if result.groups:
        yield "| Group | Points |\n|---|--:|\n" + "\n".join(
            f"| {code(group.name)} | {wording.score_text(result, group)} |"
            for group in result.groups
        )
    yield "| Case | Verdict |\n|---|---|\n" + "\n".join(
        f"| {code(case.name)} | {_verdict(case.verdict)} |" for case in result.cases
    )
    for case in result.cases:
        if case.name in samples and case.verdict.is_failure:
            yield from _sample_failure(result, case)


def _sample_failure(result: SolutionResult, case: CaseResult) -> Iterator[str]:
    alone = replace(result, cases=(case,), message="", reproduce="")
    yield f"### {code(case.name)}: {_verdict(case.verdict)}"
    yield fenced(list(wording.failure_lines(alone))).strip()


def _verdict(verdict: Verdict) -> str:
    return f"{verdict} ({_MEANINGS[verdict]})"
