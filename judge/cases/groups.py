"""Notice the cases that no score depends on."""

from collections.abc import Iterable

from judge.display import listed
from judge.prepare.problem import PreparedProblem


def ungrouped_warning(prepared: PreparedProblem, names: Iterable[str]) -> str:
    """About those of the cases that no score depends on; empty if there are none."""
    if not prepared.problem.rules.groups:
        return ""
    placed = prepared.problem.samples.union(*(group.cases for group in prepared.suite.groups))
    if not (loose := [name for name in names if name not in placed]):
        return ""
    cause = "these cases are in no group, so failing them costs no points"
    return f"{cause}: {listed(loose)}; widen the 'cases' or 'vars' of a group"
