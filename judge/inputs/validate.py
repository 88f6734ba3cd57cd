"""Decide whether a text is a valid input."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from judge.display import shortened
from judge.inputs.errors import ExpressionError, InvalidInputError
from judge.inputs.language.domains import Strings
from judge.inputs.language.expressions import COMPARISONS, Aggregate, Constant, Values, names_in
from judge.inputs.language.structure import Grammar, Position, Property, Relation
from judge.inputs.text import Reader, line_of


class Reading(NamedTuple):
    values: Values
    # Those of `every_bound` that this input meets exactly.
    reached: set[str]


def validate(grammar: Grammar, text: bytes) -> Reading:
    """Raises InvalidInputError, which names the line, the value and what it breaks."""
    reader = Reader(grammar, text)
    values = reader.read()
    reached = {_bound_name(grammar, name, side) for name, side in reader.reached}
    for comparison in grammar.comparisons:
        if _check_comparison(grammar, values, comparison):
            reached.add(_limit_name(comparison))
    for rule in grammar.properties:
        _check_property(grammar, values, rule)
    if grammar.base:
        validate(grammar.base, text)
    return Reading(values, reached)


def is_valid(grammar: Grammar, text: bytes) -> bool:
    try:
        validate(grammar, text)
    except InvalidInputError:
        return False
    return True


def every_bound(grammar: Grammar) -> list[str]:
    """The bounds that a good set of cases reaches, in words."""
    sides = ("minimum", "maximum")
    bounds = [_bound_name(grammar, name, side) for name in grammar.variables for side in sides]
    for rule in grammar.comparisons:
        is_budget = isinstance(rule.left, Aggregate) and isinstance(rule.right, Constant)
        if is_budget and rule.symbol == "<=":
            bounds.append(_limit_name(rule))
    return bounds


def _bound_name(grammar: Grammar, name: str, side: str) -> str:
    variable = grammar.variables[name]
    measure = " length" if isinstance(variable.domain, Strings) else ""
    return f"the {side}{measure} of {name}" + (
        f" ({variable.bounds_text})" if variable.bounds_text else ""
    )


def _limit_name(rule: Relation) -> str:
    return f"the limit of {rule.text}"


def _check_comparison(grammar: Grammar, values: Values, rule: Relation) -> bool:
    """Returns whether the two sides are ever equal."""
    holds, is_tight = COMPARISONS[rule.symbol], False
    for path, view in grammar.steps(values, rule.place):
        try:
            left, right = rule.left.value(view), rule.right.value(view)
            if holds(left, right):
                is_tight = is_tight or left == right
                continue
            cause = f"the sides are {left} and {right}"
        except ExpressionError as error:
            cause = str(error)
        raise _broken(grammar, values, rule.text, names_in(rule.left, rule.right), path, cause)
    return is_tight


def _check_property(grammar: Grammar, values: Values, rule: Property) -> None:
    for path, view in grammar.steps(values, rule.place):
        try:
            fault = next(faults(grammar, rule, view), None)
        except ExpressionError as error:
            fault = None, str(error)
        if fault:
            index, cause = fault
            where = path if index is None else (*path, index)
            raise _broken(grammar, values, rule.text, set(rule.columns), where, cause)


def _broken(
    grammar: Grammar, values: Values, text: str, names: set[str], path: Position, cause: str
) -> InvalidInputError:
    line = max((line_of(grammar, values, name, path) for name in names), default=1)
    return InvalidInputError(line, f"{text} does not hold: {cause}")


Faults = Iterator[tuple[int | None, str]]


def faults(grammar: Grammar, rule: Property, values: Values) -> Faults:
    columns = [values[name] for name in rule.columns]
    domains = [grammar.variables[name].domain for name in rule.columns]

    def text(index: int) -> str:
        words = (
            domain.text(column[index]) for domain, column in zip(domains, columns, strict=True)
        )
        return shortened(" ".join(words), 40)

    if rule.vertices:
        count = int(rule.vertices.value(values))
        yield from _graph_faults(rule.kind, count, grammar.first_label(rule), *columns)
    elif rule.kind == "sorted":
        falls = (i for i, (a, b) in enumerate(pairwise(columns[0]), 1) if a > b)
        yield from ((index, f"{text(index)} comes after {text(index - 1)}") for index in falls)
    else:
        if rule.kind == "permutation":
            yield from _out_of_range(columns[0], grammar.first_label(rule), len(columns[0]))
        items = columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))
        yield from ((index, f"{text(index)} appears twice") for index in _repeats(items))


def _repeats(items: Sequence[Any]) -> Iterator[int]:
    if len(set(items)) < len(items):
        first_at: dict[Any, int] = {}
        yield from (i for i, item in enumerate(items) if first_at.setdefault(item, i) != i)


def _out_of_range(labels: Sequence[int], first: int, count: int) -> Faults:
    for index, label in enumerate(labels):
        if not first <= label < first + count:
            yield index, f"{label} is not in {first}..{first + count - 1}"


def _graph_faults(kind: str, count: int, first: int, us: list[int], vs: list[int]) -> Faults:
    yield from _out_of_range(us, first, count)
    yield from _out_of_range(vs, first, count)
    edges = list(zip(us, vs, strict=True))
    if kind == "simple_graph":
        yield from ((i, f"{u} {v} is a loop") for i, (u, v) in enumerate(edges) if u == v)
        for index in _repeats([(u, v) if u < v else (v, u) for u, v in edges]):
            yield index, f"the edge {us[index]} {vs[index]} appears twice"
        return
    leader: dict[int, int] = {}
    for index, (u, v) in enumerate(edges):
        ours, theirs = _root(leader, u), _root(leader, v)
        if ours != theirs:
            leader[ours] = theirs
        elif kind == "tree":
            yield index, f"the edge {u} {v} closes a cycle"
    if count - len(leader) > 1:
        yield None, f"the graph falls into {count - len(leader)} parts"


def _root(leader: dict[int, int], vertex: int) -> int:
    while vertex in leader:
        parent = leader[vertex]
        leader[vertex] = leader.get(parent, parent)
        vertex = parent
    return vertex
