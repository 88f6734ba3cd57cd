"""`generated.lock`: the digests that pin generated cases, which stay out of git."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from judge.display import MIB, listed
from judge.errors import UsageError
from judge.files.atomic import write_file
from judge.files.text import read_text, shown
from judge.model.input_block import GENERATOR_VERSION, BlockOutput
from judge.model.job import ReadyCase
from judge.model.problem import Problem

LOCK_FORMAT = 1
# About how many cases are made again to see why a lock differs.
_SUSPECTS = 4


class _Pin(msgspec.Struct):
    input: str
    answer: str


class _Lock(msgspec.Struct, kw_only=True):
    format: int
    generator_version: int = GENERATOR_VERSION
    cases: dict[str, _Pin]


def write_lock(problem: Problem, cases: Iterable[ReadyCase]) -> None:
    pins = _pins(problem, cases)
    if problem.lock_file and (pins or problem.lock_file.exists()):
        encoded = msgspec.json.encode(_Lock(format=LOCK_FORMAT, cases=pins))
        write_file(problem.lock_file, msgspec.json.format(encoded) + b"\n")


def lock_mismatch(problem: Problem, cases: Iterable[ReadyCase]) -> str:
    """How these cases depart from the lock, in words; empty if they do not."""
    path, pins = problem.lock_file, _pins(problem, cases)
    advice = f"run 'judge generate {problem.id}' and commit the lock"
    if path is None or not path.exists():
        return f"{shown(path)} is missing; {advice}" if path and pins else ""
    lock = _read(path, advice)
    differing = [name for name, pin in pins.items() if lock.cases.get(name) != pin]
    differing += sorted(_dropped(problem, lock))
    if not differing:
        return ""
    built_in = {case.name for case in problem.cases if isinstance(case.input, BlockOutput)}
    if lock.generator_version != GENERATOR_VERSION and built_in & set(differing):
        versions = f"version {lock.generator_version}, and this release has {GENERATOR_VERSION}"
        return f"{shown(path)} was made by the built-in generator's {versions}; {advice}"
    if _pins_an_unsound_case(problem, lock, pins):
        cause = "the judge has changed: its generator made some of these cases tiny or invalid"
        return f"{shown(path)} does not match {listed(differing, 4)}, because {cause}; {advice}"
    return f"{shown(path)} does not match {listed(differing, 4)}; if that is intended, {advice}"


def _dropped(problem: Problem, lock: _Lock) -> set[str]:
    """The lock's cases that the problem lacks, but for repeats within a series such as `edges`."""
    names = {case.name for case in problem.cases}
    series = {
        (case.name.rpartition("-")[0], lock.cases[case.name].input)
        for case in problem.cases
        if isinstance(case.input, BlockOutput)
        and case.input.is_automatic
        and case.name in lock.cases
    }
    gone = lock.cases.keys() - names
    return {x for x in gone if (x.rpartition("-")[0], lock.cases[x].input) not in series}


def _pins_an_unsound_case(problem: Problem, lock: _Lock, pins: dict[str, _Pin]) -> bool:
    """Whether the lock holds what the generator's first attempt gives, and that is now replaced."""
    from judge.inputs.generate.outputs import unconstructed_output

    # Cases that collapsed are often equal to one that is still there, so their number matters.
    replaced = Counter(x.input for x in lock.cases.values()) - Counter(
        x.input for x in pins.values()
    )
    changed = (
        x for x in problem.cases if x.name in pins and lock.cases.get(x.name) != pins[x.name]
    )
    origins = [case.input for case in changed if isinstance(case.input, BlockOutput)]
    spread = origins[:: -max(1, len(origins) // _SUSPECTS)] if replaced else []
    texts = map(unconstructed_output, spread)
    return any(text and hashlib.sha256(text).hexdigest() in replaced for text in texts)


def _pins(problem: Problem, cases: Iterable[ReadyCase]) -> dict[str, _Pin]:
    generated = {case.name for case in problem.cases if case.is_generated}
    return {
        case.name: _Pin(case.input.digest, case.answer.digest)
        for case in cases
        if case.name in generated
    }


def _read(path: Path, advice: str) -> _Lock:
    try:
        lock = msgspec.json.decode(read_text(path, 64 * MIB), type=_Lock)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{shown(path)}: not a valid lock ({error}); {advice}") from None
    if lock.format > LOCK_FORMAT:
        raise UsageError(f"{shown(path)}: format {lock.format} needs a newer release of the judge")
    return lock
