"""The keys that name a problem's own programs, and those that say how an output is checked."""

from pathlib import Path

from msgspec.structs import replace

from judge.errors import did_you_mean
from judge.files.names import children
from judge.model.checking import DEFAULT_TOLERANCE, Comparison, Protocol, Referee, Scale, within
from judge.model.problem import MAX_PASSES
from judge.model.program import Program
from judge.spec.document import Document, Keys
from judge.spec.keys import CheckerSpec, ProblemSpec
from judge.spec.scalars import CommandLine


def own_program(command: CommandLine, folder: Path, document: Document, keys: Keys) -> Program:
    """A command whose first word is a source file or folder, relative to the problem's folder."""
    name, *arguments = command.words()
    if (folder / command).exists():
        name, arguments = command, []
    if not (folder / name).exists():
        hint = did_you_mean(name, (path.name for path in children(folder)))
        raise document.error(keys, f"'{name}' is not a file in the problem's folder{hint}")
    return Program((folder / name).resolve(), tuple(arguments))


def comparison(spec: ProblemSpec, document: Document) -> Comparison:
    stated = _comparison(_checker(spec), document)
    if spec.function and stated.kind in ("lines", "exact"):
        cause = f"a function's result is compared as a JSON value, so it cannot be '{stated.kind}'"
        raise document.error(("checker",), cause)
    return replace(stated, unit="json") if spec.function else stated


def _comparison(checker: CheckerSpec, document: Document) -> Comparison:
    kind = checker.type or ("tokens" if checker.tolerance is None else "float")
    if kind == "float":
        tolerance = DEFAULT_TOLERANCE if checker.tolerance is None else float(checker.tolerance)
        return within(tolerance, ignore_case=checker.ignore_case)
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


def pass_count(spec: ProblemSpec, document: Document) -> int:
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
