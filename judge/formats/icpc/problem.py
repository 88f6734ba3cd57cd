"""An ICPC or Kattis package, in the legacy or the 2025-09 format."""

import re
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from judge.display import KIB, MIB, printable
from judge.errors import UsageError
from judge.files.text import read_text, shown
from judge.formats.icpc.data import DataReader, Folder
from judge.formats.icpc.keys import IcpcLimits, IcpcSpec, Multipliers, words
from judge.formats.icpc.programs import Programs
from judge.formats.icpc.scoring import Scheme, scoring_scheme
from judge.formats.icpc.submissions import Submissions
from judge.formats.package import Package
from judge.model.checking import Comparison, Referee
from judge.model.problem import (
    TOOL_LIMITS,
    Case,
    DerivedLimit,
    Limits,
    Problem,
    Program,
    Solution,
    Workspace,
)
from judge.model.verdict import Expectation
from judge.spec.document import Document
from judge.spec.scalars import Seconds

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09", "2025-09-draft")
_LEGACY_MULTIPLIER = 5.0


def load_icpc(folder: Path, workspace: Workspace) -> Problem:
    folder = folder.resolve()
    package, document = Package(folder, workspace), Document(folder / "problem.yaml")
    spec = document.read(IcpcSpec)
    limits = spec.limits or IcpcLimits()
    _refuse_unsupported(package, spec, limits, document)
    constants = _constants(spec)
    programs = Programs(package, constants)
    judges = _output_validators(spec, programs, document)
    data = DataReader(package, spec, constants, bool(judges)).read()
    if [each.name for each in data.folders] == ["sample"]:
        package.warn("data/secret has no tests, so only the samples are judged")
    scheme = scoring_scheme(package, spec, data)
    cases = tuple(_with_points(case, scheme) for case in data.all_cases())
    submissions = Submissions(
        package, programs, [case.name for case in cases], is_legacy=spec.is_legacy
    )
    solutions = tuple(_under_graders(each, data) for each in submissions.read())
    referees = tuple(Referee("icpc", judge, _scale(spec, scheme)) for judge in judges)
    is_interactive = "interactive" in spec.traits
    time_s = limits.time_limit or _time_limit_beside(folder)
    validators = tuple(programs.input_validators())
    return Problem(
        id=printable(folder.name),
        title=_title(spec) or printable(folder.name),
        folder=folder,
        workspace=workspace,
        limits=Limits(time_s or 1.0, int(limits.memory * MIB), int(limits.output * MIB)),
        cases=cases,
        solutions=solutions,
        points=scheme.points if scheme else 100.0,
        comparison=next((each.settings.comparison for each in cases), None) or Comparison(),
        checkers=() if is_interactive else referees,
        interactor=referees[0] if is_interactive else None,
        kind="interactive" if is_interactive else "batch",
        answers_may_be_hints=True,
        groups=scheme.groups if scheme else (),
        validators=validators,
        tool_limits=replace(
            TOOL_LIMITS,
            time_s=limits.validation_time,
            memory_bytes=int(limits.validation_memory * MIB),
        ),
        derived_limit=None if time_s else _derived_limit(spec, limits, submissions.time_setters),
        overlays=programs.overlays(),
        warnings=tuple(package.warnings),
    )


def _refuse_unsupported(
    package: Package, spec: IcpcSpec, limits: IcpcLimits, document: Document
) -> None:
    if spec.problem_format_version not in _VERSIONS:
        raise package.unsupported(document.name, f"the format '{spec.problem_format_version}'")
    known = {"pass-fail", "scoring", "interactive", "default", "custom", "score"}
    for trait in sorted(spec.traits - known):
        raise package.unsupported(document.name, f"the problem type '{trait}'")
    if any(each and each.objective == "min" for each in (spec.grading, spec.scoring)):
        raise package.unsupported(document.name, "the objective 'min'")
    if (package.folder / "static_validator").exists():
        package.warn("static_validator is not run: static validators are not supported")
    for key in (
        "time_limit",
        "time_resolution",
        "memory",
        "output",
        "validation_time",
        "validation_memory",
    ):
        if (value := getattr(limits, key)) is not None and not 0 < value <= 1e6:
            raise document.error(("limits", key), "must be above 0, and at most 10^6")


def _constants(spec: IcpcSpec) -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, stated in spec.constants.items():
        variants = stated if isinstance(stated, dict) else {"value": stated}
        flat |= {f"{name}.{variant}": text for variant, text in variants.items()}
        flat[name] = variants.get("value", "")
    return flat


def _output_validators(spec: IcpcSpec, programs: Programs, document: Document) -> list[Program]:
    is_stated = bool(spec.traits & {"custom", "interactive"})
    found = programs.output_validators() if is_stated or not spec.is_legacy else []
    if is_stated and not found:
        raise UsageError(f"{document.name}: it asks for an output validator, but there is none")
    return found


def _scale(spec: IcpcSpec, scheme: Scheme | None) -> Literal["points", "open", "none"]:
    if scheme and scheme.is_open:
        return "open"
    return "points" if scheme and not spec.is_legacy else "none"


def _with_points(case: Case, scheme: Scheme | None) -> Case:
    points = scheme.case_points.get(case.name) if scheme else None
    return replace(case, settings=replace(case.settings, points=points))


def _under_graders(solution: Solution, data: Folder) -> Solution:
    """Where the top grader accepts everything, `accepted` claims no more than that it builds."""
    is_lenient = "always_accept" in words(data.settings.grader_flags)
    if is_lenient and solution.program.path.parent.name == "accepted":
        return replace(solution, expectation=Expectation(()))
    return solution


def _title(spec: IcpcSpec) -> str:
    if isinstance(spec.name, str):
        return spec.name
    return spec.name.get("en") or next(iter(spec.name.values()), "")


def _time_limit_beside(folder: Path) -> float | None:
    """From the files that tools add to a package."""
    for name, pattern in (
        (".timelimit", r"\A\s*(\S+)"),
        ("domjudge-problem.ini", r"(?m)^[ \t]*timelimit[ \t]*=[ \t]*['\"]?([^'\"\s]+)"),
    ):
        if (folder / name).exists() and (
            match := re.search(pattern, read_text(folder / name, 64 * KIB))
        ):
            try:
                return float(Seconds.parse(match[1] + "s"))
            except ValueError as error:
                raise UsageError(f"{shown(folder / name)}: {error}") from None
    return None


def _derived_limit(spec: IcpcSpec, limits: IcpcLimits, solutions: list[str]) -> DerivedLimit:
    multiplier = (limits.time_multipliers or Multipliers()).ac_to_time_limit
    if not limits.time_multipliers and (spec.is_legacy or limits.time_multiplier):
        multiplier = limits.time_multiplier or _LEGACY_MULTIPLIER
    return DerivedLimit(tuple(solutions), multiplier, limits.time_resolution)
