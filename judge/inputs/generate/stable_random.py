"""Random choices that are the same on every version of Python.

`random()` is the one method whose sequence Python promises to keep, so all are built on it.
"""

import random
from collections.abc import Sequence
from itertools import repeat
from typing import TypeVar

T = TypeVar("T")

# Up to here, one `random()` is even enough.
_ONE_DRAW = 2**40


class StableRandom:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        span = high - low + 1
        if span <= _ONE_DRAW:
            return low + int(self._random() * span)
        number = 0
        for _ in range(span.bit_length() // 40 + 2):
            number = number * _ONE_DRAW + int(self._random() * _ONE_DRAW)
        return low + number % span

    def many(self, count: int, low: int, high: int) -> list[int]:
        if high - low >= _ONE_DRAW:
            return [self.between(low, high) for _ in range(count)]
        draw, span, floor = self._random, float(high - low + 1), float.__floor__
        return [low + floor(draw() * span) for _ in repeat(None, count)]

    def choice(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())
