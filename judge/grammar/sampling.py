"""Endless series of plans, for hunting a failing input."""

import itertools
from collections.abc import Iterator
from typing import Literal, get_args

from judge.grammar.dice import StableRandom
from judge.grammar.graphs import Shape
from judge.grammar.patterns import Pattern
from judge.grammar.plan import Plan

_LARGEST_SMALL_SIZE = 40
# Each small input pays for this many values of a large one, so large ones take a fixed share.
_CREDIT_PER_INPUT = 400
_LARGE_SIZES = (100, 1000, 10_000, 100_000, 1_000_000, 10_000_000)
_LARGE_PATTERNS: tuple[Pattern, ...] = ("random", "ascending", "high", "descending", "low")
_ANCHORS: tuple[Literal["zero", "low", "high"], ...] = ("zero", "zero", "zero", "low", "high")


def small_plan(dice: StableRandom, size_cap: int) -> Plan:
    """Most have narrow values, since faults hide in ties and in sums that come to zero."""
    return Plan(
        sizes=dice.choice(("most", "random")),
        size_cap=size_cap,
        test_cap=dice.choice((1, 3)),
        pattern="random" if dice.between(0, 4) else dice.choice(get_args(Pattern)),
        window=dice.choice((2, 3, 3, 5, 9, 21, 201, None, None)),
        anchor=dice.choice(_ANCHORS),
        graph="random" if dice.between(0, 3) else dice.choice(get_args(Shape)),
    )


def growing_plans(dice: StableRandom) -> Iterator[Plan]:
    """Tiny at first and then small, with an ever larger one now and then."""
    shapes = itertools.cycle(get_args(Shape))
    large = itertools.cycle(itertools.product(_LARGE_SIZES, _LARGE_PATTERNS))
    size, pattern = next(large)
    credit = -50 * _CREDIT_PER_INPUT
    for number in itertools.count():
        plan = small_plan(dice, dice.between(1, min(_LARGEST_SMALL_SIZE, 2 + number // 15)))
        credit += _CREDIT_PER_INPUT
        if credit >= size:
            credit -= max(size, 10 * _CREDIT_PER_INPUT)
            plan = Plan("most", size, "least", pattern=pattern, graph=next(shapes))
            size, pattern = next(large)
        yield plan
