"""What the names in an expression mean, and where in the input it can be evaluated."""

from collections.abc import Collection

from judge.errors import did_you_mean
from judge.inputs.errors import ExpressionError
from judge.inputs.language.domains import Strings
from judge.inputs.language.expressions import (
    Aggregate,
    Expression,
    Length,
    Name,
    Operation,
    names_in,
    parts,
)
from judge.inputs.language.structure import Place, Variable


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
