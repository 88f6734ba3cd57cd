"""Bend a column to bounds that differ from step to step, and to rules about its order."""

from collections.abc import Collection, Sequence
from itertools import accumulate, islice

from judge.inputs.language.domains import Bound, each_of

RISING = frozenset({"sorted", "increasing"})
FALLING = frozenset({"reverse_sorted", "decreasing"})
UNIQUE = frozenset({"distinct", "permutation", "increasing", "decreasing"})


def clamped(codes: list[int], low: Bound, high: Bound) -> list[int]:
    return list(map(min, map(max, codes, each_of(low)), each_of(high)))


def rescaled(codes: list[int], whole: tuple[int, int], low: Bound, high: Bound) -> list[int]:
    """Each code goes to the same relative place within its own step's bounds."""
    start, span = whole[0], max(1, whole[1] - whole[0])
    steps = zip(codes, each_of(low), each_of(high), strict=False)
    return [a + ((code - start) * (b - a) + span // 2) // span for code, a, b in steps]


def ordered(
    codes: list[int], low: Bound, high: Bound, kinds: Collection[str], ties: Sequence[int]
) -> list[int]:
    """The nearest codes that meet the rules of these kinds. `ties` ranks steps that are equal."""
    count, gap = len(codes), int(not UNIQUE.isdisjoint(kinds))
    lows, highs = list(islice(each_of(low), count)), list(islice(each_of(high), count))
    steps: Sequence[int] = range(count)
    if not FALLING.isdisjoint(kinds):
        steps = steps[::-1]
    elif RISING.isdisjoint(kinds):
        keys = list(zip(highs, lows, codes, ties, strict=True))
        steps = sorted(steps, key=keys.__getitem__)
    wishes = map(max, sorted(codes), map(lows.__getitem__, steps))
    raised = list(accumulate(wishes, lambda before, code: max(code, before + gap)))
    capped = map(min, reversed(raised), map(highs.__getitem__, reversed(steps)))
    lowered = accumulate(capped, lambda after, code: min(code, after - gap))
    result = [0] * count
    for step, code in zip(reversed(steps), lowered, strict=True):
        result[step] = code
    return result
