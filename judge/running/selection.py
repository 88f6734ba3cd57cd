"""Which problems and solutions the words of a command name."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.display import counted, listed
from judge.errors import UsageError, did_you_mean
from judge.files.places import shown
from judge.files.roles import ZIPS
from judge.formats.in_place import load_beside, load_folder, without_cases
from judge.formats.library import Library, marks_of
from judge.formats.ownership import own_part, self_written_answers
from judge.formats.plain import NoCasesError
from judge.formats.solutions import solutions_among_cases
from judge.formats.table import is_plain
from judge.model.language import language_of
from judge.model.problem import Problem, Workspace
from judge.model.program import Program, Reach, Solution
from judge.spec.exclusions import Exclusions
from judge.spec.workspace import CONFIG_FILE, find_root, folders_by_id, is_listed, load_workspace


class Selection(NamedTuple):
    problem: Problem
    solutions: tuple[Solution, ...]

    def paths(self) -> list[Path]:
        return [self.problem.folder, *(solution.program.path for solution in self.solutions)]


def load_problem(word: str, root: Path | None = None) -> Problem:
    """The problem with this id in the workspace, or else at this path."""
    path = _located(word)
    if "/" not in word or not path.exists():
        workspace = load_workspace(root)
        # A slip in the key `problems` must not stop a problem that is named by its path.
        folders = folders_by_id(
            replace(workspace, problem_globs=()) if path.exists() else workspace
        )
        if word.rstrip("/") in folders:
            return load_folder(folders[word.rstrip("/")], workspace)
        if not path.exists() and workspace.archives and (found := Library(workspace).problem(word)):
            return found
        if not path.exists():
            hint = did_you_mean(word, folders) or ", and no workspace here; 'judge init' makes one"
            raise UsageError(f"no problem or path '{word}'{hint}")
    if root is None and path.parent.name == "problems":
        root = path.parent.parent
    return load_folder(path, load_workspace(root or find_root(path)))


def _located(word: str) -> Path:
    """The last part stays as it is: a submission that is a link must not become its target."""
    given = Path(os.path.abspath(word))
    return given.parent.resolve() / given.name


def load_problems(words: Sequence[str], root: Path | None = None) -> list[Problem]:
    """The named problems, or all of the workspace's. A contest's folder names those in it."""
    if words:
        named = (problem for word in words for problem in _problems_named(word, root))
        return list({problem.folder: problem for problem in named}.values())
    workspace = load_workspace(root)
    if folders := folders_by_id(workspace):
        return _load_all(list(folders.values()), workspace)
    raise UsageError(
        f"no problems in {workspace.root / 'problems'}; name a solution, list your folders under "
        "'problems' in judge.yaml, or let 'judge init' make a workspace"
    )


def _problems_named(word: str, root: Path | None) -> list[Problem]:
    path = _located(word)
    workspace = load_workspace(root or (find_root(path) if path.is_dir() else None))
    path = path if path.is_dir() else workspace.root / word
    is_own = "/" not in word and (workspace.root / "problems" / word).is_dir()
    if workspace.problem_globs and not is_own and not is_listed(path, workspace):
        inside = [folder for folder in folders_by_id(workspace).values() if path in folder.parents]
        if inside:
            return _load_all(inside, workspace)
    problem = load_problem(word, root)
    return [Exclusions(problem.workspace).from_solutions_of(problem)]


def problems_to_judge(words: Sequence[str], root: Path | None = None) -> list[Problem]:
    """As `load_problems`, and also the problems that a library's test files name."""
    if words:
        if marked := _by_their_marks(words, root):
            return marked
        found = (_with_test_files(problem, root) for problem in load_problems(words, root))
        return list({problem.folder: problem for problem in found}.values())
    workspace = load_workspace(root)
    if not workspace.solution_globs:
        return load_problems((), root)
    own = load_problems((), root) if folders_by_id(workspace) else []
    library, exclusions = Library(workspace), Exclusions(workspace)
    named = library.problems_of(path for path in library.files if not exclusions.cover(path))
    if not (problems := [*own, *(one for one in named if not exclusions.cover(one.folder))]):
        raise UsageError(f"nothing to judge: 'exclude' in {CONFIG_FILE} leaves out every file")
    if twice := [problem.id for problem in named if any(problem.id == other.id for other in own)]:
        raise UsageError(f"an archive and the workspace both have a problem called {listed(twice)}")
    return [problems[0].with_warnings(*exclusions.warnings()), *problems[1:]]


def _with_test_files(problem: Problem, root: Path | None) -> Problem:
    """An archive's problem that is named by its id has the test files that name it."""
    if not (problem.origin.is_archived and problem.workspace.solution_globs):
        return problem
    return next((other for other in problems_to_judge((), root) if other.id == problem.id), problem)


def _by_their_marks(words: Sequence[str], root: Path | None) -> list[Problem]:
    """If the words are a library's test files, or folders of them: the problems that they name."""
    paths = list(map(_located, words))
    if not paths or not paths[0].exists():
        return []
    workspace = load_workspace(root or find_root(paths[0]))
    if not (workspace.solution_globs or workspace.archives):
        return []
    library = Library(workspace)

    def has_tests(path: Path) -> bool:
        is_marked = path.is_file() and "PROBLEM" in marks_of(path, workspace).values
        return is_marked or any(file.is_relative_to(path) for file in library.files)

    if not has_tests(paths[0]):
        return []
    for word in (word for word, path in zip(words, paths, strict=True) if not has_tests(path)):
        raise UsageError(f"{word}: not one of the test files, as {words[0]} is")
    files, own = [path for path in paths if path.is_file()], []
    # A folder stands for whatever a whole run would judge in it.
    if folders := [path for path in paths if path.is_dir()]:
        for problem in problems_to_judge((), workspace.root):
            places = (solution.program.path for solution in problem.solutions)
            inside = [path for path in places if any(map(path.is_relative_to, folders))]
            if problem.origin.is_archived:
                files += inside
            elif inside:
                own.append(problem)
    if not (problems := [*own, *library.problems_of(dict.fromkeys(files))]):
        raise UsageError(f"nothing to judge: 'exclude' in {CONFIG_FILE} leaves out every file")
    return problems


def _are_all_problems(words: Sequence[str], root: Path | None) -> bool:
    """A folder with cases of its own is not meant as a solution to the first."""
    with contextlib.suppress(UsageError):
        for word in words[1:]:
            if not _located(word).is_dir():
                return False
            problems = load_problems([word], root)
            if not all(is_listed(problem.folder, problem.workspace) for problem in problems):
                return False
        return True
    return False


def _load_all(folders: Sequence[Path], workspace: Workspace) -> list[Problem]:
    """A glob also sweeps up folders with no cases. Those that hold a program get a warning."""
    problems, unjudged, exclusions = [], [], Exclusions(workspace)
    if not (folders := [folder for folder in folders if not exclusions.cover(folder)]):
        raise UsageError(f"nothing to judge: 'exclude' in {CONFIG_FILE} leaves out every problem")
    for folder in folders:
        try:
            problems.append(exclusions.from_solutions_of(load_folder(folder, workspace)))
        except NoCasesError:
            if not is_listed(folder, workspace):
                raise
            if not all(map(exclusions.cover, solutions_among_cases(folder, workspace))):
                unjudged.append(folder)
    if not problems:
        names = listed(shown(folder, workspace.root) for folder in folders)
        raise UsageError(f"no cases in any of the folders that 'problems' lists: {names}")
    if unjudged:
        count = counted(len(unjudged), "folder")
        names = listed(shown(folder, workspace.root) for folder in unjudged)
        warning = f"not judged, for want of cases: the programs in {count}: {names}"
        first = problems[0].with_origin(bare_neighbours=tuple(unjudged))
        problems[0] = replace(first, warnings=(warning, *first.warnings))
    return [problems[0].with_warnings(*exclusions.warnings()), *problems[1:]]


def select(words: Sequence[str], root: Path | None = None, language: str = "") -> list[Selection]:
    """What `judge run WORDS` judges. `language` is for these solutions, not the problem's own."""
    if marked := _by_their_marks(words, root):
        selections = [Selection(problem, problem.solutions) for problem in marked]
    elif words and _solutions_folder(words[0]):
        selections = _select_by_solutions(words, root, language)
    elif words and _is_source_file(words[0], root, language):
        selections = _select_by_places(words, root, language)
    elif _are_all_problems(words, root):
        selections = [
            Selection(problem, problem.solutions) for problem in problems_to_judge(words, root)
        ]
    else:
        problem = _with_test_files(load_problem(words[0], root), root)
        selections = [Selection(problem, find_solutions(problem, words[1:], language))]
    selections = as_judged(selections)
    return (
        [_in_language(selection, language) for selection in selections] if language else selections
    )


def as_judged(selections: Sequence[Selection]) -> list[Selection]:
    """Each solution with its own cases, and with a warning of any answer that it may have left."""
    return [_with_doubts(part) for selection in selections for part in _by_own_cases(selection)]


def _by_own_cases(selection: Selection) -> list[Selection]:
    """A listed folder may hold a problem for each of its programs."""
    problem, solutions = selection
    if (
        problem.origin.is_implied
        or not solutions
        or not is_listed(problem.folder, problem.workspace)
    ):
        return [selection]
    parts: dict[str, Selection] = {}
    for solution in solutions:
        part = problem if solution.unsupported else own_part(problem, solution.program.path)
        earlier, others = parts.get(part.id, (part, ()))
        parts[part.id] = Selection(part.with_warnings(*earlier.warnings), (*others, solution))
    return list(parts.values())


def _with_doubts(selection: Selection) -> Selection:
    problem, solutions = selection
    return Selection(problem.with_warnings(*self_written_answers(problem, solutions)), solutions)


def select_alone(word: str, root: Path | None = None, language: str = "") -> Selection:
    """One solution, for inputs that come from elsewhere. It has its problem, if it has one."""
    path = _located(word)
    if not path.exists():
        raise UsageError(f"{word}: no such file")
    workspace = load_workspace(root or find_root(path))
    if path.is_file() and (marked := _by_their_marks([word], root)):
        problem = marked[0]
        if not problem.cases:
            problem = without_cases(path.parent, problem.workspace)
    elif folder := _solutions_folder(word):
        problem = load_problem(str(folder.parent.parent / "problems" / folder.name), root)
    else:
        try:
            problem = load_beside(path, workspace)
        except UsageError:
            # What lies beside it need not make sense as cases, but a spec must.
            if not is_plain(path.parent, workspace):
                raise
            problem = without_cases(path.parent, workspace)
    selection = Selection(problem, find_solutions(problem, [word], language))
    return _in_language(selection, language) if language else selection


def select_one(words: Sequence[str], root: Path | None = None) -> Selection:
    """What `[PROBLEM] SOLUTION` names. The problem needs no cases."""
    is_alone = _is_source_file(words[0], root) or _solutions_folder(words[0]) is not None
    if len(words) != (1 if is_alone else 2):
        raise UsageError(
            "expected PROBLEM SOLUTION, or a source file alone, as in: "
            "judge stress main.cpp --against brute.py --generator gen.py"
        )
    if is_alone:
        return select_alone(words[0], root)
    try:
        problem = load_problem(words[0], root)
    except NoCasesError:
        if not (folder := _located(words[0])).is_dir():
            raise
        problem = without_cases(folder, load_workspace(root or find_root(folder)))
    return Selection(problem, find_solutions(problem, words[1:]))


def _is_source_file(word: str, root: Path | None, language: str = "") -> bool:
    """Whether a word that stands where a problem may is a solution instead."""
    if not (path := _located(word)).is_file() or path.suffix.lower() in ZIPS:
        return False
    workspace = load_workspace(root or find_root(path))
    is_an_id = "/" not in word and (workspace.root / "problems" / word).is_dir()
    return not is_an_id and bool(language or language_of(path.name, workspace.languages))


def _select_by_places(words: Sequence[str], root: Path | None, language: str) -> list[Selection]:
    by_problem: dict[tuple[Path, str], tuple[Problem, list[str]]] = {}
    for word in words:
        if not (path := _located(word)).is_file():
            cause = "a problem comes first" if path.exists() else "no such file"
            raise UsageError(f"{word}: {cause}; use: judge run [PROBLEM] SOLUTION...")
        problem = load_beside(path, load_workspace(root or find_root(path)))
        by_problem.setdefault((problem.folder, problem.id), (problem, []))[1].append(word)
    ids = [problem.id for problem, _ in by_problem.values()]
    if len(set(ids)) < len(ids):
        raise UsageError(f"two of these problems have the same id: {listed(ids)}; judge them apart")
    return [
        Selection(problem, find_solutions(problem, named, language))
        for problem, named in by_problem.values()
    ]


def _in_language(selection: Selection, name: str) -> Selection:
    languages = selection.problem.workspace.languages
    if name not in languages:
        raise UsageError(f"unknown language '{name}'{did_you_mean(name, languages)}")
    solutions = tuple(
        replace(
            solution,
            program=replace(solution.program, language=languages[name]),
            unsupported="" if selection.problem.cases else solution.unsupported,
        )
        for solution in selection.solutions
    )
    return Selection(selection.problem, solutions)


def _solutions_folder(word: str) -> Path | None:
    """The `solutions/<id>` folder that this path is, or lies in."""
    path = Path(os.path.abspath(word))
    if not os.path.lexists(path):
        return None
    for folder in (path, *path.parents):
        problems = folder.parent.parent / "problems"
        if folder.parent.name == "solutions" and (problems / folder.name).is_dir():
            return folder
    return None


def _select_by_solutions(words: Sequence[str], root: Path | None, language: str) -> list[Selection]:
    by_folder: dict[Path, list[str]] = {}
    for word in words:
        folder = _solutions_folder(word)
        if folder is None:
            raise UsageError(f"{word}: not under solutions/<id>/; use: judge run PROBLEM SOLUTION")
        by_folder.setdefault(folder, []).append(word)
    selections = []
    for folder, named in by_folder.items():
        problem = load_problem(str(folder.parent.parent / "problems" / folder.name), root)
        whole = any(Path(os.path.abspath(word)) == folder for word in named)
        solutions = problem.solutions if whole else find_solutions(problem, named, language)
        selections.append(Selection(problem, solutions))
    return selections


def find_solutions(
    problem: Problem, words: Sequence[str], language: str = ""
) -> tuple[Solution, ...]:
    """Each word is a path, or the name of one of the problem's own solutions."""
    by_path = {solution.program.path: solution for solution in problem.solutions}
    by_name = {
        "/".join(solution.program.path.parts[-depth:]): solution
        for depth in (3, 2, 1)
        for solution in reversed(problem.solutions)
    }
    found = {}
    for word in words:
        path = _located(word)
        if os.path.lexists(path):
            outsider = Solution(shown(path, problem.workspace.root), Program(path))
            solution = by_path.get(path) or outsider
        elif word in by_name:
            solution = by_name[word]
        else:
            hint = did_you_mean(
                os.path.basename(word), (name for name in by_name if "/" not in name)
            )
            raise UsageError(f"{word}: no such file, nor a solution of {problem.id}{hint}")
        found[solution.name] = solution
    if len(words) == 1 and not language:
        is_the_jurys = solution.unsupported and solution.program.path.is_relative_to(problem.folder)
        if not is_the_jurys:
            _require_known_language(solution.program, problem.workspace)
    # None of those that were brought may include another.
    reach = Reach(
        rivals=frozenset(solution.program.path for solution in found.values()) - by_path.keys()
    )
    return tuple(
        replace(solution, program=replace(solution.program, reach=reach))
        for solution in found.values()
    )


def _require_known_language(program: Program, workspace: Workspace) -> None:
    """Alone, such a file is a slip of the user's. In a batch it only gets a row of its own."""
    path, languages = program.path, workspace.languages
    if (
        path.is_file()
        and path.suffix.lower() not in ("", ".zip")
        and not language_of(path.name, languages)
    ):
        known = " ".join(language.extensions[0] for language in languages.values())
        raise UsageError(
            f"{shown(path)}: no language has the extension {path.suffix}; "
            f"the known ones are {known}, and 'languages' in judge.yaml adds more"
        )
