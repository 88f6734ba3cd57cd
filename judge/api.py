"""The Python API. `judge/__init__.py` exports it, and `docs/api.md` documents it."""

import os
import warnings
from pathlib import Path
from typing import get_args

from judge.errors import UsageError, did_you_mean, explained_os_errors
from judge.model.options import Options
from judge.model.problem import Problem, SandboxMode
from judge.model.report import Report
from judge.programs.runner import Observer
from judge.running import selection
from judge.running.selection import Selection, find_solutions
from judge.running.session import judge_selections

PathLike = str | os.PathLike[str]


class _WarningObserver(Observer):
    def warning(self, message: str) -> None:
        warnings.warn(message, stacklevel=1)


def load_problem(problem: PathLike, *, root: PathLike | None = None) -> Problem:
    """Load a problem by its path, or by its id in the workspace at `root` or around here."""
    with explained_os_errors():
        return selection.load_problem(os.fspath(problem), None if root is None else Path(root))


def judge_solutions(
    problem: Problem,
    *solutions: PathLike,
    jobs: int | None = None,
    sandbox: SandboxMode | None = None,
    all_cases: bool = False,
) -> Report:
    """Judge the given files or folders; without any, the problem's own solutions."""
    if sandbox is not None and sandbox not in get_args(SandboxMode):
        raise UsageError(
            f"unknown sandbox '{sandbox}'{did_you_mean(sandbox, get_args(SandboxMode))}"
        )
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs must be at least 1, got {jobs}")
    options = Options(jobs=jobs, sandbox=sandbox, all_cases=all_cases)
    with explained_os_errors():
        named = find_solutions(problem, [os.fspath(each) for each in solutions])
        chosen = Selection(problem, named or problem.solutions)
        return judge_selections([chosen], options, _WarningObserver())
