"""Expand `generate:` into cases."""

import hashlib
from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children, natural_key
from judge.loaders.document import Document, Keys
from judge.loaders.scalars import CommandLine
from judge.loaders.spec import GenerateSpec, ProblemSpec
from judge.model.problem import Case, Program, ProgramOutput

MAX_COUNT = 100_000


def seed_for(entry_name: str, number: int) -> int:
    """Below 2^31, to fit any language's int. Locks depend on this: never change it."""
    digest = hashlib.sha256(f"{entry_name}-{number}".encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def generated_cases(spec: ProblemSpec, folder: Path, document: Document) -> list[Case]:
    cases: list[Case] = []
    for index, entry in enumerate(spec.generate):
        keys = ("generate", index)
        if any(other.name == entry.name for other in spec.generate[:index]):
            raise document.error((*keys, "name"), f"'{entry.name}' is used twice; rename one")
        if not 0 <= entry.count <= MAX_COUNT - len(cases):
            cause = f"must be at least 0, and at most {MAX_COUNT:,} over all entries"
            raise document.error((*keys, "count"), cause)
        inputs = _program_outputs(entry, folder, document, keys)
        cases += (Case(f"generated/{entry.name}-{n}", each) for n, each in enumerate(inputs, 1))
    return sorted(cases, key=lambda case: natural_key(case.name))


def _program_outputs(
    entry: GenerateSpec, folder: Path, document: Document, keys: Keys
) -> list[ProgramOutput]:
    if entry.run is None:
        raise document.error(keys, "the key 'run' is required")
    program = own_program(entry.run, folder, document, (*keys, "run"))
    seeds = (str(seed_for(entry.name, number + 1)) for number in range(entry.count))
    arguments = (tuple(word.replace("{seed}", seed) for word in program.args) for seed in seeds)
    return [ProgramOutput(Program(program.path, each)) for each in arguments]


def own_program(command: CommandLine, folder: Path, document: Document, keys: Keys) -> Program:
    """A command whose first word is a source file or folder, relative to the problem's folder."""
    name, *arguments = command.words()
    if (folder / command).exists():
        name, arguments = command, []
    if not (folder / name).exists():
        hint = did_you_mean(name, (path.name for path in children(folder)))
        raise document.error(keys, f"'{name}' is not a file in the problem's folder{hint}")
    return Program((folder / name).resolve(), tuple(arguments))
