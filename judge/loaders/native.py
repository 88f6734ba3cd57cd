"""A problem in the judge's own layout."""

from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children
from judge.loaders.blocks import input_block
from judge.loaders.document import Document
from judge.loaders.groups import load_groups, total_points
from judge.loaders.pairs import paired_cases
from judge.loaders.recipes import generated_cases, own_program, seeded_generators
from judge.loaders.referees import checkers, comparison, interactor
from judge.loaders.solutions import load_solutions
from judge.loaders.spec import FilesSpec, LimitsSpec, ProblemSpec
from judge.loaders.workspace import SPEC_FILE, spec_document
from judge.model.limits import TOOL_LIMITS
from judge.model.problem import IoFiles, Problem, Program, Validator, Workspace


def load_native(folder: Path, workspace: Workspace) -> Problem:
    document = spec_document(folder / SPEC_FILE)
    spec = document.read(ProblemSpec)
    solutions_folder = workspace.root / "solutions" / folder.name
    warnings: list[str] = []
    block = input_block(spec, document)
    cases = (
        *paired_cases(folder / "samples", "samples/"),
        *paired_cases(folder / "cases", "cases/"),
        *generated_cases(spec, block, folder, document),
    )
    groups = load_groups(spec, block, [case.name for case in cases], document)
    validator = spec.validator and own_program(spec.validator, folder, document, ("validator",))
    return Problem(
        id=folder.name,
        title=spec.title or folder.name,
        folder=folder,
        workspace=workspace,
        limits=spec.over(workspace.limits),
        cases=cases,
        solutions=load_solutions(solutions_folder, spec, document, workspace, warnings),
        reference=_reference(spec, solutions_folder, document),
        points=total_points(spec, document),
        files=_files(spec.files or FilesSpec(), document),
        comparison=comparison(spec, document),
        checkers=checkers(spec, folder, document),
        interactor=interactor(spec, folder, document),
        kind="interactive" if spec.interactor else "batch",
        groups=groups,
        input_block=block,
        validators=(Validator(validator),) if validator else (),
        generators=seeded_generators(spec, folder, document),
        tool_limits=(spec.tool_limits or LimitsSpec()).over(TOOL_LIMITS),
        generated_folder=folder / "generated",
        lock_file=folder / "generated.lock",
        is_writable=True,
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
