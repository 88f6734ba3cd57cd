"""Parse expressions, ranges and rules, and give their names meaning. Nothing goes to `eval`."""

import re
from collections.abc import Collection
from fractions import Fraction
from functools import reduce
from typing import Protocol

from judge.display import shortened
from judge.errors import did_you_mean
from judge.inputs.errors import ExpressionError
from judge.inputs.language.domains import Strings
from judge.inputs.language.expressions import (
    COMPARISONS,
    OPERATIONS,
    Aggregate,
    Constant,
    Expression,
    Length,
    Name,
    Number,
    Operation,
    names_in,
    parts,
)
from judge.inputs.language.structure import Place, Variable

NAME = r"[^\W\d]\w*"
MAX_TOKENS = 100

_TOKEN = re.compile(
    rf"[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{{1,3}}\b)?|{NAME}|\.\.|\*\*|//|[<>=!]=|\S"
)
_SPELLINGS = {"**": "^", "//": "/", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "−": "-"}
_FUNCTIONS = ("sum", "min", "max", "abs", "len")


class Names(Protocol):
    """Gives meaning to the names in an expression."""

    def number(self, name: str) -> Expression: ...
    def length(self, name: str) -> Expression: ...
    def aggregate(self, function: str, operand: Expression) -> Expression: ...


class Parser:
    def __init__(self, text: str, scope: Names) -> None:
        self._scope = scope
        self._tokens = [_SPELLINGS.get(token, token) for token in _TOKEN.findall(text)][::-1]
        if len(self._tokens) > MAX_TOKENS or any(len(token) > 100 for token in self._tokens):
            raise ExpressionError(f"longer than the limit of {MAX_TOKENS} symbols")

    def whole_expression(self) -> Expression:
        expression = self.expression()
        self.expect("")
        return expression

    def whole_range(self) -> tuple[Expression, Expression]:
        low = self.expression()
        high = self.expression() if self.accept("..") else low
        self.expect("", "a range such as 1..10^5")
        return low, high

    def whole_comparison(self) -> list[tuple[Expression, str, Expression]]:
        """`a <= b < c` gives two."""
        links = []
        left = self.expression()
        while symbol := self.accept(*COMPARISONS):
            right = self.expression()
            links.append((left, symbol, right))
            left = right
        self.expect("" if links else "<=", "a comparison such as N <= M")
        self.expect("")
        return links

    def expression(self) -> Expression:
        left = self._term()
        while symbol := self.accept("+", "-"):
            left = operation(symbol, left, self._term())
        return left

    def accept(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else ""

    def expect(self, token: str, description: str = "") -> None:
        if not self.accept(token) and (token or self._tokens):
            raise self._unexpected(description or (f"'{token}'" if token else "nothing more"))

    def name(self) -> str:
        if not (self._tokens and re.fullmatch(NAME, self._tokens[-1])):
            raise self._unexpected("a number or a name")
        return self._tokens.pop()

    def _unexpected(self, wanted: str) -> ExpressionError:
        found = f"'{shortened(self._tokens[-1], 30)}'" if self._tokens else "the end"
        return ExpressionError(f"expected {wanted}, found {found}")

    def _term(self) -> Expression:
        left = self._signed()
        while symbol := self.accept("*", "/", "%"):
            left = operation(symbol, left, self._signed())
        return left

    def _signed(self) -> Expression:
        if symbol := self.accept("-", "+"):
            return operation(symbol, Constant(0), self._signed())
        base = self._atom()
        return operation("^", base, self._signed()) if self.accept("^") else base

    def _atom(self) -> Expression:
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self._tokens and self._tokens[-1][0] in "0123456789":
            return Constant(whole_if_possible(Fraction(self._tokens.pop().replace("_", ""))))
        name = self.name()
        return self._call(name) if self.accept("(") else self._scope.number(name)

    def _call(self, function: str) -> Expression:
        if function not in _FUNCTIONS:
            known = (*_FUNCTIONS, *PROPERTIES)
            raise ExpressionError(f"cannot use '{function}' here{did_you_mean(function, known)}")
        arguments = [self._scope.length(self.name()) if function == "len" else self.expression()]
        while function in ("min", "max") and self.accept(","):
            arguments.append(self.expression())
        self.expect(")")
        first = arguments[0]
        if function == "len":
            return first
        if function == "abs":
            return operation("max", first, operation("-", Constant(0), first))
        if len(arguments) == 1:
            return self._scope.aggregate(function, first)
        return reduce(lambda left, right: operation(function, left, right), arguments)


PROPERTIES = ("distinct", "sorted", "permutation", "tree", "simple_graph", "connected")


def operation(symbol: str, left: Expression, right: Expression) -> Expression:
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(whole_if_possible(OPERATIONS[symbol](left.number, right.number)))
    return Operation(symbol, left, right)


def whole_if_possible(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


class NameScope:
    """It fills up as the format is read, so an expression sees only what comes before it."""

    def __init__(self, declared: Collection[str]) -> None:
        self._declared = declared
        self.variables: dict[str, Variable] = {}
        self.counts: dict[str, Expression] = {}

    def variable(self, name: str) -> Variable:
        if name in self.variables:
            return self.variables[name]
        if name in self._declared:
            raise ExpressionError(f"'{name}' is not read before this point")
        raise ExpressionError(f"unknown name '{name}'{did_you_mean(name, self._declared)}")

    def number(self, name: str) -> Expression:
        if not self.variable(name).domain.is_numeric:
            raise ExpressionError(f"'{name}' is text, not a number; did you mean len({name})?")
        return Name(name)

    def length(self, name: str) -> Expression:
        variable = self.variable(name)
        if isinstance(variable.domain, Strings):
            return Length(name)
        if not variable.is_array:
            raise ExpressionError(f"len needs a string or an array, and '{name}' is neither")
        return self.counts[name]

    def aggregate(self, function: str, operand: Expression) -> Expression:
        place = self.place_of(operand)
        if not place:
            raise ExpressionError(f"{function} needs an array, or a value inside a repeat")
        columns = (name for name in names_in(operand) if place[-1] in self.variables[name].place)
        return Aggregate(function, operand, place[-1], tuple(sorted(columns)))

    def place_of(self, *expressions: Expression, around: Place = ()) -> Place:
        """The innermost place, at or inside `around`, that holds all that the expressions need."""
        places = [around, *map(self._needed_by, expressions)]
        innermost = max(places, key=len)
        if any(innermost[: len(place)] != place for place in places):
            raise ExpressionError("it mixes values from separate arrays or repeats")
        for part in (part for expression in expressions for part in parts(expression)):
            if isinstance(part, Aggregate) and part.axis in innermost:
                raise ExpressionError(f"{part.function} cannot be used inside what it ranges over")
        return innermost

    def require_known_at(self, place: Place, *expressions: Expression) -> None:
        if self.place_of(*expressions, around=place) != place:
            raise ExpressionError("it needs one value but names many; use sum, min or max")

    def _needed_by(self, expression: Expression) -> Place:
        match expression:
            case Name(name) | Length(name):
                return self.variables[name].place
            case Operation(_, left, right):
                return self.place_of(left, right)
            case Aggregate(_, operand, _, _):
                return self.place_of(operand)[:-1]
        return ()
