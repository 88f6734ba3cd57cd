"""The keys `input` and `generate`: expand them into cases, and make those that a block describes.

`judge.inputs` is imported only inside functions: a problem with no block should not pay for it.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.files.names import children, natural_key
from judge.model.input_block import BlockOutput, InputBlock, VariableSpec
from judge.model.problem import Case, Problem, Program, ProgramOutput
from judge.spec.document import Document, Keys, parse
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
        inputs: Mapping[int, ProgramOutput | BlockOutput]
        if entry.run is None:
            inputs = _block_outputs(
                entry, _block_for(entry, spec, block, document, keys), seeds, document, keys
            )
        elif entry != GenerateSpec(entry.name, entry.run, entry.count):
            cause = "'vars' and 'edges' are for entries without 'run'"
            raise document.error(keys, f"{cause}, as are 'shapes', 'shape', 'size' and 'group'")
        else:
            program = own_program(entry.run, folder, document, (*keys, "run"))
            inputs = {n: ProgramOutput(program.with_seed(x)) for n, x in enumerate(seeds, 1)}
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
        within = narrowed_block(block, spec.groups[index].vars, document, ("groups", index))
        block = replace(block, group_bounds=within.narrowed)
    return narrowed_block(block, entry.vars, document, keys)


def _block_outputs(
    entry: GenerateSpec, block: InputBlock, seeds: list[int], document: Document, keys: Keys
) -> dict[int, BlockOutput]:
    """By the number in each case's name."""
    source = document.remark(keys, "")
    if entry.edges or entry.shapes:
        series = "edges" if entry.edges else "shapes"
        if entry.count is not None:
            raise document.error((*keys, "count"), f"'{series}' decides its own number of cases")
        if entry.size or entry.shape or (entry.edges and entry.shapes):
            cause = f"'{series}' decides its own sizes and shapes; put the rest in another entry"
            raise document.error(keys, cause)
        return _series(BlockOutput(block, seeds[0], source, is_automatic=True), entry)
    if entry.shape:
        _require_shapes(entry, block, document, keys)
    numbered = enumerate(seeds, 1)
    return {
        n: BlockOutput(block, x, source, None, entry.size or "", entry.shape) for n, x in numbered
    }


def _require_shapes(entry: GenerateSpec, block: InputBlock, document: Document, keys: Keys) -> None:
    from judge.inputs.generate.generator import Generator
    from judge.inputs.generate.shaped.series import Parts
    from judge.inputs.language.compiler import compile_block

    parts = Parts(Generator(compile_block(block)).roles)
    for key, shape in entry.shape.items():
        if complaint := parts.complaint(key, shape):
            raise document.error((*keys, "shape", key), complaint)


def _series(first: BlockOutput, entry: GenerateSpec) -> dict[int, BlockOutput]:
    from judge.inputs.errors import GenerationError
    from judge.inputs.generate.edges import edge_plans
    from judge.inputs.generate.generator import Generator
    from judge.inputs.generate.shaped.series import shape_series
    from judge.inputs.language.compiler import compile_block

    generator, seed = Generator(compile_block(first.block)), first.seed
    try:
        if entry.edges:
            plans = edge_plans(generator, seed).items()
            return {n: replace(first, seed=seed + plan, edge=plan) for n, plan in plans}
        shapes = enumerate(shape_series(generator, seed))
        return {n + 1: replace(first, seed=seed + n, size="max", shape=x) for n, x in shapes}
    except GenerationError as error:
        raise UsageError(f"{first.source}{error}") from None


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


class _Flag(Document):
    """YAML that was given on the command line."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.root = name, parse(text, name)

    def remark(self, keys: Keys, text: str, *, line_within: int = 0) -> str:
        return ": ".join([self.name, *map(str, keys[1:]), text])


def block_within(problem: Problem, group: str | None, bounds: Sequence[str]) -> InputBlock | None:
    """The problem's block, narrowed by `--group` and by each `--vars`, such as "N: 1..100"."""
    if (block := problem.input_block) is None:
        if group is not None or bounds:
            raise UsageError(f"--group and --vars narrow an 'input' block; {problem.id} has none")
        return None
    if group is not None:
        groups = {each.name: each.bounds or block for each in problem.groups}
        if group not in groups:
            raise UsageError(f"--group: no group '{group}'{did_you_mean(group, groups)}")
        block = replace(block, group_bounds=groups[group].narrowed)
    flag = _Flag("--vars", "{" + ", ".join(map(_unbraced, bounds)) + "}")
    return narrowed_block(block, flag.convert(flag.root, VarsSpec, ("vars",)), flag, ())


def _unbraced(mapping: str) -> str:
    if ": " not in mapping:
        raise UsageError(
            f'--vars: expected the likes of "N: 1..100", with a space; got "{mapping}"'
        )
    return mapping.strip()[1:-1] if mapping.lstrip().startswith("{") else mapping


def _variables(bounds: VarsSpec) -> dict[str, VariableSpec]:
    return {name: _variable(each) for name, each in bounds.items()}


def _variable(spec: int | str | BoundsSpec) -> VariableSpec:
    if not isinstance(spec, BoundsSpec):
        return VariableSpec(range=str(spec))
    one_of = tuple(map(str, spec.one_of))
    real = {"real": str(spec.real), "digits": spec.digits, "exact": spec.exact}
    text = {"chars": spec.chars, "pattern": spec.pattern, "line": spec.line}
    return replace(VariableSpec(one_of=one_of, length=str(spec.length)), **real, **text)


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


def generate_from_block(
    origin: BlockOutput, complaint: Callable[[bytes], str]
) -> tuple[bytes, str]:
    """The input, and what stood in the way if it is far smaller than was asked for."""
    from judge.inputs.errors import GenerationError, TooLargeError
    from judge.inputs.generate.outputs import generate_output

    try:
        return generate_output(origin, complaint)
    except GenerationError as error:
        advice = "; narrow it with 'vars'" if isinstance(error, TooLargeError) else ""
        raise UsageError(f"{origin.source}{error}{advice}") from None


def input_checker(block: InputBlock) -> Callable[[bytes], bool]:
    from judge.inputs.language.compiler import compile_block
    from judge.inputs.validate import is_valid

    return partial(is_valid, compile_block(block))
