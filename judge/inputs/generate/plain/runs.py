"""Make many steps of a table at once, with just the values that `Draft` would choose one by one.

`Draft` keeps its first wish for a value whenever the rules allow. So a run makes the same wishes
from the same random numbers, a column at a time, and ends before the first step that breaks a rule.
"""

from itertools import compress, count, islice
from operator import not_
from typing import NamedTuple

from judge.inputs.errors import ExpressionError
from judge.inputs.generate.analysis import Analysis
from judge.inputs.generate.plan import Plan
from judge.inputs.generate.stable_random import ONE_DRAW, StableRandom
from judge.inputs.language.domains import Bound, Strings, each_of
from judge.inputs.language.expressions import Operation, Values, along, names_in

# How many random numbers one wish takes, in each pattern that large cases use.
_DRAWS = {"random": 1, "low": 0, "high": 0, "ascending": 2, "descending": 2}
_SHORTEST, _LONGEST = 16, 8192


class Run(NamedTuple):
    columns: Values
    steps: int
    # The values that were not given.
    drawn: int


class RunMaker:
    def __init__(
        self,
        analysis: Analysis,
        plan: Plan,
        random: StableRandom,
        values: Values,
        axis: str,
        given: Values,
        steps: int,
    ) -> None:
        self._analysis = analysis
        self._plan = plan
        self._random = random
        self._values = values
        self._axis = axis
        self._given = given
        self._steps = steps
        self._names = analysis.grammar.axes[axis].columns
        self._variables = [analysis.grammar.variables[x] for x in self._names if x not in given]
        self._rules = {rule for each in self._variables for rule in analysis.constraints[each.name]}
        self._length = _SHORTEST
        self._resume_at = 0

    def is_usable(self) -> bool:
        analysis, known = self._analysis, {*self._values, *self._names}
        return (
            self._plan.pattern in _DRAWS
            and self._plan.window is None
            and not any(total.axis == self._axis for total in analysis.aggregates)
            and not any(isinstance(each.domain, Strings) for each in self._variables)
            and all(
                x.place[-1] == self._axis and x.name not in analysis.sizes for x in self._variables
            )
            and all(x.place[-1:] == (self._axis,) for x in self._rules)
            and all(names_in(x.left, x.right) <= known for x in self._rules)
        )

    def longest_from(self, start: int, values_before: int) -> Run | None:
        """None if the step at `start` must be made the slow way."""
        if start < self._resume_at:
            return None
        take_back, wanted = self._random.bookmark(), min(self._length, self._steps - start)
        draws = len(self._variables) * _DRAWS[self._plan.pattern]
        try:
            columns, steps = self._wishes(start, wanted, values_before)
        except (ExpressionError, IndexError, OverflowError):
            columns, steps = {}, 0
        self._length = max(_SHORTEST, min(_LONGEST, 2 * steps))
        if steps < wanted:
            take_back()
            self._random.fractions(steps * draws)
            columns = {name: column[:steps] for name, column in columns.items()}
            # Where wishes often fail, trying a run costs more than it saves.
            self._resume_at = start + steps + (1 if steps > 3 else _SHORTEST)
        return Run(columns, steps, steps * len(self._variables)) if steps else None

    def _wishes(self, start: int, steps: int, values_before: int) -> tuple[Values, int]:
        """The columns, and the number of steps before the first that is not valid."""
        width, each = len(self._variables), _DRAWS[self._plan.pattern]
        fractions = self._random.fractions(steps * width * each)
        table = {name: column[start : start + steps] for name, column in self._given.items()}
        valid = steps
        for place, variable in enumerate(self._variables):
            low, high = variable.domain.codes_along(self._values | table, table)
            spans = [
                b - a + 1 for a, b in islice(zip(each_of(low), each_of(high), strict=False), steps)
            ]
            if min(spans) < 1 or max(spans) >= ONE_DRAW:
                valid = min(valid, *(i for i, x in enumerate(spans) if not 0 < x < ONE_DRAW))
            own = [fractions[place * each + n :: width * each] for n in range(each)]
            codes = self._codes(own, low, spans, values_before + place + 1)
            table[variable.name] = variable.domain.values_of(codes)
        for rule in self._rules:
            holds = along(
                Operation(rule.symbol, rule.left, rule.right), self._values | table, table
            )
            valid = next(compress(range(valid), map(not_, holds)), valid)
        return table, valid

    def _codes(
        self, draws: list[list[float]], low: Bound, spans: list[int], number: int
    ) -> list[int]:
        """`number` counts the single values up to the column's first, as `Draft._wish` does."""
        pattern = self._plan.pattern
        if not draws:
            return [
                a + (x - 1) * (pattern == "high") for a, x in zip(each_of(low), spans, strict=False)
            ]
        if len(draws) == 2:
            is_lower = (
                (number + step * len(self._variables)) % 2 == (pattern == "ascending")
                for step in count()
            )
            draws = [
                [min(a, b) if x else max(a, b) for a, b, x in zip(*draws, is_lower, strict=False)]
            ]
        return [
            a + int(x * span) for a, x, span in zip(each_of(low), draws[0], spans, strict=False)
        ]
