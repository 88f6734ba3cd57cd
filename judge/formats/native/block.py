"""The key `input`, and the tighter bounds of a group, an entry or `--vars`.

`judge.inputs` is imported only inside functions: a problem with no block should not pay for it.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.errors import UsageError, did_you_mean
from judge.model.input_block import InputBlock, VariableSpec
from judge.model.problem import Problem
from judge.spec.document import Document, Keys, parse
from judge.spec.input_keys import BoundsSpec, InputSpec, VarsSpec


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
    if (block := problem.authoring.input_block) is None:
        if group is not None or bounds:
            raise UsageError(f"--group and --vars narrow an 'input' block; {problem.id} has none")
        return None
    if group is not None:
        groups = {group.name: group.bounds or block for group in problem.rules.groups}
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
    return {name: _variable(stated) for name, stated in bounds.items()}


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
