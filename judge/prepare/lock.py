"""Pin a problem's generated cases in its lock, and say how they depart from it."""

import hashlib
from collections import Counter
from collections.abc import Iterable

import msgspec

from judge.display import listed
from judge.files.atomic import write_file
from judge.files.places import shown
from judge.model.input_block import NEWEST_GENERATOR, BlockOutput
from judge.model.job import ReadyCase
from judge.model.problem import Problem
from judge.spec.lock import LOCK_FORMAT, Lock, Pin, generator_version, read_lock

# About how many cases are made again to see why a lock differs.
_SUSPECTS = 4


def write_lock(problem: Problem, cases: Iterable[ReadyCase]) -> None:
    pins = _pins(problem, cases)
    if problem.authoring.lock_file and (pins or problem.authoring.lock_file.exists()):
        version = generator_version(problem.authoring.lock_file)
        if problem.workspace.upgrades_generator:
            version = NEWEST_GENERATOR
        encoded = msgspec.json.encode(
            Lock(format=LOCK_FORMAT, generator_version=version, cases=pins)
        )
        write_file(problem.authoring.lock_file, msgspec.json.format(encoded) + b"\n")


def lock_mismatch(problem: Problem, cases: Iterable[ReadyCase]) -> str:
    """How these cases depart from the lock, in words; empty if they do not."""
    path, pins = problem.authoring.lock_file, _pins(problem, cases)
    advice = f"run 'judge generate {problem.id}' and commit the lock"
    if path is None or not path.exists():
        return f"{shown(path)} is missing; {advice}" if path and pins else ""
    lock = read_lock(path, advice)
    differing = [name for name, pin in pins.items() if lock.cases.get(name) != pin]
    differing += sorted(_dropped(problem, lock))
    if not differing:
        return ""
    built_in = {case.name for case in problem.cases if isinstance(case.input, BlockOutput)}
    if lock.generator_version != generator_version(path) and built_in & set(differing):
        versions = f"version {lock.generator_version}, and this release has {NEWEST_GENERATOR}"
        return f"{shown(path)} was made by the built-in generator's {versions}; {advice}"
    mismatch = f"{shown(path)} does not match {listed(differing, 4)}"
    if _pins_an_unsound_case(problem, lock, pins):
        cause = "the judge has changed: its generator made some of these cases tiny"
        return f"{mismatch}, because {cause}; {advice}"
    cause = "the spec has changed, or a program that it names"
    return f"{mismatch}: {cause}; if that is intended, {advice}"


def _dropped(problem: Problem, lock: Lock) -> set[str]:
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
    return {
        name for name in gone if (name.rpartition("-")[0], lock.cases[name].input) not in series
    }


def _pins_an_unsound_case(problem: Problem, lock: Lock, pins: dict[str, Pin]) -> bool:
    """Whether the lock holds an input that this release never makes, whatever the spec says."""
    from judge.inputs.generate.outputs import superseded_output

    # Cases that collapsed are often equal to one that is still there, so their number matters.
    replaced = Counter(pin.input for pin in lock.cases.values()) - Counter(
        pin.input for pin in pins.values()
    )
    changed = (
        case
        for case in problem.cases
        if case.name in pins and lock.cases.get(case.name) != pins[case.name]
    )
    origins = [case.input for case in changed if isinstance(case.input, BlockOutput)]
    if not replaced:
        return False
    # Making them all again would be slow, so a few are tried, from the largest, which come last.
    step = max(1, len(origins) // _SUSPECTS)
    texts = map(superseded_output, origins[::-step])
    return any(text and hashlib.sha256(text).hexdigest() in replaced for text in texts)


def _pins(problem: Problem, cases: Iterable[ReadyCase]) -> dict[str, Pin]:
    generated = {case.name for case in problem.cases if case.is_generated}
    return {
        case.name: Pin(case.input.digest, case.answer.digest)
        for case in cases
        if case.name in generated
    }
