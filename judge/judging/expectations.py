"""Whether a solution got what it was expected to."""

from judge.model.report import SolutionResult
from judge.model.verdict import Expectation, Verdict


def describe(expectation: Expectation) -> str:
    parts = [" or ".join(expectation.verdicts)]
    if expectation.score:
        low, high = expectation.score
        parts.append(f"score {low:g}" + (f" to {high:g}" if high != low else ""))
    return ", ".join(filter(None, parts)) or "any verdict"


def is_met(expectation: Expectation, result: SolutionResult, *, on_some_cases: bool) -> bool:
    """`on_some_cases`: a failure or a score that is expected may lie in the cases left out."""
    verdict = result.verdict
    if verdict is Verdict.JE or (verdict is Verdict.CE and verdict not in expectation.verdicts):
        return False
    if on_some_cases and verdict is Verdict.AC:
        return True
    if expectation.verdicts and verdict not in expectation.verdicts:
        return False
    if on_some_cases:
        return True
    if expectation.score:
        low, high = expectation.score
        return low - 0.005 <= result.score <= high + 0.005
    return expectation.verdicts != (Verdict.AC,) or result.score >= result.max_score
