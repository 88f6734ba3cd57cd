"""The command that shows an unexpected result again."""

import glob
import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from judge.display import printable
from judge.files.text import shown
from judge.model.options import Options
from judge.model.problem import Problem, Solution
from judge.model.report import SolutionResult
from judge.spec.workspace import is_listed


def with_reproduction(
    result: SolutionResult, problem: Problem, solution: Solution, options: Options
) -> SolutionResult:
    if result.as_expected:
        return result
    return replace(result, reproduce=reproducing_command(problem, solution, result, options))


def reproducing_command(
    problem: Problem, solution: Solution, result: SolutionResult, options: Options
) -> str:
    root, path = problem.workspace.root, solution.program.path
    has_id = problem.folder == root / "problems" / problem.id
    has_id |= is_listed(problem.folder, problem.workspace)
    is_at_hand = has_id and Path.cwd().is_relative_to(root)
    location = os.path.join(".", shown(problem.archive or problem.folder))
    is_packed = problem.archive and path.is_relative_to(problem.folder)
    name = solution.name if is_packed else shown(path)
    words = [problem.id if is_at_hand else location, f"./{name}" if name.startswith("-") else name]
    words = words[1:] if problem.is_implied else words
    # One case cannot show a wrong score.
    if (
        failure := result.first_failure
    ) and failure.verdict not in solution.expectation.tolerable():
        words += ["--case", glob.escape(failure.name)]
    return printable(shlex.join(["judge", "run", *words, *options.verdict_flags()]))
