"""The versions of the generator. A lock names one, and must get the same bytes from it for good.

To change what a block generates, put the difference in a field of `Version`, give the old versions
the old value, and add a row. Never change a row: `tests/compat` pins their bytes.
"""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple, get_args

from judge.inputs.generate.patterns import Pattern
from judge.inputs.generate.plan import GraphPattern, Plan

_MODEST_SIZE = 30
LARGEST = Plan("most", tests="least")


class Version(NamedTuple):
    # For an entry that states no size or shape.
    random_plan: Plan
    # For `edges`. They include `LARGEST`.
    edge_plans: tuple[Plan, ...]
    # Whether an unshaped plan goes to `PlainDraft` first, and to `ShapedDraft` only if that fails.
    prefers_plain: bool
    # Whether the words of a list get lengths of all kinds, though the plan asks for an extreme.
    mixes_lengths: Callable[[Plan], bool]


def _has_an_odd_number_of_shapes(plan: Plan) -> bool:
    """It is meant to pick half of the cases of `shapes`.

    It also picks an entry such as `{size: max, shape: {string: same}}`, whose words then fall
    short of their full length. Version 1 must keep that fault.
    """
    return len(plan.shape) % 2 == 1


def _first_edge_plans() -> Iterator[Plan]:
    for pattern in ("low", "high", "zero", "low-high", "high-low", "top-neighbours"):
        yield Plan("least", tests="least", pattern=pattern)
    # Ties and zero sums.
    for size, window in ((2, 3), (3, 3), (3, 2), (4, 3), (5, 3), (6, 5), (8, 3), (12, 4)):
        yield Plan("most", size, "most", 30, window=window)
    yield Plan("most", 8, "most", 3, window=3, anchor="high")
    for index, shape in enumerate(get_args(Pattern)):
        graph = get_args(GraphPattern)[index % 3]
        yield Plan("most", _MODEST_SIZE, "most", 2, pattern=shape, graph=graph)
    yield Plan("random", 3, "most", window=5, large_finale=True)
    yield LARGEST
    yield Plan("most", tests="least", pattern="low", graph="star")
    yield Plan("most", tests="least", pattern="high", graph="path")
    yield Plan("most", tests="least", pattern="ascending", graph="path")
    yield Plan("most", tests="least", pattern="descending", graph="star")
    # A wide grid as well as a tall one.
    for index in range(2):
        yield Plan("least", tests="least", favoured_size=index)


VERSIONS: Mapping[int, Version] = MappingProxyType(
    {
        1: Version(
            random_plan=Plan(),
            edge_plans=tuple(_first_edge_plans()),
            prefers_plain=True,
            mixes_lengths=_has_an_odd_number_of_shapes,
        ),
    }
)
