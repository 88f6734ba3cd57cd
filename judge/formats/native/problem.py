"""A problem in the judge's own layout."""

import math
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from graphlib import CycleError
from pathlib import Path

from msgspec.structs import replace

from judge.display import listed
from judge.errors import did_you_mean
from judge.files.names import DOCUMENTS, children, is_litter, is_tool_folder, saved_as
from judge.files.text import shown
from judge.formats.native.generated import generated_cases, input_block, narrowed_block, own_program
from judge.formats.native.harness import load_harness
from judge.formats.pairs import cases_outside, paired_folder
from judge.model.checking import Comparison, Protocol, Referee, Scale, Tolerance
from judge.model.input_block import InputBlock
from judge.model.problem import (
    MAX_PASSES,
    TOOL_LIMITS,
    Case,
    Group,
    IoFiles,
    Problem,
    Program,
    Solution,
    Validator,
    Workspace,
    language_of,
    matches_any,
    with_indirect_requirements,
)
from judge.model.verdict import Expectation, Verdict
from judge.spec.document import Document, Keys
from judge.spec.keys import CheckerSpec, ExpectationSpec, FilesSpec, GroupSpec, ProblemSpec
from judge.spec.scalars import FileNames
from judge.spec.workspace import (
    CASE_FOLDERS,
    SPEC_FILE,
    TEST_FOLDERS,
    is_listed,
    limits_over,
    problem_id,
    spec_document,
)

_DEFAULT_TOLERANCE = 1e-6
_NOT_PROGRAMS = (*DOCUMENTS, ".txt", ".json", ".csv", ".in", ".out", ".ans")
# Any other `.txt` among the solutions may be one, saved under the wrong name.
_NOTES = re.compile(r"(?i)readme|licen[cs]e|notes?\b|todo|requirements|cmakelists|(in|out)put")
_DEFAULT_POINTS = 100.0


def load_native(folder: Path, workspace: Workspace) -> Problem:
    document = spec_document(folder / SPEC_FILE)
    if isinstance(document.root.value, dict) and "problem_format_version" in document.root.value:
        cause = "an ICPC package with no data/sample or data/secret; add or generate its tests"
        raise document.error((), cause)
    spec = document.read(ProblemSpec)
    solutions_folder = workspace.root / "solutions" / problem_id(folder, workspace)
    if is_listed(folder, workspace) and not solutions_folder.is_dir():
        solutions_folder = folder
    warnings: list[str] = []
    block = input_block(spec.input, document) if spec.input else None
    cases = (
        *_written_cases(folder, workspace, warnings),
        *(generated_cases(spec, block, folder, document) if spec.generate else ()),
    )
    if spec.scoring and spec.groups:
        raise document.error(("scoring",), "with groups, set 'scoring' in each group")
    groups = load_groups(spec, block, [case.name for case in cases], document)
    passes = _passes(spec, document)
    validator = spec.validator and own_program(spec.validator, folder, document, ("validator",))
    seeded = (entry.run for entry in spec.generate if entry.run and "{seed}" in entry.run)
    return Problem(
        id=folder.name,
        title=spec.title or folder.name,
        folder=folder,
        workspace=workspace,
        limits=limits_over(workspace.limits, spec),
        cases=cases,
        solutions=load_solutions(solutions_folder, spec, document, workspace, warnings),
        reference=_reference(spec, solutions_folder, document),
        points=total_points(spec, document),
        files=_files(spec.files or FilesSpec(), document),
        comparison=comparison(spec, document),
        checkers=checkers(spec, folder, document),
        interactor=interactor(spec, folder, document),
        kind="multi-pass" if passes > 1 else "interactive" if spec.interactor else "batch",
        passes=passes,
        scoring=spec.scoring,
        groups=groups,
        input_block=block,
        validators=(Validator(validator),) if validator else (),
        generators=tuple(own_program(each, folder, document, ()) for each in seeded),
        tool_limits=limits_over(TOOL_LIMITS, spec.tool_limits),
        generated_folder=folder / "generated",
        lock_file=folder / "generated.lock",
        is_writable=True,
        harness=load_harness(spec, folder, document, workspace),
        match=tuple(_as_list(spec.match)),
        warnings=tuple(warnings),
    )


def _written_cases(folder: Path, workspace: Workspace, warnings: list[str]) -> Iterator[Case]:
    own = ("samples", "cases")
    # A spec may be added to a folder that another tool filled.
    is_foreign = folder.parent.name != "problems" and not saved_as(folder / "samples").exists()
    others = TEST_FOLDERS if is_foreign or is_listed(folder, workspace) else ()
    for name in (*own, *others):
        paired = paired_folder(saved_as(folder / name), workspace, f"{name}/")
        warnings += paired.warnings
        yield from paired.cases
    read = [saved_as(folder / name).name for name in (*CASE_FOLDERS, *others)]
    if outside := cases_outside(folder, workspace, read):
        cause = "not judged, as they are not in samples/ or cases/"
        if others:
            cause = f"not judged; beside a {SPEC_FILE}, move these into test/, samples/ or cases/"
        warnings.append(f"{shown(folder)}: {cause}: {listed(outside)}")


def _reference(spec: ProblemSpec, solutions_folder: Path, document: Document) -> Program | None:
    if not spec.reference:
        return None
    path = solutions_folder / spec.reference
    if not path.exists():
        hint = did_you_mean(spec.reference, (each.name for each in children(solutions_folder)))
        cause = f"no '{spec.reference}' in solutions/{solutions_folder.name}/{hint}"
        raise document.error(("reference",), cause)
    return Program(path.resolve())


def _files(files: str | FilesSpec, document: Document) -> IoFiles:
    if isinstance(files, str):
        try:
            return FileNames.parse(files).files()
        except ValueError as error:
            raise document.error(("files",), str(error)) from None
    if files.input and files.input == files.output:
        raise document.error(("files",), "the input and the output need different names")
    return IoFiles(str(files.input or ""), str(files.output or ""))


def comparison(spec: ProblemSpec, document: Document) -> Comparison:
    stated = _comparison(_checker(spec), document)
    if spec.function and stated.kind in ("lines", "exact"):
        cause = f"a function's result is compared as a JSON value, so it cannot be '{stated.kind}'"
        raise document.error(("checker",), cause)
    return replace(stated, unit="json") if spec.function else stated


def _comparison(checker: CheckerSpec, document: Document) -> Comparison:
    kind = checker.type or ("tokens" if checker.tolerance is None else "float")
    if kind == "float":
        tolerance = _DEFAULT_TOLERANCE if checker.tolerance is None else float(checker.tolerance)
        return Comparison("tokens", checker.ignore_case, Tolerance(tolerance, tolerance, "decimal"))
    if checker.tolerance is not None:
        raise document.error(("checker", "tolerance"), "a tolerance needs 'type: float'")
    if kind == "testlib" or kind == "icpc":
        if checker.ignore_case:
            raise document.error(("checker", "ignore_case"), "only built-in checkers take this")
        return Comparison()
    return Comparison(kind, checker.ignore_case)


def checkers(spec: ProblemSpec, folder: Path, document: Document) -> tuple[Referee[Program], ...]:
    checker = _checker(spec)
    if checker.type == "testlib" or checker.type == "icpc":
        if checker.run is None:
            raise document.error(("checker",), "the key 'run' is required")
        program = own_program(checker.run, folder, document, ("checker", "run"))
        return (_referee(checker.type, program, checker.score),)
    if checker.score:
        raise document.error(("checker", "score"), "only a checker program gives partial scores")
    if checker.run:
        raise document.error(("checker", "run"), "a program needs 'type: testlib' or 'type: icpc'")
    return ()


def interactor(spec: ProblemSpec, folder: Path, document: Document) -> Referee[Program] | None:
    if spec.interactor is None:
        return None
    if spec.files:
        raise document.error(("files",), "an interactive problem uses stdin and stdout alone")
    checker = _checker(spec)
    if checker != CheckerSpec("tokens") and not (checker.run and spec.interactor.type == "testlib"):
        cause = "the interactor decides; only a testlib one can hand its log to a checker program"
        raise document.error(("checker",), cause)
    program = own_program(spec.interactor.run, folder, document, ("interactor", "run"))
    return _referee(spec.interactor.type, program, spec.interactor.score)


def _passes(spec: ProblemSpec, document: Document) -> int:
    for key, referee in (("checker", _checker(spec)), ("interactor", spec.interactor)):
        if referee is None or referee.passes is None:
            continue
        if referee.type != "icpc" or (key == "checker" and spec.interactor):
            cause = "only a program of 'type: icpc' that decides alone can ask for another pass"
            raise document.error((key, "passes"), cause)
        if not 1 <= referee.passes <= MAX_PASSES:
            raise document.error((key, "passes"), f"must be between 1 and {MAX_PASSES}")
        return referee.passes
    return 1


def _checker(spec: ProblemSpec) -> CheckerSpec:
    return CheckerSpec(spec.checker) if isinstance(spec.checker, str) else spec.checker


def _referee(protocol: Protocol, program: Program, scale: Scale | None) -> Referee[Program]:
    return Referee(protocol, program, scale or ("share" if protocol == "testlib" else "points"))


def load_solutions(
    folder: Path, spec: ProblemSpec, document: Document, workspace: Workspace, warnings: list[str]
) -> tuple[Solution, ...]:
    paths = programs_in(folder, workspace)
    names = [path.name for path in paths]
    for pattern in spec.solutions:
        if pattern.rstrip("/") not in names and not set(pattern) & set("*?["):
            cause = f"no such solution{did_you_mean(pattern, names)}"
            warnings.append(document.remark(("solutions", pattern), cause))
    return tuple(
        Solution(shown(path, workspace.root), Program(path), _expectation(path.name, spec), why_not)
        for path, why_not in paths.items()
    )


def programs_in(folder: Path, workspace: Workspace) -> dict[Path, str]:
    """The entries that may be programs, each with why it cannot be judged, if it cannot."""
    languages = workspace.languages
    headers = {suffix for language in languages.values() for suffix in language.headers}
    found = {}
    for path in children(folder):
        is_folder = path.is_dir() and not path.is_symlink()
        if is_tool_folder(path) or path in workspace.libraries:
            continue
        files = [each for each in path.rglob("*") if each.is_file()] if is_folder else [path]
        suffixes = {each.suffix.lower() for each in files if not is_litter(each.name)}
        is_wrapped = not is_folder and (suffixes == {".zip"} or _is_script(path))
        if is_wrapped or any(language_of(each.name, languages) for each in files):
            found[path] = ""
        elif unknown := sorted(suffixes - {"", *_NOT_PROGRAMS, *headers}):
            found[path] = f"not judged: no language has the extension {unknown[0]}"
        elif not is_folder and suffixes == {".txt"} and not _NOTES.match(path.name):
            found[path] = "not judged: no language has the extension .txt"
    return found


def _is_script(path: Path) -> bool:
    if path.suffix or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def _expectation(name: str, spec: ProblemSpec) -> Expectation:
    """A solution's own name wins over a glob, and an earlier glob over a later one."""
    exact = (pattern for pattern in spec.solutions if pattern.rstrip("/") == name)
    globs = (pattern for pattern in spec.solutions if fnmatchcase(name, pattern))
    pattern = next(exact, None) or next(globs, None)
    if pattern is None:
        return Expectation()
    stated = spec.solutions[pattern]
    if not isinstance(stated, ExpectationSpec):
        stated = ExpectationSpec(verdict=stated)
    verdicts = [stated.verdict] if isinstance(stated.verdict, str) else stated.verdict or []
    if stated.score is None:
        return Expectation(tuple(map(Verdict, verdicts or ["AC"])))
    return Expectation(tuple(map(Verdict, verdicts)), (float(stated.score), float(stated.score)))


def total_points(spec: ProblemSpec, document: Document) -> float:
    if not spec.groups:
        return _DEFAULT_POINTS if spec.points is None else float(spec.points)
    total = math.fsum(group.points for group in spec.groups)
    if spec.points is not None and not math.isclose(spec.points, total):
        raise document.error(("points",), f"the groups add up to {total:g}; make the two agree")
    return total


def load_groups(
    spec: ProblemSpec, block: InputBlock | None, case_names: Sequence[str], document: Document
) -> tuple[Group, ...]:
    names = [str(group.name) for group in spec.groups]
    groups = []
    for index, stated in enumerate(spec.groups):
        keys = ("groups", index)
        if not names[index] or names[index] in names[:index]:
            raise document.error((*keys, "name"), f"'{stated.name}' is used twice; rename one")
        groups.append(_group(stated, block, case_names, document, keys))
        for required in groups[-1].requires:
            if required not in names:
                cause = f"no group '{required}'{did_you_mean(required, names)}"
                raise document.error((*keys, "requires"), cause)
    try:
        return with_indirect_requirements(groups)
    except CycleError as error:
        cycle = error.args[1]
        keys = ("groups", names.index(cycle[0]))
        raise document.error(keys, f"a cycle of requirements: {' -> '.join(cycle)}") from None


def _group(
    stated: GroupSpec,
    block: InputBlock | None,
    case_names: Sequence[str],
    document: Document,
    keys: Keys,
) -> Group:
    if stated.cases is None and not stated.vars:
        raise document.error(keys, "needs 'cases' or 'vars' to say which cases belong")
    if stated.vars and block is None:
        raise document.error((*keys, "vars"), "needs an 'input' block to narrow")
    globs = ["*"] if stated.cases is None else _as_list(stated.cases)
    for glob in globs or [""]:
        if case_names and not any(matches_any(name, [glob]) for name in case_names):
            cause = (
                f"'{stated.name}' would be empty: " * (len(globs) < 2) + f"no case matches '{glob}'"
            )
            raise document.error((*keys, "cases"), cause + did_you_mean(glob, case_names))
    return Group(
        name=str(stated.name),
        points=float(stated.points),
        cases=tuple(name for name in case_names if matches_any(name, globs)),
        scoring=stated.scoring,
        requires=tuple(_as_list(stated.requires)),
        bounds=narrowed_block(block, stated.vars, document, keys)
        if block and stated.vars
        else None,
    )


def _as_list(value: int | str | Sequence[int | str]) -> list[str]:
    return [str(value)] if isinstance(value, int | str) else list(map(str, value))
