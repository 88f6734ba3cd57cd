"""From values to the text of an input."""

from collections.abc import Iterator

import msgspec

from judge.inputs.language.domains import Domain
from judge.inputs.language.expressions import Values, rows
from judge.inputs.language.structure import Body, Grammar, Line, Position, Repeat, Variable


def render(grammar: Grammar, values: Values) -> bytes:
    return b"".join(_pieces(grammar, grammar.body, values))


def _pieces(grammar: Grammar, body: Body, values: Values) -> Iterator[bytes]:
    for item in body:
        if isinstance(item, Line):
            words = (_words(variable, values[variable.name]) for variable in item.variables)
            yield b" ".join(filter(None, words)) + b"\n"
        elif columns := integer_table(item):
            table = list(zip(*(values[column.name] for column in columns), strict=True))
            if table:
                text = msgspec.json.encode(table)[2:-2]
                yield text.replace(b"],[", b"\n").replace(b",", b" ") + b"\n"
        else:
            for row in rows(values, grammar.axes[item.axis].columns):
                yield from _pieces(grammar, item.body, row)


def _words(variable: Variable, value: object) -> bytes:
    if not isinstance(value, list):
        return variable.domain.text(value).encode()
    if type(variable.domain) is Domain:
        # Several times faster than joining `str` of each.
        return msgspec.json.encode(value)[1:-1].replace(b",", b" ")
    return " ".join(map(variable.domain.text, value)).encode()


def integer_table(repeat: Repeat) -> tuple[Variable, ...]:
    """The columns, if the repeat is one line of plain integers, which can be handled in bulk."""
    match repeat.body:
        case (Line(variables),):
            if all(type(each.domain) is Domain and not each.is_array for each in variables):
                return variables
    return ()


def line_of(grammar: Grammar, values: Values, name: str, path: Position) -> int:
    """The line that holds this value of `name`; the last one, if `path` names several."""
    found = 1
    for number, (line, line_path) in enumerate(_lines(grammar, grammar.body, values, ()), 1):
        shared = min(len(path), len(line_path))
        if grammar.variables[name] in line.variables and line_path[:shared] == path[:shared]:
            found = number
    return found


def _lines(
    grammar: Grammar, body: Body, values: Values, path: Position
) -> Iterator[tuple[Line, Position]]:
    for item in body:
        if isinstance(item, Line):
            yield item, path
        else:
            for index, row in enumerate(rows(values, grammar.axes[item.axis].columns)):
                yield from _lines(grammar, item.body, row, (*path, index))
