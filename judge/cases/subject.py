"""A problem as `add`, `stress` and `strengthen` need it: with inputs, answers and a reference."""

import shutil
from pathlib import Path

from judge.files.names import children
from judge.formats.native.block import with_block
from judge.formats.native.tests import without_tests
from judge.model.language import language_of
from judge.model.problem import Problem
from judge.model.program import Solution
from judge.model.verdict import Verdict


def subject_of(problem: Problem, command: str, block: Path | None = None) -> Problem:
    problem = without_tests(problem, command)
    if block:
        problem = with_block(problem, block)
    # Only the judge's own layout has a lock, and a key with which to name a reference.
    is_a_package = not problem.origin.is_plain and problem.authoring.lock_file is None
    right = [s for s in problem.solutions if s.expectation.tolerable() == (Verdict.AC,)]
    right = [solution for solution in right if not solution.unsupported]
    if not is_a_package or problem.authoring.reference or not right:
        return problem
    reference = min(right, key=lambda solution: _rank(problem, solution))
    return problem.with_authoring(reference=reference.program)


def _rank(problem: Problem, solution: Solution) -> tuple[bool, bool, bool]:
    """One that can run here; then one that is quick; then one whose paths can be followed."""
    path, languages = solution.program.path, problem.workspace.languages
    names = [child.name for child in children(path)] if path.is_dir() else [path.name]
    found = (language_of(name, languages) for name in names)
    if (language := solution.program.language or next(filter(None, found), None)) is None:
        return True, True, True
    tools = (command[0] for command in (language.build, language.run) if command)
    is_missing = not all(shutil.which(tool) for tool in tools if not tool.startswith("{"))
    return is_missing, not language.headers, not language.warm
