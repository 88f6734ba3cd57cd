"""The key `input`, and the tighter bounds of a group, an entry or `--vars`.

`judge.inputs` is imported only inside functions: a problem with no block should not pay for it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.model.input_block import InputBlock, VariableSpec
from judge.model.problem import Problem
from judge.spec.document import Document, Keys, parse
from judge.spec.input_keys import BoundsSpec, InputSpec, VarsSpec

if TYPE_CHECKING:
    from judge.inputs.errors import BlockError


def input_block(spec: InputSpec, document: Document, keys: Keys = ("input",)) -> InputBlock:
    block = InputBlock(spec.format, _variables(spec.vars), _rules(spec.require))
    if fault := _fault_of(block):
        raise document.error((*keys, *fault.keys), str(fault), line_within=fault.line)
    return block


def narrowed_block(
    block: InputBlock, bounds: VarsSpec, where: str | list[str], document: Document, keys: Keys
) -> InputBlock:
    if not bounds and not where:
        return block
    narrower = replace(block, narrowed=_variables(bounds), require=(*block.require, *_rules(where)))
    if (fault := _fault_of(narrower)) is None:
        return narrower
    match fault.keys:
        case ("narrowed", *rest):
            keys = (*keys, "vars", *rest)
        case ("require", int(index)) if index >= len(block.require):
            keys = (*keys, "where", index - len(block.require))
        case _:
            keys = ("input", *fault.keys)
    raise document.error(keys, str(fault), line_within=fault.line)


def within_group(block: InputBlock, group: InputBlock) -> InputBlock:
    """With the group's bounds and rules, in a form that can be narrowed further."""
    return replace(block, group_bounds=group.narrowed, require=group.require)


def with_block(problem: Problem, path: Path) -> Problem:
    """For `--block`."""
    if problem.authoring.input_block:
        raise UsageError(f"--block: {problem.id} has an 'input' block of its own")
    document = Document(path)
    return problem.with_authoring(input_block=input_block(document.read(InputSpec), document, ()))


def _rules(stated: str | list[str]) -> tuple[str, ...]:
    return (stated,) if isinstance(stated, str) else tuple(stated)


class _Flag(Document):
    """YAML that was given on the command line."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.root = name, parse(text, name)

    def remark(self, keys: Keys, text: str, *, line_within: int = 0) -> str:
        return ": ".join([self.name, *map(str, keys[1:]), text])


def block_within(problem: Problem, group: str | None, bounds: Sequence[str]) -> InputBlock | None:
    """The problem's block, narrowed by `--group` and by each `--vars`, such as "N: 1..100"."""
    if (block := problem.authoring.input_block) is None:
        if group is not None or bounds:
            raise UsageError(f"--group and --vars narrow an 'input' block; {problem.id} has none")
        return None
    if group is not None:
        groups = {group.name: group.bounds or block for group in problem.rules.groups}
        if group not in groups:
            raise UsageError(f"--group: no group '{group}'{did_you_mean(group, groups)}")
        block = within_group(block, groups[group])
    flag = _Flag("--vars", "{" + ", ".join(map(_unbraced, bounds)) + "}")
    return narrowed_block(block, flag.convert(flag.root, VarsSpec, ("vars",)), [], flag, ())


def _unbraced(mapping: str) -> str:
    if ": " not in mapping:
        raise UsageError(
            f'--vars: expected the likes of "N: 1..100", with a space; got "{mapping}"'
        )
    return mapping.strip()[1:-1] if mapping.lstrip().startswith("{") else mapping


def _variables(bounds: VarsSpec) -> dict[str, VariableSpec]:
    return {name: _variable(stated) for name, stated in bounds.items()}


def _variable(spec: int | str | BoundsSpec) -> VariableSpec:
    if not isinstance(spec, BoundsSpec):
        return VariableSpec(range=str(spec))
    one_of = tuple(map(str, spec.one_of))
    real = {"real": str(spec.real), "digits": spec.digits, "exact": spec.exact}
    text = {"chars": spec.chars, "pattern": spec.pattern, "line": spec.line}
    return replace(VariableSpec(one_of=one_of, length=str(spec.length)), **real, **text)


def _fault_of(block: InputBlock) -> "BlockError | None":
    from judge.inputs.errors import BlockError
    from judge.inputs.language.compiler import compile_block

    try:
        compile_block(block)
    except BlockError as error:
        return error
    return None
