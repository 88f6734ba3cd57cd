"""The report for a person at a terminal, or for a log."""

import math
from collections.abc import Iterator, Sequence

from click import style

from judge.display import MIB, counted, printable, shortened
from judge.model.report import CaseResult, Finding, ProblemSummary, Report, SolutionResult
from judge.model.verdict import Verdict
from judge.reports import wording
from judge.reports.wording import failure_lines

# A problem with more solutions than this is a batch, and gets a summary.
_MOST_ROWS = 50
_MOST_BATCH_ROWS = 12
_MOST_BATCH_FAILURES = 2
_FINDING_COLOURS = (("fault", "red"), ("warning", "yellow"), ("advice", "cyan"), ("note", "blue"))


def render_text(report: Report, terminal_width: int | None) -> Iterator[str]:
    """Styled lines. Without a terminal, plain rows take the place of the grid."""
    for problem, results in wording.by_problem(report):
        yield heading(problem, results)
        yield from problem_lines(results, terminal_width)
        yield ""
    if report.findings:
        yield from map(finding_line, report.findings)
        yield ""
    yield style(wording.conclusion(report), fg="green" if report.ok else "red", bold=True)


def heading(problem: ProblemSummary | None, results: Sequence[SolutionResult]) -> str:
    name = style(printable(results[0].problem), bold=True)
    return f"{name}: {wording.problem_facts(problem)}" if problem else name


def problem_lines(results: Sequence[SolutionResult], terminal_width: int | None) -> Iterator[str]:
    unexpected = [result for result in results if not result.as_expected]
    if len(results) > _MOST_ROWS:
        yield from _batch_summary(results, unexpected)
        if len(unexpected) > _MOST_BATCH_FAILURES:
            return
    else:
        yield from grid_rows(results, terminal_width) if terminal_width else plain_rows(results)
    for result in unexpected:
        yield ""
        title = f"{printable(result.solution)}: {wording.headline(result)}"
        yield style(title, fg="red", bold=True)
        yield from (f"  {line}" for line in failure_lines(result))


def _batch_summary(
    results: Sequence[SolutionResult], unexpected: Sequence[SolutionResult]
) -> Iterator[str]:
    yield f"  {counted(len(results), 'solution')}: {wording.tally(results)}"
    # Those that could not be judged need a person's attention most.
    urgency = {Verdict.JE: 0, Verdict.CE: 1}
    shown = sorted(unexpected, key=lambda result: urgency.get(result.verdict, 2))[:_MOST_BATCH_ROWS]
    if shown:
        yield from plain_rows(shown, with_groups=False)
    if more := len(unexpected) - len(shown):
        yield f"  … and {more:,} more; --csv, --html or --json saves every row"


def finding_line(finding: Finding) -> str:
    level = style(f"{finding.level}:", fg=dict(_FINDING_COLOURS)[finding.level], bold=True)
    message = printable(finding.message, keep_lines=True).replace("\n", "\n  ")
    return f"{level} {printable(finding.problem)}: {message}"


_METER_CELLS = 5
_NAME_WIDTH = 50
# Everything on a row but the name, the score and the cases.
_FIXED_WIDTH = 42


def plain_rows(results: Sequence[SolutionResult], *, with_groups: bool = True) -> Iterator[str]:
    name_width = min(_NAME_WIDTH, max(len(wording.short_name(result)) for result in results))
    score_width = max(len(wording.score_text(result)) for result in results)
    for result in results:
        mark = "skip" if result.verdict is Verdict.SKIP else "ok" if result.as_expected else "FAIL"
        yield (
            f"  {mark:4}  {wording.short_name(result):{name_width}}  {result.verdict:4}"
            f" {wording.score_text(result):>{score_width}}  {_time(result)} {_memory(result)}"
            f"  {shortened(wording.cause(result), 120)}"
        ).rstrip()
        if with_groups:
            yield from _group_rows(result)


def grid_rows(results: Sequence[SolutionResult], width: int) -> Iterator[str]:
    name_width = max(len(wording.short_name(result)) for result in results)
    name_width = min(name_width, _NAME_WIDTH, max(12, width // 3))
    is_scored = any(result.groups or 0 < result.score < result.max_score for result in results)
    score_width = max(len(wording.score_text(result)) + 1 for result in results) * is_scored
    room = max(5, width - _FIXED_WIDTH - name_width - score_width)
    for result in results:
        colour = "green" if result.as_expected else "red"
        mark = "-" if result.verdict is Verdict.SKIP else "✓" if result.as_expected else "✗"
        name = wording.short_name(result)
        name = name if len(name) <= name_width else "…" + name[1 - name_width :]
        row = f"  {style(mark, fg=colour)} {name:{name_width}} "
        row += style(f"{result.verdict:4}", fg=_colour(result.verdict, result), bold=True)
        row += f"{wording.score_text(result):>{score_width}} " if is_scored else ""
        if all(case.verdict is Verdict.SKIP for case in result.cases) or not result.limits:
            yield f"{row} {shortened(wording.cause(result), room + 30)}"
            continue
        time = _meter(result.cpu_s / result.limits.time_s)
        memory = _meter(result.memory_bytes / result.limits.memory_bytes)
        yield f"{row}{_cells(result, room)} {_time(result)} {time} {_memory(result)} {memory}"
        yield from (style(line, dim=True) for line in _group_rows(result))


def _group_rows(result: SolutionResult) -> Iterator[str]:
    groups = [
        f"{printable(group.name)} {group.verdict} "
        f"{wording.points(group.score)}/{wording.points(group.max_score)}"
        for group in result.groups
    ]
    for start in range(0, len(groups), 4):
        yield "        " + " | ".join(groups[start : start + 4])


def _cells(result: SolutionResult, room: int) -> str:
    """One cell for each case, or for each run of cases where there are too many."""
    per_cell = math.ceil(len(result.cases) / room)
    starts = range(0, len(result.cases), per_cell)
    return "".join(_cell(result.cases[start : start + per_cell], result) for start in starts)


def _cell(cases: Sequence[CaseResult], result: SolutionResult) -> str:
    for case in cases:
        if case.verdict.is_failure:
            return style(case.verdict[0], fg=_colour(case.verdict, result), bold=True)
    if any(case.share is not None and case.share < 1 for case in cases):
        return style("~", fg="yellow")
    if any(case.verdict is Verdict.AC for case in cases):
        return style("▪", fg="green")
    return style("·", dim=True)


def _colour(verdict: Verdict, result: SolutionResult) -> str:
    if verdict is Verdict.AC:
        return "green"
    return "yellow" if result.as_expected else "red"


def _meter(share: float) -> str:
    filled = min(_METER_CELLS, math.ceil(share * _METER_CELLS))
    colour = "red" if share > 1 else "yellow" if share > 0.5 else "cyan"
    return style("━" * filled, fg=colour) + style("┄" * (_METER_CELLS - filled), dim=True)


def _time(result: SolutionResult) -> str:
    return f"{result.cpu_s:5.2f} s"


def _memory(result: SolutionResult) -> str:
    return f"{result.memory_bytes / MIB:4.0f} MiB"
