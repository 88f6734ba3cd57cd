"""A problem in the judge's own layout."""

from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children
from judge.loaders.document import Document
from judge.loaders.pairs import paired_cases
from judge.loaders.recipes import generated_cases
from judge.loaders.solutions import load_solutions
from judge.loaders.spec import CheckerSpec, FilesSpec, LimitsSpec, ProblemSpec
from judge.loaders.workspace import spec_document
from judge.model.checking import Comparison
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import IoFiles, Problem, Program, Workspace

SPEC_FILE = "problem.yaml"
_DEFAULT_TOLERANCE = 1e-6


def load_native(folder: Path, workspace: Workspace) -> Problem:
    document = spec_document(folder / SPEC_FILE)
    spec = document.read(ProblemSpec)
    solutions_folder = workspace.root / "solutions" / folder.name
    warnings: list[str] = []
    cases = (
        *paired_cases(folder / "samples", "samples/"),
        *paired_cases(folder / "cases", "cases/"),
        *generated_cases(spec, folder, document),
    )
    return Problem(
        id=folder.name,
        title=spec.title or folder.name,
        folder=folder,
        workspace=workspace,
        limits=spec.over(workspace.limits),
        cases=cases,
        solutions=load_solutions(solutions_folder, spec, document, workspace, warnings),
        reference=_reference(spec, solutions_folder, document),
        points=100.0 if spec.points is None else float(spec.points),
        files=_files(spec.files or FilesSpec(), document),
        comparison=_comparison(spec, document),
        tool_limits=(spec.tool_limits or LimitsSpec()).over(TOOL_LIMITS),
        generated_folder=folder / "generated",
        lock_file=folder / "generated.lock",
        warnings=tuple(warnings),
    )


def _reference(spec: ProblemSpec, solutions_folder: Path, document: Document) -> Program | None:
    if not spec.reference:
        return None
    path = solutions_folder / spec.reference
    if not path.exists():
        hint = did_you_mean(spec.reference, (each.name for each in children(solutions_folder)))
        cause = f"no '{spec.reference}' in solutions/{solutions_folder.name}/{hint}"
        raise document.error(("reference",), cause)
    return Program(path.resolve())


def _files(files: FilesSpec, document: Document) -> IoFiles:
    if files.input and files.input == files.output:
        raise document.error(("files",), "the input and the output need different names")
    return IoFiles(str(files.input or ""), str(files.output or ""))


def _comparison(spec: ProblemSpec, document: Document) -> Comparison:
    checker = CheckerSpec(spec.checker) if isinstance(spec.checker, str) else spec.checker
    kind = checker.type or ("tokens" if checker.tolerance is None else "float")
    if kind == "float":
        tolerance = _DEFAULT_TOLERANCE if checker.tolerance is None else float(checker.tolerance)
        return Comparison(kind, checker.ignore_case, tolerance)
    if checker.tolerance is not None:
        raise document.error(("checker", "tolerance"), "a tolerance needs 'type: float'")
    return Comparison(kind, checker.ignore_case)
