"""A problem as `add`, `stress` and `strengthen` need it: with inputs, answers and a reference."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from judge.display import KIB
from judge.errors import UsageError
from judge.files.names import children
from judge.files.places import shown
from judge.files.text import clean_text
from judge.formats.native.block import with_block
from judge.formats.native.tests import without_tests
from judge.inputs.errors import InvalidInputError
from judge.inputs.language.compiler import compile_block
from judge.inputs.validate import validate
from judge.model.language import language_of
from judge.model.problem import Problem
from judge.model.program import Solution
from judge.model.verdict import Verdict

_MOST_CHECKED_BYTES = 64 * KIB


def subject_of(
    problem: Problem,
    command: str,
    block: Path | None = None,
    *,
    doubted: Solution | None = None,
    trusted: Solution | None = None,
) -> Problem:
    """A package's reference is the `trusted` solution, or an accepted one that is not `doubted`."""
    problem = without_tests(problem, command)
    if block:
        problem = _if_it_fits(with_block(problem, block), block)
    # Only the judge's own layout has a lock, and a key with which to name a reference.
    is_a_package = not problem.origin.is_plain and problem.authoring.lock_file is None
    if not is_a_package or problem.authoring.reference:
        return problem
    if trusted:
        return problem.with_authoring(reference=trusted.program)
    right = [
        solution
        for solution in problem.solutions
        if solution.expectation.tolerable() == (Verdict.AC,)
        and not solution.unsupported
        and solution.name != (doubted and doubted.name)
    ]
    if not right:
        return problem
    reference = min(right, key=lambda solution: _rank(problem, solution))
    problem = replace(problem, notes=(*problem.notes, f"the reference is {reference.name}"))
    return problem.with_authoring(reference=reference.program)


def _if_it_fits(problem: Problem, block: Path) -> Problem:
    """A block may be narrower than the problem. If no validator runs, some case must fit it."""
    assert problem.authoring.input_block
    grammar, complaint = compile_block(problem.authoring.input_block), ""
    for case in problem.cases:
        if isinstance(case.input, Path) and case.input.stat().st_size <= _MOST_CHECKED_BYTES:
            try:
                validate(grammar, clean_text(case.input.read_bytes()))
                return problem
            except InvalidInputError as error:
                complaint = complaint or f"{shown(block)} fits no small case; {case.name}: {error}"
    if complaint and not problem.authoring.validators:
        raise UsageError(complaint)
    return problem.with_warnings(complaint) if complaint else problem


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
