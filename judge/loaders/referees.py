"""The `checker:` and `interactor:` keys."""

from pathlib import Path

from judge.loaders.document import Document
from judge.loaders.recipes import own_program
from judge.loaders.spec import CheckerSpec, ProblemSpec
from judge.model.checking import Comparison, Protocol, Referee, Tolerance
from judge.model.problem import Program

_DEFAULT_TOLERANCE = 1e-6


def comparison(spec: ProblemSpec, document: Document) -> Comparison:
    checker = _checker(spec)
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
        return (_referee(checker.type, program),)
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
    return _referee(spec.interactor.type, program)


def _checker(spec: ProblemSpec) -> CheckerSpec:
    return CheckerSpec(spec.checker) if isinstance(spec.checker, str) else spec.checker


def _referee(protocol: Protocol, program: Program) -> Referee[Program]:
    return Referee(protocol, program, "share" if protocol == "testlib" else "points")
