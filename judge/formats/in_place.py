"""Problems whose cases and solutions lie together, as in a competitor's own folders."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.display import counted, listed, printable
from judge.files.names import children, entries
from judge.files.text import shown
from judge.formats.pairing import is_mark
from judge.formats.pairs import cases_outside
from judge.formats.plain import NoCasesError, load_plain
from judge.formats.table import is_plain, load_path
from judge.model.problem import CaseNaming, Problem, Program, Solution, Workspace, language_of
from judge.spec.workspace import TEST_FOLDERS, is_listed, problem_id

# Programs that serve a solution, and are not one.
_TOOLS = re.compile(
    r"(?i)gen(erat(e|or))?|check(er)?|interactor|validator|conftest|__init__|test_.*"
)
_CASE_FOLDER = re.compile(r"(?i)samples?|examples?|(test[-_]?)?(cases|data)")

_FIRST_CASES = CaseNaming("test/{}", "test/{}.in", "test/{}.out", digits=0)


def load_folder(folder: Path, workspace: Workspace) -> Problem:
    """A problem of any format. If `judge.yaml` lists it, the programs in it are its solutions."""
    if not is_listed(folder, workspace):
        return load_path(folder, workspace)
    problem = (_load_plain if is_plain(folder, workspace) else load_path)(folder, workspace)
    name = problem_id(folder, workspace)
    solutions = problem.solutions
    if problem.naming:
        paths = programs_among_cases(folder, workspace)
        solutions = tuple(Solution(shown(path, workspace.root), Program(path)) for path in paths)
    elif problem.is_writable:
        solutions = tuple(each for each in solutions if _is_solution(each.program.path, problem))
    title = name if problem.title == problem.id else problem.title
    return replace(problem, id=name, title=title, solutions=solutions, notes=())


def _load_plain(folder: Path, workspace: Workspace, skipped: Sequence[str] = ()) -> Problem:
    """Beside a `test/` with cases, an input or an output is most likely that of a trial by hand."""
    names = os.listdir(folder)
    if tests := [name for name in names if name.lower() in TEST_FOLDERS]:
        with contextlib.suppress(NoCasesError):
            problem = load_plain(folder, workspace, set(names) - set(tests))
            if not (outside := cases_outside(folder, workspace, (*tests, *skipped))):
                return problem
            warning = f"{shown(folder)}: not judged, as they are not in {tests[0]}/: "
            return replace(problem, warnings=(*problem.warnings, warning + listed(outside)))
    return load_plain(folder, workspace, skipped)


def programs_among_cases(folder: Path, workspace: Workspace) -> list[Path]:
    return [
        folder / each.name
        for each in entries(folder)
        if language_of(each.name, workspace.languages)
        and each.is_file()
        and not _TOOLS.fullmatch(Path(each.name).stem)
    ]


def _is_solution(path: Path, problem: Problem) -> bool:
    if path.parent != problem.folder:
        return True
    is_tool = any(path.resolve() == each.path.resolve() for each in problem.tool_programs)
    return path in programs_among_cases(problem.folder, problem.workspace) and not is_tool


def load_beside(solution: Path, workspace: Workspace) -> Problem:
    """The problem whose cases are in the solution's own folder, or in its `test/` or `tests/`."""
    folder = solution.parent
    if is_listed(folder, workspace) or not is_plain(folder, workspace):
        return load_folder(folder, workspace)
    # Any other subfolder may be another problem's.
    others = [
        each.name for each in children(folder) if each.is_dir() and not _may_hold_cases(each.name)
    ]
    try:
        problem = _load_plain(folder, workspace, others)
    except NoCasesError as error:
        cause = (
            f"{shown(solution)}: no cases beside it, nor in test/ or tests/; add 1.in and 1.out, "
            "type an input with 'judge try', or use: judge run PROBLEM SOLUTION"
        )
        raise NoCasesError("\n".join((cause, *str(error).split("\n")[1:]))) from None
    name = printable(folder.name) if folder == Path.cwd() else shown(folder)
    return _own_part(replace(problem, id=name, title=name, notes=(), is_implied=True), solution)


def _may_hold_cases(name: str) -> bool:
    return name.lower() in TEST_FOLDERS or is_mark(name) or bool(_CASE_FOLDER.fullmatch(name))


def _own_part(problem: Problem, solution: Path) -> Problem:
    """Where `a.cpp` and `b.cpp` share a folder, `a1.in` is for one and `b1.in` for the other."""
    stems = {path.stem.lower() for path in programs_among_cases(problem.folder, problem.workspace)}
    own = solution.stem.lower()
    owners = {
        case.name: max(_named_in(case.name, stems), key=len, default="") for case in problem.cases
    }
    foreign = [name for name, owner in owners.items() if owner not in ("", own)]
    if not foreign or own not in owners.values():
        return problem
    name = f"{problem.id}/{printable(solution.stem)}"
    note = f"left out {counted(len(foreign), 'case')} named for other programs: {listed(foreign)}"
    cases = tuple(case for case in problem.cases if case.name not in foreign)
    return replace(problem, id=name, title=name, cases=cases, notes=(note,))


def _named_in(case_name: str, stems: set[str]) -> Iterator[str]:
    """`a` is named in `a1` and in `test/a/1`, but not in `ab`; nor is `p1` in `p10`."""
    for stem in stems:
        after = "[0-9]" if stem[-1].isdigit() else "[a-z]"
        if re.search(rf"(^|/){re.escape(stem)}(?!{after})", case_name.lower()):
            yield stem


def without_cases(folder: Path, workspace: Workspace) -> Problem:
    """For running programs on inputs that come from elsewhere."""
    name = printable(folder.name)
    problem = Problem(name, name, folder, workspace, workspace.limits, cases=())
    return replace(problem, is_implied=True, is_writable=True, naming=_FIRST_CASES)
