"""The parts of the page that can be read without JavaScript, as markup."""

from html import escape

from judge.display import counted, printable
from judge.model.report import Finding, Report
from judge.reports import wording

_MOST_OPEN_FINDINGS = 5
_MOST_UNEXPECTED = 100
_LEVELS_BY_URGENCY = ("fault", "warning", "advice", "note")


def facts(report: Report) -> str:
    """The terms of a description list: the verdicts, and where they were reached."""
    host = report.host
    processors = (
        counted(host.cores, "core") if host.cores else "",
        f"{counted(host.jobs, 'run')} at once" if host.jobs else "",
    )
    known = {
        "Verdicts": wording.tally(report.results),
        "Host": ", ".join(filter(None, (host.name, host.system, *processors))),
        "Sandbox": host.sandbox,
        "Not guaranteed": "; ".join(host.missing_guarantees),
        "Judge": host.judge,
    }
    return "".join(
        f"<div><dt>{term}</dt><dd>{_text(fact)}</dd></div>" for term, fact in known.items() if fact
    )


def findings(report: Report) -> str:
    if not report.findings:
        return ""
    ordered = sorted(report.findings, key=lambda finding: _LEVELS_BY_URGENCY.index(finding.level))
    is_open = len(ordered) <= _MOST_OPEN_FINDINGS or ordered[0].level == "fault"
    return (
        f'<details id="findings" class="card"{" open" if is_open else ""}>'
        f"<summary>{counted(len(ordered), 'finding')}</summary>"
        f"<ul>{''.join(map(_finding, ordered))}</ul></details>"
    )


def unexpected(report: Report) -> str:
    """List items that stand in for the grid."""
    results = [result for result in report.results if not result.as_expected]
    items = [
        f"<b>{_text(result.solution)}</b>: {_text(wording.headline(result))}"
        f"<br>{_text(wording.cause(result))}"
        for result in results[:_MOST_UNEXPECTED]
    ]
    if more := len(results) - len(items):
        items.append(f"… and {more:,} more")
    return "".join(f"<li>{item}</li>" for item in items)


def _finding(finding: Finding) -> str:
    return (
        f'<li><span class="badge {finding.level}">{finding.level}</span>'
        f"<span><b>{_text(finding.problem)}</b>: {_text(finding.message)}</span></li>"
    )


def _text(text: str) -> str:
    return escape(printable(text, keep_lines=True))
