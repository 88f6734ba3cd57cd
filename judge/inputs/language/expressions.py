"""Expressions over the values of an input, and their evaluation."""

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from judge.inputs.errors import ExpressionError

Number = int | Fraction
Values = dict[str, Any]

# About 4,000 digits, which is also as far as `int` will parse.
MAX_BITS = 13_000


class Constant(Struct, frozen=True):
    number: Number

    def value(self, values: Values) -> Number:
        return self.number


class Name(Struct, frozen=True):
    name: str

    def value(self, values: Values) -> Number:
        number: Number = values[self.name]
        return number


class Length(Struct, frozen=True):
    """Of a string."""

    name: str

    def value(self, values: Values) -> Number:
        return len(values[self.name])


class Operation(Struct, frozen=True):
    symbol: str
    left: "Expression"
    right: "Expression"

    def value(self, values: Values) -> Number:
        return OPERATIONS[self.symbol](self.left.value(values), self.right.value(values))


class Aggregate(Struct, frozen=True):
    """The `sum`, `min` or `max` of an expression along one axis."""

    function: str
    operand: "Expression"
    axis: str
    # The names in the operand that vary along the axis.
    columns: tuple[str, ...]

    def value(self, values: Values) -> Number:
        if isinstance(self.operand, Name):
            items: list[Number] = values[self.operand.name]
        else:
            items = [self.operand.value(row) for row in rows(values, self.columns)]
        if self.function == "sum":
            return sum(items)
        return (min if self.function == "min" else max)(items, default=0)


Expression = Constant | Name | Length | Operation | Aggregate


def rows(values: Values, columns: Sequence[str]) -> Iterator[Values]:
    """`values` as seen from each step along an axis. One dictionary is reused for all."""
    view = dict(values)
    for row in zip(*(values[name] for name in columns), strict=True):
        view.update(zip(columns, row, strict=True))
        yield view


def parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Operation):
        yield from parts(expression.left)
        yield from parts(expression.right)
    elif isinstance(expression, Aggregate):
        yield from parts(expression.operand)


def names_in(*expressions: Expression) -> set[str]:
    every = (part for expression in expressions for part in parts(expression))
    return {part.name for part in every if isinstance(part, Name | Length)}


def _divide(left: Number, right: Number) -> Number:
    if right == 0:
        raise ExpressionError("division by zero")
    return (
        left // right if isinstance(left, int) and isinstance(right, int) else Fraction(left, right)
    )


def _remainder(left: Number, right: Number) -> Number:
    if right == 0:
        raise ExpressionError("division by zero")
    return left % right


def _bits(number: Number) -> int:
    return max(abs(number.numerator), number.denominator).bit_length() - 1


def _multiply(left: Number, right: Number) -> Number:
    if _bits(left) + _bits(right) > MAX_BITS:
        raise ExpressionError("a product has too many digits")
    return left * right


def _power(base: Number, exponent: Number) -> Number:
    if not isinstance(exponent, int):
        raise ExpressionError("an exponent must be an integer")
    if abs(exponent) * _bits(base) > MAX_BITS // 2:
        raise ExpressionError("a power has too many digits")
    result: Number = base ** abs(exponent)
    return result if exponent >= 0 else _divide(Fraction(1), result)


OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "%": _remainder,
    "^": _power,
    "min": min,
    "max": max,
}
COMPARISONS: dict[str, Callable[[Number, Number], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
