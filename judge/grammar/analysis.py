"""What the generator needs to know about a grammar, worked out once."""

from collections.abc import Iterator

from judge.grammar.constraints import aggregates_in, constraints_by_name
from judge.grammar.domains import Choices, Strings
from judge.grammar.expressions import Aggregate, Name, Operation, names_in, parts
from judge.grammar.structure import Grammar, Variable


class Analysis:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.constraints = constraints_by_name(grammar)
        self.sizes = grammar.sizes()
        every = {rule: None for rules in self.constraints.values() for rule in rules}
        self.aggregates = aggregates_in(*every)
        # The columns whose plain sum appears in a rule.
        self.summed = {each.columns[0] for each in self.aggregates if _is_plain_sum(each)}
        variables = grammar.variables.values()
        # The columns whose steps have no bearing on one another, or on other columns.
        self.independent = {each.name for each in variables if self._is_independent(each)}
        # The repeats that have sizes inside, and the variables that count their steps.
        self.test_axes = {axis for name in self.sizes for axis in grammar.variables[name].place}
        self.test_counts = names_in(*(grammar.axes[axis].count for axis in self.test_axes))
        # The sizes that cannot be at their largest once an earlier one is.
        self.crowded_sizes = list(self._crowded_sizes())

    def _crowded_sizes(self) -> Iterator[str]:
        grammar = self.grammar
        shared = [names_in(rule.left, rule.right) for rule in grammar.comparisons]
        shared = [grammar.with_dependencies(names) for names in shared]
        earlier: set[str] = set()
        for name, variable in grammar.variables.items():
            domain = variable.domain
            is_length = isinstance(domain, Strings) and domain.low != domain.high
            if name in self.test_counts or not (is_length or name in self.sizes):
                continue
            steps = (part for part in parts(domain.high) if isinstance(part, Operation))
            rivals = names_in(*(step.right for step in steps if step.symbol in ("-", "/")))
            if earlier & rivals.union(*(names for names in shared if name in names)):
                yield name
            earlier.add(name)

    def _is_independent(self, variable: Variable) -> bool:
        name, domain = variable.name, variable.domain
        if not variable.place or name in self.sizes or isinstance(domain, Strings):
            return False
        axis = variable.place[-1]
        if names_in(domain.low, domain.high) & set(self.grammar.axes[axis].columns):
            return False
        for rule in self.constraints[name]:
            mentioned = self.grammar.with_dependencies(names_in(rule.left, rule.right))
            if axis in rule.place and name in mentioned:
                return False
        uses = [
            each
            for each in self.aggregates
            if name in self.grammar.with_dependencies(names_in(each))
        ]
        along = [each for each in uses if each.axis == axis]
        is_summable = not isinstance(domain, Choices)
        return all(
            is_summable and _is_plain_sum(each) and each.columns == (name,) for each in along
        )


def _is_plain_sum(aggregate: Aggregate) -> bool:
    return aggregate.function == "sum" and isinstance(aggregate.operand, Name)
