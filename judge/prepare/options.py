"""A problem as the options of a run change it, and what its solutions may reach."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.model.checking import Referee
from judge.model.job import Source
from judge.model.options import Options
from judge.model.problem import Group, IoFiles, Problem, Program, Reach


def with_options(problem: Problem, options: Options) -> Problem:
    if options.files and problem.interactor:
        raise UsageError(f"--files: {problem.id} is interactive, so it uses stdin and stdout alone")
    if options.scoring and problem.groups:
        raise UsageError(f"--scoring: {problem.id} has groups, which say how it is scored")
    if options.files:
        problem = replace(problem, files=options.files, implied_files=None)
    if options.scoring or problem.scoring:
        every = tuple(case.name for case in problem.cases)
        problem = replace(problem, groups=(Group("cases", problem.points, every, "sum"),))
    libraries = (*(each.resolve() for each in options.libraries), *problem.workspace.libraries)
    return _with_libraries(problem, libraries) if libraries else problem


def _with_libraries(problem: Problem, libraries: tuple[Path, ...]) -> Problem:
    """Checkers get them too: some judges supply `testlib.h`, so their packages lack it."""

    def served(program: Program) -> Program:
        return replace(program, reach=Reach(libraries))

    def referee(each: Referee[Program]) -> Referee[Program]:
        return replace(each, program=served(each.program))

    return replace(
        problem,
        workspace=replace(problem.workspace, libraries=libraries),
        checkers=tuple(map(referee, problem.checkers)),
        interactor=problem.interactor and referee(problem.interactor),
        validators=tuple(
            replace(each, program=served(each.program)) for each in problem.validators
        ),
    )


def reach_of(problem: Problem) -> Reach:
    """What a solution may include or import."""
    root = problem.workspace.root
    # A plain folder may be all that the user has, with the solution and its helpers in it.
    own = () if problem.naming else (problem.folder,)
    paths = [
        *(each.program.path for each in problem.solutions),
        *(each.program.path for each in problem.referees),
        *(each.program.path for each in problem.validators),
        *(path for case in problem.cases for path in (case.input, case.answer)),
        *(path for case in problem.cases for path in case.files.values()),
    ]
    # Any other is no source or header, so it is never gathered; and there may be very many.
    code = {""}.union(
        *(each.extensions + each.headers for each in problem.workspace.languages.values())
    )
    files = (each for each in paths if isinstance(each, Path))
    return Reach(
        libraries=problem.workspace.libraries,
        private_folders=(*own, root / "problems", root / "solutions"),
        private_files=frozenset(
            Path(os.path.realpath(each))
            for each in files
            if each.suffix in code or each.is_symlink() or each.is_dir()
        ),
    )


def files_as_spelled(implied: IoFiles, source: Source) -> IoFiles:
    """The files that the names of the cases imply, if the source names them, in its letter case."""
    text = "\n".join(
        Path(source.files[name].path).read_text(errors="replace") for name in source.sources
    )

    def spelled(name: str) -> str:
        stem, suffix = map(re.escape, os.path.splitext(name))
        if whole := re.search(rf"(?i)[\"'/]({stem}{suffix})[\"']", text):
            return whole[1]
        # A name is often put together, as in `TASK ".inp"`.
        start = re.search(rf"(?i)[\"']({stem})[\"']", text)
        end = re.search(rf"(?i)[\"'}}s]({suffix})[\"']", text)
        return start[1] + end[1] if start and end else ""

    return IoFiles(spelled(implied.input), spelled(implied.output))
