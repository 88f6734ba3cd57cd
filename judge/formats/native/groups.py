"""The `groups:` key."""

import math
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from judge.errors import did_you_mean
from judge.formats.native.generated import narrowed_block
from judge.model.input_block import InputBlock
from judge.model.problem import Group, matches_any
from judge.spec.document import Document, Keys
from judge.spec.keys import GroupSpec, ProblemSpec

_DEFAULT_POINTS = 100.0


def total_points(spec: ProblemSpec, document: Document) -> float:
    if not spec.groups:
        return _DEFAULT_POINTS if spec.points is None else float(spec.points)
    total = math.fsum(group.points for group in spec.groups)
    if spec.points is not None and not math.isclose(spec.points, total):
        raise document.error(("points",), f"the groups add up to {total:g}; make the two agree")
    return total


def load_groups(
    spec: ProblemSpec, block: InputBlock | None, case_names: Sequence[str], document: Document
) -> tuple[Group, ...]:
    names = [str(group.name) for group in spec.groups]
    groups = []
    for index, stated in enumerate(spec.groups):
        keys = ("groups", index)
        if not names[index] or names[index] in names[:index]:
            raise document.error((*keys, "name"), f"'{stated.name}' is used twice; rename one")
        groups.append(_group(stated, block, case_names, document, keys))
        for required in groups[-1].requires:
            if required not in names:
                cause = f"no group '{required}'{did_you_mean(required, names)}"
                raise document.error((*keys, "requires"), cause)
    try:
        return with_indirect_requirements(groups)
    except CycleError as error:
        cycle = error.args[1]
        keys = ("groups", names.index(cycle[0]))
        raise document.error(keys, f"a cycle of requirements: {' -> '.join(cycle)}") from None


def with_indirect_requirements(groups: Sequence[Group]) -> tuple[Group, ...]:
    """Raises CycleError."""
    requires = {group.name: group.requires for group in groups}
    for name in TopologicalSorter(requires).static_order():
        indirect = (each for required in requires[name] for each in requires[required])
        requires[name] = tuple(dict.fromkeys((*requires[name], *indirect)))
    return tuple(replace(group, requires=requires[group.name]) for group in groups)


def _group(
    stated: GroupSpec,
    block: InputBlock | None,
    case_names: Sequence[str],
    document: Document,
    keys: Keys,
) -> Group:
    if stated.cases is None and not stated.vars:
        raise document.error(keys, "needs 'cases' or 'vars' to say which cases belong")
    if stated.vars and block is None:
        raise document.error((*keys, "vars"), "needs an 'input' block to narrow")
    globs = ["*"] if stated.cases is None else _as_list(stated.cases)
    for glob in globs or [""]:
        if case_names and not any(matches_any(name, [glob]) for name in case_names):
            cause = (
                f"'{stated.name}' would be empty: " * (len(globs) < 2) + f"no case matches '{glob}'"
            )
            raise document.error((*keys, "cases"), cause + did_you_mean(glob, case_names))
    return Group(
        name=str(stated.name),
        points=float(stated.points),
        cases=tuple(name for name in case_names if matches_any(name, globs)),
        scoring=stated.scoring,
        requires=tuple(_as_list(stated.requires)),
        bounds=narrowed_block(block, stated.vars, document, keys)
        if block and stated.vars
        else None,
    )


def _as_list(value: int | str | Sequence[int | str]) -> list[str]:
    return [str(value)] if isinstance(value, int | str) else list(map(str, value))
