"""Generate whole columns at once, which is fast and satisfies their rules by construction."""

import math
from typing import Any

from judge.inputs.generate import patterns
from judge.inputs.generate.analysis import Analysis
from judge.inputs.generate.bounds import IntervalBounds
from judge.inputs.generate.choosing import Choice, StuckError
from judge.inputs.generate.drafting import Columns
from judge.inputs.generate.plain.graphs import build_graph
from judge.inputs.generate.plan import Plan
from judge.inputs.language.domains import Domain
from judge.inputs.language.expressions import Aggregate, Name, Values
from judge.inputs.language.structure import Property, Variable
from judge.inputs.stable_random import StableRandom


class ColumnMaker:
    def __init__(
        self, analysis: Analysis, bounds_ahead: IntervalBounds, values: Values, random: StableRandom
    ) -> None:
        self._analysis = analysis
        self._grammar = analysis.grammar
        self._bounds_ahead = bounds_ahead
        self._values = values
        self._random = random

    def make(self, axis: str, count: int, plan: Plan) -> Columns:
        """Those columns of the axis that do not have to be chosen step by step."""
        rules = [rule for rule in self._grammar.properties if rule.axis == axis]
        made: Columns = {}
        for rule in sorted(rules, key=lambda rule: (not rule.vertices, len(rule.columns))):
            if made.keys() & set(rule.columns):
                continue
            if rule.vertices:
                made |= self._graph(rule, rules, count, plan)
            elif rule.kind == "permutation":
                first = self._grammar.first_label(rule)
                whole = (first, first + count - 1)
                made[rule.columns[0]] = patterns.draw_distinct(
                    plan.pattern, self._random, count, *whole, None
                )
            elif rule.kind == "distinct" and self._analysis.independent >= set(rule.columns):
                made |= self._distinct(rule, count, plan)
        for name in self._grammar.axes[axis].columns:
            variable = self._grammar.variables[name]
            if variable.place[-1] == axis and name in self._analysis.independent - made.keys():
                made[name] = self._column(variable, count, plan, distinct=False)
        return made

    def _column(self, variable: Variable, count: int, plan: Plan, *, distinct: bool) -> list[Any]:
        domain = variable.domain
        low, high = domain.codes(self._values)
        if high - low + 1 < (count if distinct else 1):
            raise StuckError(f"the bounds of {variable.name}")
        totals = self._totals(variable, count, low, high, distinct)
        if totals is None or totals[0] <= count * plan.narrow(low, high)[0] <= totals[1]:
            low, high = plan.narrow(low, high, count if distinct else 1)
        if distinct:
            codes = patterns.draw_distinct(plan.pattern, self._random, count, low, high, totals)
        else:
            codes = patterns.draw(plan.pattern, self._random, count, low, high)
            codes = patterns.with_total(codes, low, high, totals) if totals else codes
        return codes if type(domain) is Domain else list(map(domain.value, codes))

    def _totals(
        self, variable: Variable, count: int, low: int, high: int, distinct: bool
    ) -> tuple[int, int] | None:
        """The range that the rules leave for the sum of the column's codes."""
        if variable.name not in self._analysis.summed:
            return None
        total = Aggregate("sum", Name(variable.name), variable.place[-1], (variable.name,))
        rules = self._analysis.constraints[variable.name]
        ranks = count * (count - 1) // 2 if distinct else 0
        choice = Choice(self._bounds_ahead, rules, total, variable.domain.measure)
        return choice.narrowed(count * low + ranks, count * high - ranks)

    def _distinct(self, rule: Property, count: int, plan: Plan) -> Columns:
        variables = [self._grammar.variables[name] for name in rule.columns]
        if len(variables) == 1:
            return {rule.columns[0]: self._column(variables[0], count, plan, distinct=True)}
        ranges = [
            plan.narrow(*variable.domain.codes(self._values), count) for variable in variables
        ]
        combinations = math.prod(max(0, high - low + 1) for low, high in ranges)
        if combinations < count:
            raise StuckError(rule.text)
        numbers = patterns.draw_distinct(
            plan.pattern, self._random, count, 0, combinations - 1, None
        )
        made = {}
        for variable, (low, high) in reversed(list(zip(variables, ranges, strict=True))):
            made[variable.name] = [
                variable.domain.value(low + n % (high - low + 1)) for n in numbers
            ]
            numbers = [n // (high - low + 1) for n in numbers]
        return made

    def _graph(self, rule: Property, rules: list[Property], count: int, plan: Plan) -> Columns:
        vertices = rule.vertices.value(self._values) if rule.vertices else 0
        kinds = {other.kind for other in rules if set(other.columns) == set(rule.columns)}
        connected = bool(kinds & {"tree", "connected"})
        edges = build_graph(self._random, plan.graph, int(vertices), count, connected=connected)
        if self._analysis.independent >= set(rule.columns):
            flips = self._random.many(count, 0, int(plan.graph == "random"))
        else:
            # A rule such as `u < v` may want one order; a wrong guess costs only a new attempt.
            flips = [self._random.between(0, 1)] * count
        first = self._grammar.first_label(rule)
        return {
            name: [edge[end ^ flip] + first for edge, flip in zip(edges, flips, strict=True)]
            for end, name in enumerate(rule.columns)
        }
