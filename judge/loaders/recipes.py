"""Expand `generate:` into cases."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children, natural_key
from judge.loaders.blocks import edge_numbers, narrowed_block
from judge.loaders.document import Document, Keys
from judge.loaders.scalars import CommandLine
from judge.loaders.spec import GenerateSpec, ProblemSpec
from judge.model.input_block import InputBlock
from judge.model.problem import BlockOutput, Case, Program, ProgramOutput

MAX_COUNT = 100_000


def seed_for(entry_name: str, number: int) -> int:
    """Below 2^31, to fit any language's int. Locks depend on this: never change it."""
    digest = hashlib.sha256(f"{entry_name}-{number}".encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def generated_cases(
    spec: ProblemSpec, block: InputBlock | None, folder: Path, document: Document
) -> list[Case]:
    cases: list[Case] = []
    for index, entry in enumerate(spec.generate):
        keys = ("generate", index)
        if any(other.name == entry.name for other in spec.generate[:index]):
            raise document.error((*keys, "name"), f"'{entry.name}' is used twice; rename one")
        count = 1 if entry.count is None else entry.count
        if not 0 <= count <= MAX_COUNT - len(cases):
            cause = f"must be at least 0, and at most {MAX_COUNT:,} over all entries"
            raise document.error((*keys, "count"), cause)
        seeds = [seed_for(entry.name, number + 1) for number in range(count)]
        inputs: Sequence[ProgramOutput | BlockOutput]
        if entry.run is None:
            inputs = _block_outputs(entry, block, seeds, document, keys)
        elif entry.vars or entry.edges:
            raise document.error(keys, "'vars' and 'edges' are for entries without 'run'")
        else:
            program = own_program(entry.run, folder, document, (*keys, "run"))
            inputs = [ProgramOutput(program.with_seed(seed)) for seed in seeds]
        cases += (Case(f"generated/{entry.name}-{n + 1}", inputs[n]) for n in range(len(inputs)))
    return sorted(cases, key=lambda case: natural_key(case.name))


def seeded_generators(spec: ProblemSpec, folder: Path, document: Document) -> tuple[Program, ...]:
    commands = (entry.run for entry in spec.generate if entry.run and "{seed}" in entry.run)
    return tuple(own_program(command, folder, document, ()) for command in commands)


def _block_outputs(
    entry: GenerateSpec, block: InputBlock | None, seeds: list[int], document: Document, keys: Keys
) -> list[BlockOutput]:
    if block is None:
        raise document.error(keys, "needs 'run', or an 'input' block to generate from")
    block = narrowed_block(block, entry.vars, document, keys)
    source = document.remark(keys, "")
    if not entry.edges:
        return [BlockOutput(block, seed, source) for seed in seeds]
    if entry.count is not None:
        raise document.error((*keys, "count"), "'edges' decides its own number of cases")
    numbers = edge_numbers(block, seeds[0], source)
    return [BlockOutput(block, seeds[0] + number, source, number) for number in numbers]


def own_program(command: CommandLine, folder: Path, document: Document, keys: Keys) -> Program:
    """A command whose first word is a source file or folder, relative to the problem's folder."""
    name, *arguments = command.words()
    if (folder / command).exists():
        name, arguments = command, []
    if not (folder / name).exists():
        hint = did_you_mean(name, (path.name for path in children(folder)))
        raise document.error(keys, f"'{name}' is not a file in the problem's folder{hint}")
    return Program((folder / name).resolve(), tuple(arguments))
