"""From the results of cases to points."""

from collections.abc import Sequence

from judge.model.job import Suite
from judge.model.problem import Group, combine
from judge.model.report import CaseResult, GroupResult
from judge.model.verdict import Verdict


def overall_verdict(cases: Sequence[CaseResult]) -> Verdict:
    """That of the first failing case. JE anywhere wins, since then the judging is in doubt."""
    verdicts = [case.verdict for case in cases]
    if Verdict.JE in verdicts:
        return Verdict.JE
    unfailed = Verdict.SKIP if Verdict.SKIP in verdicts or not verdicts else Verdict.AC
    return next((verdict for verdict in verdicts if verdict.is_failure), unfailed)


def score(suite: Suite, cases: Sequence[CaseResult]) -> tuple[float, tuple[GroupResult, ...]]:
    if not suite.groups:
        return tidy(suite.points * min(map(_share, cases), default=0)), ()
    by_name = {case.name: case for case in cases}
    members = {
        group.name: [by_name[name] for name in group.cases if name in by_name]
        for group in suite.groups
    }
    own_points = {case.name: case.settings.points for case in suite.cases}
    results = tuple(_group_result(group, members, own_points) for group in suite.groups)
    return tidy(sum(result.score for result in results)), results


def _group_result(
    group: Group, members: dict[str, list[CaseResult]], own_points: dict[str, float | None]
) -> GroupResult:
    cases = members[group.name]
    verdict = overall_verdict(cases)
    most = tidy(group.points)
    for required in group.requires:
        if any(case.verdict.is_failure for case in members[required]):
            verdict = Verdict.SKIP if verdict is Verdict.AC else verdict
            return GroupResult(group.name, verdict, 0, most, f"requires {required}")
    if group.scoring == "all":
        is_full = min(map(_share, cases), default=0) >= 1
        return GroupResult(group.name, verdict, most if is_full else 0, most)
    earned = []
    for case in cases:
        points = own_points[case.name]
        earned.append(_share(case) * (group.points_per_case if points is None else points))
        if group.ends_at_failure and case.verdict is not Verdict.AC:
            break
    return GroupResult(group.name, verdict, tidy(combine(group.scoring, earned)), most)


def _share(case: CaseResult) -> float:
    if case.verdict is not Verdict.AC:
        return 0.0
    return 1.0 if case.share is None else case.share


def tidy(points: float) -> float:
    """Without rounding noise, and whole where it can be, so that JSON shows `100`."""
    rounded = round(points, 6)
    return int(rounded) if rounded == int(rounded) else rounded
