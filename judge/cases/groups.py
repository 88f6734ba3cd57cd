"""Notice the cases that no score depends on."""

from collections.abc import Iterable, Sequence

from judge.display import listed
from judge.errors import UsageError
from judge.formats.table import load_path
from judge.model.problem import Problem
from judge.prepare.problem import PreparedProblem
from judge.running.session import Session


def ungrouped_warning(prepared: PreparedProblem, names: Iterable[str]) -> str:
    """About those of the cases that no score depends on; empty if there are none."""
    if not prepared.problem.rules.groups:
        return ""
    placed = prepared.problem.samples.union(*(group.cases for group in prepared.suite.groups))
    if not (loose := [name for name in names if name not in placed]):
        return ""
    cause = "these cases are in no group, so failing them costs no points"
    return f"{cause}: {listed(loose)}; widen the 'cases' or 'vars' of a group"


def warn_if_ungrouped(session: Session, problem: Problem, added: Sequence[str]) -> None:
    """`problem` is as it was before these cases were added."""
    if not (problem.rules.groups and added):
        return
    try:
        extended = session.prepare(load_path(problem.folder, problem.workspace))
        warning = ungrouped_warning(extended, added)
    except UsageError as error:
        warning = str(error)
    if warning:
        session.runner.observer.warning(f"{problem.id}: {warning}")
