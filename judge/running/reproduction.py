"""The command that shows an unexpected result again."""

import glob
import os
import shlex
from pathlib import Path

from judge.display import printable
from judge.files.text import shown
from judge.model.options import Options
from judge.model.problem import Problem, Solution
from judge.model.report import SolutionResult


def reproducing_command(
    problem: Problem, solution: Solution, result: SolutionResult, options: Options
) -> str:
    root, path = problem.workspace.root, solution.program.path
    is_at_hand = problem.folder == root / "problems" / problem.id and Path.cwd().is_relative_to(
        root
    )
    location = os.path.join(".", shown(problem.archive or problem.folder))
    is_packed = problem.archive and path.is_relative_to(problem.folder)
    name = solution.name if is_packed else shown(path)
    words = [problem.id if is_at_hand else location, f"./{name}" if name.startswith("-") else name]
    # One case cannot show a wrong score.
    if (
        failure := result.first_failure
    ) and failure.verdict not in solution.expectation.tolerable():
        words += ["--case", glob.escape(failure.name)]
    return printable(shlex.join(["judge", "run", *words, *options.verdict_flags()]))
