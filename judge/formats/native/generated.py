"""The key `generate`: expand its entries into cases, which `prepare/` makes when they are needed.

`judge.inputs` is imported only inside functions: a problem with no block should not pay for it.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.files.names import natural_key
from judge.formats.native.block import narrowed_block, within_group
from judge.formats.native.referees import own_program
from judge.model.case import Case, ProgramOutput
from judge.model.input_block import BlockOutput, InputBlock
from judge.spec.document import Document, Keys
from judge.spec.input_keys import GenerateSpec
from judge.spec.keys import ProblemSpec

MAX_COUNT = 100_000


def seed_for(entry_name: str, number: int) -> int:
    """Below 2^31, to fit any language's int. Locks depend on this: never change it."""
    digest = hashlib.sha256(f"{entry_name}-{number}".encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def generated_cases(
    spec: ProblemSpec, block: InputBlock | None, folder: Path, document: Document, version: int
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
        inputs: Mapping[int, ProgramOutput | BlockOutput]
        if entry.run is None:
            bounded = _block_for(entry, spec, block, document, keys)
            pattern = BlockOutput(bounded, 0, document.remark(keys, ""), version)
            inputs = _block_outputs(entry, pattern, seeds, document, keys)
        elif entry != GenerateSpec(entry.name, entry.run, entry.count):
            cause = "'vars' and 'edges' are for entries without 'run'"
            raise document.error(
                keys, f"{cause}, as are 'shapes', 'shape', 'size', 'where' and 'group'"
            )
        else:
            program = own_program(entry.run, folder, document, (*keys, "run"))
            inputs = {n: ProgramOutput(program.with_seed(seed)) for n, seed in enumerate(seeds, 1)}
        cases += (Case(f"generated/{entry.name}-{n}", origin) for n, origin in inputs.items())
    return sorted(cases, key=lambda case: natural_key(case.name))


def _block_for(
    entry: GenerateSpec, spec: ProblemSpec, block: InputBlock | None, document: Document, keys: Keys
) -> InputBlock:
    if block is None:
        raise document.error(keys, "needs 'run', or an 'input' block to generate from")
    if entry.group is not None:
        names = [str(group.name) for group in spec.groups]
        if (name := str(entry.group)) not in names:
            raise document.error((*keys, "group"), f"no group '{name}'{did_you_mean(name, names)}")
        index = names.index(name)
        group = spec.groups[index]
        within = narrowed_block(block, group.vars, group.where, document, ("groups", index))
        block = within_group(block, within)
    return narrowed_block(block, entry.vars, entry.where, document, keys)


def _block_outputs(
    entry: GenerateSpec, pattern: BlockOutput, seeds: list[int], document: Document, keys: Keys
) -> dict[int, BlockOutput]:
    """By the number in each case's name."""
    if entry.edges or entry.shapes:
        series = "edges" if entry.edges else "shapes"
        if entry.count is not None:
            raise document.error((*keys, "count"), f"'{series}' decides its own number of cases")
        if entry.size or entry.shape or (entry.edges and entry.shapes):
            cause = f"'{series}' decides its own sizes and shapes; put the rest in another entry"
            raise document.error(keys, cause)
        return _series(replace(pattern, seed=seeds[0], is_automatic=True), entry)
    if entry.shape:
        _require_shapes(entry, pattern, document, keys)
    pattern = replace(pattern, size=entry.size or "", shape=entry.shape)
    return {number: replace(pattern, seed=seed) for number, seed in enumerate(seeds, 1)}


def _require_shapes(
    entry: GenerateSpec, pattern: BlockOutput, document: Document, keys: Keys
) -> None:
    from judge.inputs.generate.outputs import generator_of
    from judge.inputs.generate.shaped.series import Parts

    parts = Parts(generator_of(pattern).roles)
    for key, shape in entry.shape.items():
        if complaint := parts.complaint(key, shape):
            raise document.error((*keys, "shape", key), complaint)


def _series(first: BlockOutput, entry: GenerateSpec) -> dict[int, BlockOutput]:
    from judge.inputs.errors import GenerationError
    from judge.inputs.generate.edges import edge_plans
    from judge.inputs.generate.outputs import generator_of
    from judge.inputs.generate.shaped.series import shape_series

    generator, seed = generator_of(first), first.seed
    try:
        if entry.edges:
            plans = edge_plans(generator, seed).items()
            return {n: replace(first, seed=seed + plan, edge=plan) for n, plan in plans}
        shapes = enumerate(shape_series(generator, seed))
        return {
            n + 1: replace(first, seed=seed + n, size=size, shape=shape)
            for n, (size, shape) in shapes
        }
    except GenerationError as error:
        raise UsageError(f"{first.source}{error}") from None
