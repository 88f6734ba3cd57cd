"""Sum up a job as a `SolutionResult`."""

import re

from msgspec.structs import replace

from judge.files.cache import NOTHING
from judge.judging import expectations
from judge.judging.scoring import overall_verdict, score, tidy
from judge.model.job import Job, Source
from judge.model.report import CaseResult, Location, SolutionResult
from judge.model.verdict import Verdict


def conclude(job: Job, cases: tuple[CaseResult, ...], host: str) -> SolutionResult:
    return _result(job, overall_verdict(cases), cases, "", host)


def conclude_unrun(job: Job, verdict: Verdict, message: str, host: str = "") -> SolutionResult:
    """For a solution that never got to a case."""
    cases = tuple(CaseResult.not_run(case.name) for case in job.suite.cases)
    return _result(job, verdict, cases, message, host)


def _result(
    job: Job, verdict: Verdict, cases: tuple[CaseResult, ...], message: str, host: str
) -> SolutionResult:
    suite, submission = job.suite, job.submission
    points, groups = score(suite, cases)
    result = SolutionResult(
        problem=suite.problem,
        solution=submission.name,
        language="",
        verdict=verdict,
        as_expected=False,
        score=points,
        max_score=max(tidy(suite.points), points),
        cases=cases,
        limits=submission.limits,
        groups=groups,
        expected=expectations.describe(submission.expectation),
        expected_score=submission.expectation.score,
        message=message,
        host=host,
    )
    if isinstance(source := submission.source, Source):
        if source.files[source.main].digest == NOTHING.digest and verdict.is_failure:
            message = f"the file is empty\n{message}".strip()
        location = _location(result, source)
        result = replace(result, language=source.language.name, location=location, message=message)
    met = expectations.is_met(submission.expectation, result, suite)
    return replace(result, as_expected=met or verdict is Verdict.SKIP)


def _location(result: SolutionResult, source: Source) -> Location | None:
    failure = result.first_failure
    text = failure.evidence.stderr if failure and failure.evidence else result.message
    if result.verdict not in (Verdict.CE, Verdict.RE):
        return None
    names = "|".join(map(re.escape, source.files))
    found = list(re.finditer(rf'(?<![\w-])({names})(:|", line |: line )(\d{{1,9}})(.*)', text))
    if not found:
        return None
    # A Python traceback ends at the innermost frame; compilers may warn before they fail.
    is_traceback = found[-1][2] == '", line '
    best = found[-1] if is_traceback else min(found, key=lambda match: "error" not in match[4])
    if source.is_folder:
        return Location(f"{result.solution}/{best[1]}", int(best[3]))
    return Location(result.solution, int(best[3])) if best[1] == source.main else None
