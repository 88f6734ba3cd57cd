"""Read many like lines at once, and hold long columns in little memory."""

import contextlib
import operator
from array import array
from itertools import compress, repeat
from typing import Any

from judge.inputs.errors import ExpressionError
from judge.inputs.language.domains import Bound, Domain, each_of, integers
from judge.inputs.language.expressions import Values
from judge.inputs.language.structure import Either, Line, Variable

# (name, "minimum" or "maximum") for each bound that a value meets.
Reached = set[tuple[str, str]]

_INTEGER_TYPES = "bhiq"


def within_bounds(name: str, codes: list[int], low: Bound, high: Bound, reached: Reached) -> bool:
    slack = (
        min(codes) - low if isinstance(low, int) else min(map(operator.sub, codes, low)),
        high - max(codes) if isinstance(high, int) else min(map(operator.sub, high, codes)),
    )
    if slack[0] == 0:
        reached.add((name, "minimum"))
    if slack[1] == 0:
        reached.add((name, "maximum"))
    return min(slack) >= 0


def first_outside(codes: list[int], low: Bound, high: Bound) -> tuple[int, int, int]:
    """Its index, and its own bounds."""
    steps = enumerate(zip(codes, each_of(low), each_of(high), strict=False))
    return next((index, a, b) for index, (code, a, b) in steps if not a <= code <= b)


def read_table(
    layout: Line | Either, lines: list[bytes], values: Values, indices: Values, reached: Reached
) -> Values | None:
    """The columns; None if anything is unusual, which leaves the fault to a slower reading."""
    with contextlib.suppress(ValueError, ExpressionError):
        if isinstance(layout, Line):
            return _columns(layout.variables, lines, values, indices, reached)
        return _variants(layout, lines, values, indices, reached)
    return None


def _columns(
    variables: tuple[Variable, ...],
    lines: list[bytes],
    values: Values,
    indices: Values,
    reached: Reached,
) -> Values:
    width, text = len(variables), b" ".join(lines)
    if set(map(bytes.count, lines, repeat(b" "))) != {width - 1}:
        raise ValueError("another number of values")
    numbers = (
        integers(text) if all(type(variable.domain) is Domain for variable in variables) else None
    )
    if numbers and len(numbers) == width * len(lines):
        table = {variable.name: numbers[i::width] for i, variable in enumerate(variables)}
    elif "" in (tokens := text.decode().split(" ")):
        raise ValueError("an empty value")
    else:
        table = {
            variable.name: variable.domain.parse_all(tokens[i::width])
            for i, variable in enumerate(variables)
        }
    table |= indices
    for variable in variables:
        low, high = variable.domain.codes_along(values | table, table)
        if not within_bounds(
            variable.name, variable.domain.codes_of(table[variable.name]), low, high, reached
        ):
            raise ValueError("out of bounds")
    return table


def _variants(
    layout: Either, lines: list[bytes], values: Values, indices: Values, reached: Reached
) -> Values:
    words, _, rests = zip(*map(bytes.partition, lines, repeat(b" ")), strict=True)
    table: Values = {variable.name: [None] * len(lines) for variable in layout.variables}
    for word, line in layout.lines.items():
        is_own = list(map(word.encode().__eq__, words))
        steps, chosen = list(compress(range(len(lines)), is_own)), list(compress(rests, is_own))
        columns = {layout.selector.name: [word] * len(chosen)}
        if any(chosen) or (chosen and line.variables):
            given = {name: list(compress(column, is_own)) for name, column in indices.items()}
            columns |= _columns(line.variables, chosen, values, given, reached)
        for name in columns.keys() - indices:
            column = table[name]
            for step, value in zip(steps, columns[name], strict=True):
                column[step] = value
    if None in table[layout.selector.name]:
        raise ValueError("an unknown first word")
    return table | indices


def packed(column: Any, items: list[Any]) -> Any:
    """The column with the items added: the narrowest array that holds them, or else a list."""
    if isinstance(column, array) or not column:
        narrowest = _INTEGER_TYPES.index(column.typecode) if column else 0
        for code in _INTEGER_TYPES[narrowest:]:
            with contextlib.suppress(OverflowError, TypeError):
                more = array(code, items)
                if not column or column.typecode != code:
                    column = array(code, column)
                column.extend(more)
                return column
        column = list(column)
    column.extend(items)
    return column
