"""The boundary cases that `edges: true` stands for."""

from collections.abc import Iterator
from typing import get_args

from judge.inputs.errors import GenerationError, TooLargeError
from judge.inputs.generate.generator import Generator
from judge.inputs.generate.graphs import Shape
from judge.inputs.generate.patterns import Pattern
from judge.inputs.generate.plan import Plan

_MODEST_SIZE = 30
# Inputs up to this size are generated just to see whether they repeat one another.
_CHEAP_VALUES = 2000


def edge_plans(generator: Generator, seed: int) -> list[int]:
    """The numbers of the plans that give different inputs, if plan n is given `seed` + n."""
    kept, seen = [], set()
    failure = None
    for number, plan in enumerate(EDGE_PLANS):
        if not generator.can_follow(plan):
            continue
        try:
            text = generator.generate(plan, seed + number, _CHEAP_VALUES)
        except TooLargeError:
            kept.append(number)
        except GenerationError as error:
            failure = error
        else:
            if text not in seen:
                seen.add(text)
                kept.append(number)
    if failure and not kept:
        raise failure
    return kept


def _plans() -> Iterator[Plan]:
    for pattern in ("low", "high", "zero", "low-high", "high-low", "top-neighbours"):
        yield Plan("least", tests="least", pattern=pattern)
    # Ties and zero sums.
    for size, window in ((2, 3), (3, 3), (3, 2), (4, 3), (5, 3), (6, 5), (8, 3), (12, 4)):
        yield Plan("most", size, "most", 30, window=window)
    yield Plan("most", 8, "most", 3, window=3, anchor="high")
    for index, shape in enumerate(get_args(Pattern)):
        graph = get_args(Shape)[index % 3]
        yield Plan("most", _MODEST_SIZE, "most", 2, pattern=shape, graph=graph)
    yield Plan("random", 3, "most", window=5, large_finale=True)
    yield Plan("most", tests="least")
    yield Plan("most", tests="least", pattern="low", graph="star")
    yield Plan("most", tests="least", pattern="high", graph="path")
    yield Plan("most", tests="least", pattern="ascending", graph="path")
    yield Plan("most", tests="least", pattern="descending", graph="star")
    # A wide grid as well as a tall one.
    for index in range(2):
        yield Plan("least", tests="least", favoured_size=index)


EDGE_PLANS = tuple(_plans())
