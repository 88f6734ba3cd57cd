"""The boundary cases that `edges: true` stands for."""

import contextlib
from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from judge.inputs.errors import GenerationError, TooLargeError
from judge.inputs.generate.generator import CHEAP_VALUES, Generator
from judge.inputs.generate.patterns import Pattern
from judge.inputs.generate.plain.graphs import Shape
from judge.inputs.generate.plan import Plan

_MODEST_SIZE = 30
_LARGEST = Plan("most", tests="least")
# After this many failures and no success, the block itself is in doubt.
_DOUBTFUL_FAILURES = 2


def edge_plans(generator: Generator, seed: int) -> dict[int, int]:
    """The number of the plan for each case, by the case's own. Plan n is given `seed` + n."""
    kept: list[int] = []
    large: list[int] = []
    seen, failures = set[bytes | None](), []
    for number, plan in enumerate(EDGE_PLANS):
        if not generator.can_follow(plan):
            continue
        try:
            text = _if_cheap(generator, plan, seed + number)
        except GenerationError as error:
            failures.append(error)
            if len(failures) == _DOUBTFUL_FAILURES and not seen:
                _require_largest(generator, seed + EDGE_PLANS.index(_LARGEST))
            continue
        if text is None:
            large.append(number)
        if text is None or text not in seen:
            kept.append(number)
            seen.add(text)
    if failures and not kept:
        # This raises an error, unless another shape of tree can stand in.
        kept = [EDGE_PLANS.index(_LARGEST)]
        generator.within_limit(_LARGEST, seed + kept[0])
    # These leave gaps, because locks know the later cases by their numbers.
    twins = _twins(generator, large, seed)
    return {case: number for case, number in enumerate(kept, 1) if number not in twins}


def _if_cheap(generator: Generator, plan: Plan, seed: int) -> bytes | None:
    try:
        if generator.is_plain and not generator.needs_construction:
            # A plan that `Draft` cannot follow has no case, and so no number.
            made = generator.plain(plan, seed, CHEAP_VALUES)
            if not made.obstacle:
                return made.text
        return generator.as_planned(plan, seed, CHEAP_VALUES).text
    except TooLargeError:
        return None


def _require_largest(generator: Generator, seed: int) -> None:
    """If there would be a large case that cannot be made, say so now."""
    with contextlib.suppress(GenerationError):
        if _if_cheap(generator, _LARGEST, seed) is not None:
            return
    generator.within_limit(_LARGEST, seed)


def _twins(generator: Generator, large: list[int], seed: int) -> set[int]:
    """The large plans that give the same inputs as an earlier one, whatever the size and seed."""
    seen, twins = set(), set()
    for number in large:
        plan = EDGE_PLANS[number]
        if plan.sizes != "most" or plan.size_cap or plan.pattern == "random":
            continue
        with contextlib.suppress(GenerationError):
            trials = (replace(plan, size_cap=cap) for cap in (17, 18, 25, 40))
            texts = tuple(
                generator.as_planned(trial, seed + 100 * number + n, CHEAP_VALUES).text
                for n, trial in enumerate(trials)
            )
            if texts in seen:
                twins.add(number)
            seen.add(texts)
    return twins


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
    yield _LARGEST
    yield Plan("most", tests="least", pattern="low", graph="star")
    yield Plan("most", tests="least", pattern="high", graph="path")
    yield Plan("most", tests="least", pattern="ascending", graph="path")
    yield Plan("most", tests="least", pattern="descending", graph="star")
    # A wide grid as well as a tall one.
    for index in range(2):
        yield Plan("least", tests="least", favoured_size=index)


EDGE_PLANS = tuple(_plans())
