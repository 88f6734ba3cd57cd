"""How an output is checked, and what a check finds."""

from typing import Literal

from msgspec import Struct

ComparisonKind = Literal["tokens", "lines", "exact", "unordered", "float"]


class Comparison(Struct, frozen=True, tag=True):
    """A built-in checker."""

    kind: ComparisonKind = "tokens"
    ignore_case: bool = False
    tolerance: float = 0.0


class Difference(Struct, frozen=True, omit_defaults=True):
    """The first place where an output departs from the answer.

    `line` and `token` count from 1 in the output. `expected` and `actual` are short excerpts of
    the answer and the output around that place, fit to show side by side.
    """

    message: str
    line: int | None = None
    token: int | None = None
    expected: str = ""
    actual: str = ""
