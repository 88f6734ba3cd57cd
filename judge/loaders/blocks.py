"""The bridge between a spec and `judge.grammar`.

The grammar is imported only inside these functions: a problem without an `input:` block should not
pay for loading it.
"""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from judge.errors import UsageError
from judge.loaders.document import Document, Keys
from judge.loaders.spec import BoundsSpec, ProblemSpec, VarsSpec
from judge.model.input_block import InputBlock, VariableSpec
from judge.model.problem import BlockOutput


def input_block(spec: ProblemSpec, document: Document) -> InputBlock | None:
    if spec.input is None:
        return None
    rules = spec.input.require
    require = (rules,) if isinstance(rules, str) else tuple(rules)
    return _checked(
        InputBlock(spec.input.format, _variables(spec.input.vars), require), document, ()
    )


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
    from judge.grammar.compiler import compile_block
    from judge.grammar.errors import BlockError

    try:
        compile_block(block)
    except BlockError as error:
        first, *rest = error.keys
        keys = (*narrowing_keys, "vars", *rest) if first == "narrowed" else ("input", *error.keys)
        raise document.error(keys, str(error), line_within=error.line) from None
    return block


def edge_numbers(block: InputBlock, seed: int, source: str) -> list[int]:
    from judge.grammar.compiler import compile_block
    from judge.grammar.edges import edge_plans
    from judge.grammar.errors import GenerationError
    from judge.grammar.generation import Generator

    try:
        return edge_plans(Generator(compile_block(block)), seed)
    except GenerationError as error:
        raise UsageError(f"{source}{error}") from None


def generate_from_block(origin: BlockOutput) -> bytes:
    from judge.grammar.compiler import compile_block
    from judge.grammar.edges import EDGE_PLANS
    from judge.grammar.errors import GenerationError, TooLargeError
    from judge.grammar.generation import Generator
    from judge.grammar.plan import Plan

    generator = Generator(compile_block(origin.block))
    try:
        if origin.edge is None:
            return generator.generate(Plan(), origin.seed)
        return generator.generate_within_limit(EDGE_PLANS[origin.edge], origin.seed)
    except GenerationError as error:
        advice = "; narrow it with 'vars'" if isinstance(error, TooLargeError) else ""
        raise UsageError(f"{origin.source}{error}{advice}") from None


def input_checker(block: InputBlock) -> Callable[[bytes], bool]:
    from judge.grammar.compiler import compile_block
    from judge.grammar.validation import is_valid

    return partial(is_valid, compile_block(block))
