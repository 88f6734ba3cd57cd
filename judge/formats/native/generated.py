"""The keys `input` and `generate`: expand them into cases, and make those that a block describes.

`judge.inputs` is imported only inside functions: a problem with no block should not pay for it.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.files.names import children, natural_key
from judge.model.input_block import BlockOutput, InputBlock, VariableSpec
from judge.model.problem import Case, Program, ProgramOutput
from judge.spec.document import Document, Keys
from judge.spec.input_keys import BoundsSpec, GenerateSpec, InputSpec, VarsSpec
from judge.spec.keys import ProblemSpec
from judge.spec.scalars import CommandLine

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


def input_block(spec: InputSpec, document: Document) -> InputBlock:
    require = (spec.require,) if isinstance(spec.require, str) else tuple(spec.require)
    return _checked(InputBlock(spec.format, _variables(spec.vars), require), document, ())


def narrowed_block(
    block: InputBlock, bounds: VarsSpec, document: Document, keys: Keys
) -> InputBlock:
    return (
        _checked(replace(block, narrowed=_variables(bounds)), document, keys) if bounds else block
    )


def _variables(bounds: VarsSpec) -> dict[str, VariableSpec]:
    return {name: _variable(each) for name, each in bounds.items()}


def _variable(spec: int | str | BoundsSpec) -> VariableSpec:
    if not isinstance(spec, BoundsSpec):
        return VariableSpec(range=str(spec))
    one_of = tuple(map(str, spec.one_of))
    return VariableSpec("", one_of, spec.chars, str(spec.length), str(spec.real), spec.digits)


def _checked(block: InputBlock, document: Document, narrowing_keys: Keys) -> InputBlock:
    from judge.inputs.errors import BlockError
    from judge.inputs.language.compiler import compile_block

    try:
        compile_block(block)
    except BlockError as error:
        first, *rest = error.keys
        keys = (*narrowing_keys, "vars", *rest) if first == "narrowed" else ("input", *error.keys)
        raise document.error(keys, str(error), line_within=error.line) from None
    return block


def edge_numbers(block: InputBlock, seed: int, source: str) -> list[int]:
    from judge.inputs.errors import GenerationError
    from judge.inputs.generate.edges import edge_plans
    from judge.inputs.generate.generator import Generator
    from judge.inputs.language.compiler import compile_block

    try:
        return edge_plans(Generator(compile_block(block)), seed)
    except GenerationError as error:
        raise UsageError(f"{source}{error}") from None


def generate_from_block(origin: BlockOutput) -> bytes:
    from judge.inputs.errors import GenerationError, TooLargeError
    from judge.inputs.generate.edges import EDGE_PLANS
    from judge.inputs.generate.generator import Generator
    from judge.inputs.generate.plan import Plan
    from judge.inputs.language.compiler import compile_block

    generator = Generator(compile_block(origin.block))
    try:
        if origin.edge is None:
            return generator.generate(Plan(), origin.seed)
        return generator.generate_within_limit(EDGE_PLANS[origin.edge], origin.seed)
    except GenerationError as error:
        advice = "; narrow it with 'vars'" if isinstance(error, TooLargeError) else ""
        raise UsageError(f"{origin.source}{error}{advice}") from None


def input_checker(block: InputBlock) -> Callable[[bytes], bool]:
    from judge.inputs.language.compiler import compile_block
    from judge.inputs.validate import is_valid

    return partial(is_valid, compile_block(block))
