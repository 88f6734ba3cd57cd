"""Read an input's text into values, checking its layout and bounds, and write values as text."""

import contextlib
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import msgspec

from judge.display import counted, printable, shortened
from judge.inputs.errors import ExpressionError, InvalidInputError
from judge.inputs.language.domains import Domain, Strings
from judge.inputs.language.expressions import Values, names_in, rows
from judge.inputs.language.structure import Body, Grammar, Line, Position, Repeat, Variable

# A repeat whose steps may all be empty could otherwise count for ever.
_MAX_EMPTY_STEPS = 1_000_000
_INTEGERS = msgspec.json.Decoder(list[int])


class Reader:
    """Blanks at the ends of lines, and empty lines at the end, are forgiven; nothing else is."""

    def __init__(self, grammar: Grammar, text: bytes) -> None:
        self._grammar = grammar
        self._lines = text.rstrip().split(b"\n") if text.strip() else []
        self._read = 0
        self._empty_steps = 0
        self._values: Values = {}
        # (name, "minimum" or "maximum") for each bound that a value meets.
        self.reached: set[tuple[str, str]] = set()

    def read(self) -> Values:
        try:
            self._body(self._grammar.body)
        except ExpressionError as error:
            raise InvalidInputError(
                max(self._read, 1), f"a bound or count fails: {error}"
            ) from None
        if self._read < len(self._lines):
            extra = next(i for i in range(self._read, len(self._lines)) if self._lines[i].strip())
            found = _quoted(self._lines[extra][:100].decode(errors="surrogateescape"))
            raise InvalidInputError(extra + 1, f"expected the end of the input, found {found}")
        return self._values

    def _body(self, body: Body) -> None:
        for item in body:
            if isinstance(item, Line):
                self._line(item)
            elif not self._table(item):
                self._repeat(item)

    def _count(self, axis: str) -> int:
        count = self._grammar.axes[axis].count.value(self._values)
        if count < 0 or not isinstance(count, int):
            raise InvalidInputError(max(self._read, 1), f"the count of a list comes to {count}")
        return count

    def _repeat(self, item: Repeat) -> None:
        columns: dict[str, list[Any]] = {name: [] for name in self._grammar.axes[item.axis].columns}
        for _ in range(self._count(item.axis)):
            before = self._read
            self._body(item.body)
            self._empty_steps += self._read == before or before >= len(self._lines)
            if self._empty_steps > _MAX_EMPTY_STEPS:
                raise InvalidInputError(before, f"over {_MAX_EMPTY_STEPS:,} empty repetitions")
            for name, column in columns.items():
                column.append(self._values[name])
        self._values.update(columns)

    def _table(self, item: Repeat) -> bool:
        """Read a whole repeat at once if it is simple and valid; faults take the slow way."""
        columns, count = integer_table(item), self._count(item.axis)
        bounds = (bound for each in columns for bound in (each.domain.low, each.domain.high))
        if not columns or count < 10 or names_in(*bounds) & {each.name for each in columns}:
            return False
        lines = self._lines[self._read : self._read + min(count, len(self._lines))]
        if len(lines) < count or set(map(bytes.count, lines, repeat(b" "))) != {len(columns) - 1}:
            return False
        numbers = _integers(b" ".join(lines)) or []
        table = {each.name: numbers[i :: len(columns)] for i, each in enumerate(columns)}
        if len(numbers) != count * len(columns):
            return False
        if not all(self._within_bounds(each, table[each.name]) for each in columns):
            return False
        self._values.update(table)
        self._read += count
        return True

    def _line(self, line: Line) -> None:
        is_past_end = self._read >= len(self._lines)
        text = b"" if is_past_end else self._lines[self._read].rstrip()
        self._read += 1
        if len(line.variables) == 1 and self._array_at_once(line.variables[0], text):
            return
        if text[:1].isspace() or b"  " in text or b"\t" in text:
            raise InvalidInputError(self._read, "values must be separated by single spaces")
        tokens = text.decode(errors="surrogateescape").split(" ") if text else []
        used = 0
        for variable in line.variables:
            count = self._count(variable.name) if variable.is_array else 1
            own = tokens[used : used + min(count, len(tokens))]
            if not own and count == 1 and self._may_be_empty(variable):
                own = [""]
            if len(own) < count:
                wanted = f"{counted(count, 'value')} of " if variable.is_array else ""
                end = f"the end of the {'input' if is_past_end else 'line'}"
                raise InvalidInputError(
                    self._read, f"expected {wanted}{variable.name}, found {len(own) or end}"
                )
            self._take(variable, own)
            used += count
        if used < len(tokens):
            cause = f"expected {counted(used, 'value')}, found {len(tokens):,}"
            raise InvalidInputError(self._read, f"{cause}; {_quoted(tokens[used])} is one too many")

    def _may_be_empty(self, variable: Variable) -> bool:
        return isinstance(variable.domain, Strings) and variable.domain.codes(self._values)[0] <= 0

    def _array_at_once(self, variable: Variable, text: bytes) -> bool:
        if not (variable.is_array and type(variable.domain) is Domain):
            return False
        numbers = _integers(text)
        if not numbers or len(numbers) != self._count(variable.name):
            return False
        self._values[variable.name] = numbers
        return self._within_bounds(variable, numbers)

    def _within_bounds(self, variable: Variable, codes: list[int]) -> bool:
        low, high = variable.domain.codes(self._values)
        least, most = min(codes), max(codes)
        if least == low:
            self.reached.add((variable.name, "minimum"))
        if most == high:
            self.reached.add((variable.name, "maximum"))
        return low <= least and most <= high

    def _take(self, variable: Variable, tokens: list[str]) -> None:
        domain = variable.domain
        taken = []
        for index, token in enumerate(tokens):
            try:
                taken.append(domain.parse(token))
            except ValueError as error:
                raise self._bad_value(variable, index, token, str(error)) from None
        codes = list(map(domain.code, taken))
        if codes and not self._within_bounds(variable, codes):
            low, high = domain.codes(self._values)
            index = next(i for i, code in enumerate(codes) if not low <= code <= high)
            complaint = f"{domain.complaint(codes[index], low, high)} ({variable.bounds_text})"
            raise self._bad_value(variable, index, tokens[index], complaint)
        self._values[variable.name] = taken if variable.is_array else taken[0]

    def _bad_value(
        self, variable: Variable, index: int, token: str, cause: str
    ) -> InvalidInputError:
        name = f"{variable.name}[{index + 1}]" if variable.is_array else variable.name
        return InvalidInputError(self._read, f"{name} = {printable(shortened(token, 40))} {cause}")


def _integers(text: bytes) -> list[int] | None:
    """JSON's integers are as strict as ours, and msgspec parses them far faster than `int`."""
    if not text.translate(None, b"0123456789- ") and b"-0" not in text:
        with contextlib.suppress(msgspec.DecodeError):
            return _INTEGERS.decode(b"[%b]" % text.replace(b" ", b","))
    return None


def _quoted(text: str) -> str:
    return f"'{printable(shortened(text, 40))}'"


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
