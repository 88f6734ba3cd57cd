"""What kind of input to generate."""

from typing import Literal

from msgspec import Struct

from judge.grammar.graphs import Shape
from judge.grammar.patterns import Pattern, nearest_zero

Extent = Literal["least", "most", "random"]


class Plan(Struct, frozen=True):
    """A wish: the bounds and the rules come first. The default is uniformly random."""

    sizes: Extent = "random"
    # Sizes stay at or below this, where they can.
    size_cap: int | None = None
    # For the count of a repeat that has sizes of its own inside, such as a number of tests.
    tests: Extent = "random"
    test_cap: int | None = None
    # The last test is as large as the rules then allow.
    large_finale: bool = False
    # The crowded size with this index is at its largest, whatever `sizes` says.
    favoured_size: int | None = None
    pattern: Pattern = "random"
    # Values keep to this many codes, at one end of their range or around zero.
    window: int | None = None
    anchor: Literal["zero", "low", "high"] = "zero"
    graph: Shape = "random"

    def narrow(self, low: int, high: int, at_least: int = 1) -> tuple[int, int]:
        if self.window is None:
            return low, high
        width = max(self.window, at_least) - 1
        start = {"low": low, "high": high, "zero": nearest_zero(low, high) - width // 2}[
            self.anchor
        ]
        start = max(low, min(start, high - width))
        return start, min(high, start + width)
