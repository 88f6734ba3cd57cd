"""Whether a solution got what it was expected to."""

from judge.display import listed
from judge.model.job import Suite
from judge.model.report import SolutionResult
from judge.model.verdict import ANYTHING, CaseRule, Expectation, Verdict

# Scores are shown, and so are written in specs, with two decimals.
_SCORE_PRECISION = 0.005


def describe(expectation: Expectation) -> str:
    parts = [] if expectation == ANYTHING else [" or ".join(expectation.verdicts)]
    parts += [_describe_score(expectation.score), "some points but not all" * expectation.partial]
    parts += map(_describe_rule, expectation.rules)
    return ", ".join(filter(None, parts)) or "any verdict"


def _describe_score(score: tuple[float, float] | None) -> str:
    if score is None:
        return ""
    return f"score {score[0]:g}" + (f" to {score[1]:g}" if score[1] != score[0] else "")


def _describe_rule(rule: CaseRule) -> str:
    claims = [
        rule.required and f"some case {' or '.join(rule.required)}",
        rule.permitted and f"every case {' or '.join(rule.permitted)}",
        rule.message and f"the message '{rule.message}'",
        _describe_score(rule.score),
    ]
    text = ", ".join(claim for claim in claims if claim)
    return text if rule.cases is None or not text else f"{text} among {listed(rule.cases, 2)}"


def is_met(expectation: Expectation, result: SolutionResult, suite: Suite) -> bool:
    verdict = result.verdict
    if verdict in (Verdict.JE, Verdict.CE):
        return verdict in expectation.verdicts
    if suite.partial:
        # A failure or a score that is expected may lie in the cases that were left out.
        return verdict is Verdict.AC or verdict in expectation.tolerable()
    if expectation.verdicts and verdict not in expectation.verdicts:
        return False
    if not all(_holds(rule, result, suite) for rule in expectation.rules):
        return False
    if expectation.partial:
        return 0 < result.score < result.max_score
    if expectation.score:
        return _is_within(result.score, expectation.score)
    return expectation.verdicts != (Verdict.AC,) or result.score >= result.max_score


def _holds(rule: CaseRule, result: SolutionResult, suite: Suite) -> bool:
    names = {case.name for case in result.cases} if rule.cases is None else set(rule.cases)
    cases = [case for case in result.cases if case.name in names]
    verdicts = {case.verdict for case in cases} - {Verdict.SKIP}
    inside = {group.name for group in suite.groups if names.issuperset(group.cases)}
    score = sum(group.score for group in result.groups if group.name in inside)
    return (
        (not rule.permitted or verdicts.issubset(rule.permitted))
        and (not rule.required or not verdicts.isdisjoint(rule.required))
        and (not rule.message or any(rule.message in case.message for case in cases))
        and (rule.score is None or _is_within(score, rule.score))
    )


def _is_within(score: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] - _SCORE_PRECISION <= score <= bounds[1] + _SCORE_PRECISION
