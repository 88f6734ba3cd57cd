"""The report for a person at a terminal, or for a log."""

from collections.abc import Iterator, Sequence

from click import style

from judge.display import counted, printable
from judge.model.report import Finding, ProblemSummary, Report, SolutionResult
from judge.model.verdict import Verdict
from judge.reports import wording
from judge.reports.failure import failure_lines
from judge.reports.grid import grid_rows, plain_rows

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
