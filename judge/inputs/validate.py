"""Decide whether a text is a valid input."""

from typing import NamedTuple

from judge.inputs import properties
from judge.inputs.errors import ExpressionError, InvalidInputError
from judge.inputs.language.domains import Strings
from judge.inputs.language.expressions import COMPARISONS, Aggregate, Constant, Values, names_in
from judge.inputs.language.structure import Grammar, Position, Property, Relation
from judge.inputs.reading import Reader
from judge.inputs.rendering import line_of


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
            fault = next(properties.faults(grammar, rule, view), None)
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
