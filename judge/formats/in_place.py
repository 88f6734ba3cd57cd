"""Problems whose cases and solutions lie together, as in a competitor's own folders."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.display import MIB, counted, listed, printable
from judge.files.names import DOCUMENTS, children, entries, is_tool_folder
from judge.files.text import shown
from judge.formats.pairing import is_mark
from judge.formats.pairs import cases_outside
from judge.formats.plain import NoCasesError, load_plain, naming_after
from judge.formats.table import is_plain, load_path
from judge.model.problem import Case, CaseNaming, Problem, Program, Solution, Workspace, language_of
from judge.spec.workspace import CASE_FOLDERS, TEST_FOLDERS, is_listed, problem_id

# Programs that serve a solution, and are not one.
_TOOLS = re.compile(
    r"(?i)gen(erat(e|or))?|check(er)?|interactor|validator|conftest|__init__|test_.*"
)
_CASE_FOLDER = re.compile(r"(?i)samples?|examples?|(test[-_]?)?(cases|data)")
# What lies beside a solution, and is in no language, known or not.
_NOT_SOURCE = re.compile(
    r"(?i)|\.(.*\d.*|txt|in|out|ans|csv|json|ya?ml|toml|xml|ini|cfg|lock|log|bak|mod|sum|prob"
    r"|exe|class|jar|hi|so|zip|gz|\w*proj|sln|iml)"
)
_QUOTED_NAME = re.compile(r"[\w.-]{1,100}(?=[\"'])")
_MOST_SOURCE_BYTES = MIB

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
    if problem.is_writable:
        solutions += tuple(_in_unknown_languages(folder, workspace, problem.cases))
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


def _in_unknown_languages(
    folder: Path, workspace: Workspace, cases: Sequence[Case]
) -> Iterator[Solution]:
    languages = workspace.languages
    known = {*DOCUMENTS, *(each for one in languages.values() for each in one.headers)}
    paths = (path for case in cases for path in (case.input, case.answer))
    known |= {path.suffix.lower() for path in paths if isinstance(path, Path)}
    for path in children(folder):
        suffix = path.suffix.lower()
        is_other = suffix in known or _NOT_SOURCE.fullmatch(suffix) or _TOOLS.fullmatch(path.stem)
        if not is_other and not language_of(path.name, languages) and path.is_file():
            cause = f"not judged: no language has the extension {suffix}"
            yield Solution(shown(path, workspace.root), Program(path), unsupported=cause)


def holds_programs(folder: Path, workspace: Workspace) -> bool:
    unknown = _in_unknown_languages(folder, workspace, ())
    return bool(programs_among_cases(folder, workspace) or next(unknown, None))


def _is_solution(path: Path, problem: Problem) -> bool:
    if path.parent != problem.folder:
        return True
    is_tool = any(path.resolve() == each.path.resolve() for each in problem.tool_programs)
    return path in programs_among_cases(problem.folder, problem.workspace) and not is_tool


def load_beside(solution: Path, workspace: Workspace) -> Problem:
    """The problem whose cases are in the solution's own folder, or in its `test/` or `tests/`."""
    folder = solution.parent
    if is_listed(folder, workspace) or not is_plain(folder, workspace):
        return own_part(load_folder(folder, workspace), solution)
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
    if left := [each for other in others for each in _cases_apart(folder / other, workspace)]:
        warning = f"{shown(folder)}: not judged, as they are in another folder: {listed(left)}"
        problem = replace(problem, warnings=(*problem.warnings, warning))
    return own_part(replace(problem, id=name, title=name, notes=(), is_implied=True), solution)


def _cases_apart(folder: Path, workspace: Workspace) -> list[str]:
    """A folder with programs is another problem. Any other may be huge, so it is not walked."""
    with contextlib.suppress(OSError):
        if not is_tool_folder(folder) and not programs_among_cases(folder, workspace):
            inner = [each.name for each in entries(folder) if each.is_dir()]
            skipped = {name for name in inner if not _may_hold_cases(name)}
            return [f"{folder.name}/{name}" for name in cases_outside(folder, workspace, skipped)]
    return []


def _may_hold_cases(name: str) -> bool:
    return name.lower() in TEST_FOLDERS or is_mark(name) or bool(_CASE_FOLDER.fullmatch(name))


def own_part(problem: Problem, solution: Path) -> Problem:
    """Where `a.cpp` and `b.cpp` share a folder, `a1.in` is for one and `b1.in` for the other."""
    is_one_problem = problem.groups or problem.reference or not problem.is_writable
    if is_one_problem or solution.parent.resolve() != problem.folder.resolve():
        return problem
    stems = {path.stem.lower() for path in programs_among_cases(problem.folder, problem.workspace)}
    own = solution.stem.lower()
    owners = {
        case.name: max(_named_in(case.name, stems), key=len, default="")
        for case in problem.cases
        if not case.is_generated
    }
    foreign = [name for name, owner in owners.items() if owner not in ("", own)]
    own_cases = [case for case in problem.cases if owners.get(case.name) == own]
    if not own_cases and len({owners[name] for name in foreign}) > 1:
        warning = f"no case is named for {printable(solution.name)}, so it gets those of all others"
        naming = _naming_for(solution, problem, ())
        problem = replace(problem, warnings=(*problem.warnings, warning), naming=naming)
    if not foreign or not own_cases:
        return problem
    name = f"{problem.id}/{printable(solution.stem)}"
    note = f"left out {counted(len(foreign), 'case')} named for other programs: {listed(foreign)}"
    cases = tuple(case for case in problem.cases if case.name not in foreign)
    part = replace(problem, id=name, title=name, cases=cases, notes=(note,), is_implied=True)
    return replace(part, naming=_naming_for(solution, problem, own_cases))


def _naming_for(solution: Path, problem: Problem, own_cases: Sequence[Case]) -> CaseNaming:
    """A new case must be named for this solution too, which `p2` after `p1` would not be."""
    naming = naming_after(own_cases, problem.folder)
    if any(_named_in(naming.case, {solution.stem.lower()})):
        return naming
    top = (own_cases or problem.cases)[-1].name.partition("/")[0]
    is_kept = top.lower() in (*TEST_FOLDERS, *CASE_FOLDERS)
    stem = f"{top}/" * is_kept + solution.stem + "-{}"
    return CaseNaming(stem, f"{stem}.in", f"{stem}.out", digits=1)


def self_written_answers(problem: Problem, solutions: Sequence[Solution]) -> Iterator[str]:
    """A warning for each answer that a run by hand may have left, and that so proves nothing."""
    folders = {each.program.path.parent for each in solutions}
    answers = [
        case.answer for case in problem.cases if case.answer and case.answer.parent in folders
    ]
    for solution in solutions if answers else ():
        if not (path := solution.program.path).is_file():
            continue
        with path.open(errors="replace") as file:
            names = set(_QUOTED_NAME.findall(file.read(_MOST_SOURCE_BYTES).lower()))
        for answer in answers:
            # A name is often put together, as in `TASK ".out"`.
            parts = {answer.stem.lower(), answer.suffix.lower()}
            if answer.parent == path.parent and (answer.name.lower() in names or parts <= names):
                yield (
                    f"{shown(answer)} is taken as the answer, but {solution.name} names that file "
                    "and may have written it; put the right answer in test/, with its input"
                )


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
