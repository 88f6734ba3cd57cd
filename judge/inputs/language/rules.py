"""From an entry of `require` to rules."""

import copy
import re
from collections.abc import Iterator

from judge.inputs.errors import CountInsideError
from judge.inputs.language.domains import Domain, Strings
from judge.inputs.language.expressions import (
    Expression,
    Logic,
    Name,
    Operation,
    Text,
    is_arithmetic,
)
from judge.inputs.language.names import NameScope
from judge.inputs.language.structure import Condition, Place, Property, Relation, Variable
from judge.inputs.language.syntax import GRAPHS, NAME, ORDERS, PROPERTIES, Parser
from judge.inputs.language.variables import require_integer

Rule = Relation | Condition | Property


def rules_of(text: str, scope: NameScope) -> list[Rule]:
    """Raises ValueError or ExpressionError."""
    named = (scope.variables[name] for name in re.findall(NAME, text) if name in scope.variables)
    scope.prefer_indices_of({axis for variable in named for axis in variable.place})
    parser = Parser(text, scope)
    if re.match(rf"({'|'.join(PROPERTIES)})\s*\(", text):
        return [_property(text, parser, scope)]
    try:
        return [_rule(text, test, scope) for test in conjuncts(parser.whole_test())]
    except CountInsideError:
        # The rule is about each line of the list, so it is each line that is counted.
        by_line = copy.copy(scope)
        by_line.listings = set()
        return [
            _rule(text, test, by_line) for test in conjuncts(Parser(text, by_line).whole_test())
        ]


def conjuncts(test: Expression) -> Iterator[Expression]:
    if isinstance(test, Logic) and test.symbol == "and":
        yield from conjuncts(test.left)
        yield from conjuncts(test.right)
    else:
        yield test


def _rule(text: str, test: Expression, scope: NameScope) -> Rule:
    place = scope.place_of(test)
    if isinstance(test, Operation) and is_arithmetic(test.left) and is_arithmetic(test.right):
        return Relation(text, place, test.left, test.symbol, test.right)
    return Condition(text, place, test)


def _property(text: str, parser: Parser, scope: NameScope) -> Property:
    kind, vertices = parser.name(), None
    parser.expect("(")
    if kind in GRAPHS:
        vertices = parser.expression()
        parser.expect(",", f"three arguments, as in {kind}(N, u, v)")
        require_integer(scope, vertices)
    if kind == "sorted" and parser.accept("-"):
        kind = "reverse_sorted"
    columns = [scope.variable(parser.name())]
    while (kind == "distinct" or (vertices and len(columns) < 2)) and parser.accept(","):
        columns.append(scope.variable(parser.name()))
    place = _common_place(kind, columns, scope, is_graph=vertices is not None)
    arguments = _arguments(kind, columns[0], parser, scope)
    parser.expect(")")
    parser.expect("")
    around = place[:-1]
    if vertices:
        scope.require_known_at(around, vertices, *arguments)
    names = tuple(column.name for column in columns)
    return Property(text, around, kind, place[-1], names, vertices, arguments)


def _common_place(kind: str, columns: list[Variable], scope: NameScope, *, is_graph: bool) -> Place:
    names = [column.name for column in columns]
    if len(set(names)) < len(names) or (is_graph and len(names) != 2):
        raise ValueError("expected different names, as in tree(N, u, v) or distinct(x, y)")
    place = scope.place_of(*map(Name, names))
    if not place or any(column.place != place for column in columns):
        raise ValueError(f"{kind} needs an array, or values inside one and the same repeat")
    takes_any = kind in ("distinct", "subset", "connected_cells", "reverse_sorted", *ORDERS)
    if not takes_any and not all(type(column.domain) is Domain for column in columns):
        raise ValueError(f"{kind} needs ranges of integers")
    return place


def _arguments(
    kind: str, column: Variable, parser: Parser, scope: NameScope
) -> tuple[Expression, ...]:
    if kind == "reachable":
        ends: list[Expression] = []
        while len(ends) < 2 and parser.accept(","):
            ends.append(parser.expression())
        require_integer(scope, *ends)
        return tuple(ends)
    if kind == "subset":
        parser.expect(",", "two lists, as in subset(a, b)")
        pool = scope.variable(parser.name())
        is_in_sight = pool.place and column.place[: len(pool.place) - 1] == pool.place[:-1]
        if not is_in_sight or pool.place[-1] in column.place[:-1] or pool is column:
            raise ValueError(f"'{pool.name}' must be another list, beside or around this one")
        if pool.domain.is_numeric != column.domain.is_numeric:
            raise ValueError("subset needs two lists of the same kind of value")
        return (Name(pool.name),)
    if kind == "connected_cells":
        parser.expect(",", 'the rows and their letters, as in connected_cells(row, ".")')
        letters = parser.quoted()
        if not isinstance(column.domain, Strings) or not scope.may_hold(column.domain, letters):
            raise ValueError(f"{column.name} must be strings that can hold '{letters}'")
        return (Text(letters),)
    return ()
