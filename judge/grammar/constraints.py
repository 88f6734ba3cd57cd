"""Every comparison that a valid input satisfies: those stated, and those that follow."""

from collections.abc import Iterator
from functools import reduce

from judge.grammar.domains import Domain, Strings
from judge.grammar.expressions import Aggregate, Constant, Expression, names_in, parts
from judge.grammar.structure import Grammar, Property, Relation
from judge.grammar.syntax import operation

_ZERO, _ONE, _TWO = Constant(0), Constant(1), Constant(2)


def constraints_by_name(grammar: Grammar) -> dict[str, list[Relation]]:
    """For each variable, the comparisons that its value can put out of reach."""
    watching: dict[str, list[Relation]] = {name: [] for name in grammar.variables}
    for rule in (*grammar.comparisons, *_implied(grammar)):
        counts = (grammar.axes[axis].count for axis in rule.place)
        for name in grammar.with_dependencies(names_in(rule.left, rule.right, *counts)):
            watching[name].append(rule)
    return watching


def aggregates_in(*rules: Relation) -> list[Aggregate]:
    every = (part for rule in rules for side in (rule.left, rule.right) for part in parts(side))
    return list(dict.fromkeys(part for part in every if isinstance(part, Aggregate)))


def _implied(grammar: Grammar) -> Iterator[Relation]:
    for name, variable in grammar.variables.items():
        domain = variable.domain
        if names_in(domain.low, domain.high):
            text = f"{name}: {variable.bounds_text}"
            yield Relation(text, variable.place, domain.low, "<=", domain.high)
    for axis in grammar.axes:
        count, columns = grammar.axes[axis].count, grammar.axes[axis].columns
        place = grammar.variables[columns[0]].place
        text = f"a count of {columns[0]} that is not negative"
        yield Relation(text, place[: place.index(axis)], count, ">=", _ZERO)
    for rule in grammar.properties:
        for symbol, bound in _count_bounds(grammar, rule):
            yield Relation(rule.text, rule.place, grammar.axes[rule.axis].count, symbol, bound)


def _count_bounds(grammar: Grammar, rule: Property) -> Iterator[tuple[str, Expression]]:
    if vertices := rule.vertices:
        tree_edges = operation("-", vertices, _ONE)
        pairs = operation("/", operation("*", vertices, tree_edges), _TWO)
        bounds = {"tree": ("==", tree_edges), "connected": (">=", tree_edges)}
        yield bounds.get(rule.kind, ("<=", pairs))
    elif rule.kind != "sorted":
        spans = [_span(grammar.variables[name].domain) for name in rule.columns]
        if not any(rule.axis in grammar.variables[name].place for name in names_in(*spans)):
            yield "<=", reduce(lambda left, right: operation("*", left, right), spans)


def _span(domain: Domain) -> Expression:
    """At least the number of values in the domain."""
    if isinstance(domain, Strings):
        lengths = operation("+", operation("-", domain.high, domain.low), _ONE)
        longest = operation("min", domain.high, Constant(64))
        return operation("*", lengths, operation("^", Constant(len(domain.alphabet)), longest))
    if not names_in(domain.low, domain.high):
        low, high = domain.codes({})
        return Constant(high - low + 1)
    scale = Constant(domain.code(1))
    return operation("+", operation("*", operation("-", domain.high, domain.low), scale), _ONE)
