"""What the parts of one shaped draft share."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from judge.inputs.generate import patterns
from judge.inputs.generate.bounds import IntervalBounds
from judge.inputs.generate.plan import Plan
from judge.inputs.generate.shaped.habits import Habits
from judge.inputs.generate.shaped.roles import Roles
from judge.inputs.generate.versions import Version
from judge.inputs.language.expressions import Values
from judge.inputs.shapes.numbers import ARRAYS
from judge.inputs.stable_random import StableRandom


class Context(NamedTuple):
    roles: Roles
    version: Version
    plan: Plan
    random: StableRandom
    # Those chosen so far.
    values: Values
    bounds_ahead: IntervalBounds
    # Counts values against the limit on an input's size.
    spend: Callable[[int], None]
    habits: Habits

    def shape_of(self, name: str, kind: str, known: Collection[str]) -> str | None:
        """What the plan says of this variable, or else of its kind."""
        stated = (self.plan.shape.get(name), self.plan.shape.get(kind))
        return next((shape for shape in stated if shape in known), None)

    def draw(self, name: str, count: int, low: int, high: int) -> list[int]:
        """Codes in the column's shape, or else in the plan's pattern."""
        variable, shape = self.roles.grammar.variables[name], self.shape_of(name, "array", ARRAYS)
        if shape:
            codes = ARRAYS[shape](self.random, count, low, high)
        else:
            narrowed = self.habits.narrowed(variable, low, high)
            codes = patterns.draw(self.plan.pattern, self.random, count, *narrowed)
        is_free = shape in (None, "random")
        return self.habits.with_earlier(variable, codes, low, high) if is_free else codes
