"""The command that shows an unexpected result again."""

import glob
import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from judge.display import printable
from judge.files.places import shown
from judge.model.options import Options
from judge.model.problem import Problem
from judge.model.program import Solution
from judge.model.report import SolutionResult
from judge.spec.workspace import is_listed


def with_reproduction(
    result: SolutionResult, problem: Problem, solution: Solution, options: Options
) -> SolutionResult:
    # No command can name what is in no file.
    if result.as_expected or problem.origin.texts or solution.program.text is not None:
        return result
    start, flags = ["judge", "run", *_names(problem, solution)], options.verdict_flags()
    whole = one_case = printable(shlex.join([*start, *flags]))
    # One case cannot show a wrong score.
    failure = result.first_failure
    if failure and failure.verdict not in solution.expectation.tolerable():
        one_case = printable(shlex.join([*start, "--case", glob.escape(failure.name), *flags]))
    return replace(result, reproduce=one_case, reproduce_all=whole)


def _names(problem: Problem, solution: Solution) -> list[str]:
    """The words that select this problem and this solution from the current folder."""
    root, path = problem.workspace.root, solution.program.path
    has_id = problem.folder == root / "problems" / problem.id
    has_id |= is_listed(problem.folder, problem.workspace)
    is_at_hand = has_id and Path.cwd().is_relative_to(root)
    location = os.path.join(".", shown(problem.origin.archive or problem.folder))
    is_packed = problem.origin.archive and path.is_relative_to(problem.folder)
    name = solution.name if is_packed else shown(path)
    words = [problem.id if is_at_hand else location, f"./{name}" if name.startswith("-") else name]
    return words[1:] if problem.origin.is_implied else words
