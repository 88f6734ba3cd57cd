"""From an `InputBlock` to a `Grammar`, refusing whatever makes no sense."""

import contextlib
import re
from collections.abc import Iterator

from msgspec.structs import replace

from judge.display import shortened
from judge.errors import did_you_mean
from judge.inputs.errors import BlockError, ExpressionError
from judge.inputs.language.domains import Choices, Domain, Reals, Strings, alphabet_of
from judge.inputs.language.expressions import Constant, Expression, Name, names_in, parts
from judge.inputs.language.structure import (
    Axis,
    Body,
    Grammar,
    Line,
    Place,
    Property,
    Relation,
    Repeat,
    Variable,
)
from judge.inputs.language.syntax import NAME, PROPERTIES, NameScope, Parser, operation
from judge.model.input_block import InputBlock, VariableSpec

MAX_NESTING = 8
MAX_NAMES = 100
_DEFAULT_DIGITS = 6
_ITEM = re.compile(rf"({NAME})(?:\[([^\[\]]*)\])?(?:\s+|$)")


def compile_block(block: InputBlock) -> Grammar:
    """Raises BlockError. The keys of a fault in `narrowed` start with "narrowed"."""
    base = compile_block(replace(block, narrowed={})) if block.narrowed else None
    return _Compiler(block).grammar(base)


@contextlib.contextmanager
def _blaming(*keys: str | int, line: int = 0) -> Iterator[None]:
    try:
        yield
    except (ExpressionError, ValueError) as error:
        raise BlockError(keys, str(error), line) from None


class _Compiler:
    def __init__(self, block: InputBlock) -> None:
        self._block = block
        self._scope = NameScope(block.vars)
        numbered = enumerate(block.format.expandtabs().split("\n"), 1)
        # (line number, indentation, text), last line first.
        self._lines = [
            (number, len(line) - len(line.lstrip()), text)
            for number, line in numbered
            if (text := line.partition("#")[0].strip())
        ][::-1]

    def grammar(self, base: Grammar | None) -> Grammar:
        if not self._lines or len(self._block.vars) > MAX_NAMES:
            raise BlockError(("format",), f"needs at least a line, and at most {MAX_NAMES} names")
        body = self._body((), outer_indent=-1)
        variables = self._scope.variables
        for key, names in (("vars", self._block.vars), ("narrowed", self._block.narrowed)):
            for name in names:
                if name not in variables:
                    raise BlockError(
                        (key, name), f"not in the format{did_you_mean(name, variables)}"
                    )
        axes = {
            axis: Axis(count, tuple(each.name for each in variables.values() if axis in each.place))
            for axis, count in self._scope.counts.items()
        }
        rules: list[Relation | Property] = []
        for index, text in enumerate(self._block.require):
            with _blaming("require", index):
                rules += self._rules(text.strip())
        comparisons = tuple(rule for rule in rules if isinstance(rule, Relation))
        properties = tuple(rule for rule in rules if isinstance(rule, Property))
        return Grammar(body, variables, axes, comparisons, properties, base)

    def _body(self, place: Place, outer_indent: int) -> Body:
        body: list[Line | Repeat] = []
        own_indent = self._lines[-1][1] if self._lines else 0
        while self._lines and self._lines[-1][1] > outer_indent:
            number, indent, text = self._lines.pop()
            with _blaming("format", line=number):
                if indent != own_indent:
                    raise ValueError(f"'{shortened(text, 40)}' is indented unlike the line before")
                if match := re.fullmatch(r"repeat\b(.+)", text):
                    body.append(self._repeat(match[1], f"line {number}", place, indent))
                else:
                    body.append(Line(tuple(self._items(text, place))))
        return tuple(body)

    def _repeat(self, header: str, axis: str, place: Place, indent: int) -> Repeat:
        if not header.endswith(":"):
            raise ValueError("a repeat ends with a colon, as in 'repeat N:'")
        if len(place) >= MAX_NESTING:
            raise ValueError(f"nested deeper than the limit of {MAX_NESTING} repeats")
        self._count(axis, header[:-1], place)
        if not (body := self._body((*place, axis), indent)):
            raise ValueError("indent the lines to repeat")
        return Repeat(axis, body)

    def _count(self, axis: str, text: str, place: Place) -> None:
        count = Parser(text, self._scope).whole_expression()
        self._scope.require_known_at(place, count)
        self._require_integer(count)
        self._scope.counts[axis] = count

    def _require_integer(self, *expressions: Expression) -> None:
        domains = [self._scope.variables[name].domain for name in names_in(*expressions)]
        every = (part for expression in expressions for part in parts(expression))
        fractions = (part for part in every if isinstance(part, Constant) and part.number % 1)
        if any(isinstance(domain, Reals) for domain in domains) or any(fractions):
            raise ValueError("expected an integer expression; reals are written {real: 0..1}")

    def _items(self, text: str, place: Place) -> Iterator[Variable]:
        while text:
            if not (match := _ITEM.match(text)):
                raise ValueError(f"expected a name or name[count], found '{shortened(text, 40)}'")
            name, text = match[1], text[match.end() :]
            if name in self._scope.variables:
                raise ValueError(f"'{name}' appears twice; give one of them another name")
            if name not in self._block.vars:
                raise ValueError(f"'{name}' has no bounds; add it to vars")
            if match[2] is not None:
                self._count(name, match[2], place)
            variable = self._variable(name, place if match[2] is None else (*place, name))
            self._scope.variables[name] = variable
            yield variable

    def _variable(self, name: str, place: Place) -> Variable:
        spec = self._block.vars[name]
        with _blaming("vars", name):
            domain = self._domain(spec, place)
        if tighter := self._block.narrowed.get(name):
            with _blaming("narrowed", name):
                spec = _inheriting(tighter, spec)
                domain = _intersection(self._domain(spec, place), domain)
        return Variable(name, domain, spec.range or spec.real or spec.length, place)

    def _domain(self, spec: VariableSpec, place: Place) -> Domain:
        stated = [spec.range, spec.one_of, spec.chars, spec.real]
        if sum(map(bool, stated)) != 1 or bool(spec.chars) != bool(spec.length):
            raise ValueError("expected a range, {one_of: […]}, {chars: …, length: …} or {real: …}")
        if spec.digits is not None and not (spec.real and 0 <= spec.digits <= 100):
            raise ValueError("digits goes with real, and is between 0 and 100")
        if spec.one_of:
            if any(option.split() != [option] for option in spec.one_of):
                raise ValueError("each choice must be one word")
            return Choices.of(spec.one_of)
        low, high = Parser(spec.range or spec.real or spec.length, self._scope).whole_range()
        self._scope.require_known_at(place, low, high)
        if spec.real:
            domain: Domain = Reals(
                low, high, _DEFAULT_DIGITS if spec.digits is None else spec.digits
            )
        else:
            self._require_integer(low, high)
            domain = (
                Strings(low, high, alphabet_of(spec.chars)) if spec.chars else Domain(low, high)
            )
        return _unless_empty(domain, "the range is empty")

    def _rules(self, text: str) -> list[Relation] | list[Property]:
        parser = Parser(text, self._scope)
        if not re.match(rf"({'|'.join(PROPERTIES)})\s*\(", text):
            links = parser.whole_comparison()
            return [Relation(text, self._scope.place_of(a, b), a, s, b) for a, s, b in links]
        kind, vertices = parser.name(), None
        parser.expect("(")
        is_graph = kind in ("tree", "simple_graph", "connected")
        if is_graph:
            vertices = parser.expression()
            parser.expect(",", f"three arguments, as in {kind}(N, u, v)")
            self._require_integer(vertices)
        columns = [self._scope.variable(parser.name())]
        while (is_graph or kind == "distinct") and parser.accept(","):
            columns.append(self._scope.variable(parser.name()))
        parser.expect(")")
        parser.expect("")
        return [self._property(text, kind, columns, vertices)]

    def _property(
        self, text: str, kind: str, columns: list[Variable], vertices: Expression | None
    ) -> Property:
        names = tuple(column.name for column in columns)
        if len(set(names)) < len(names) or (vertices and len(names) != 2):
            raise ValueError("expected different names, as in tree(N, u, v) or distinct(x, y)")
        place = self._scope.place_of(*map(Name, names))
        if not place or any(column.place != place for column in columns):
            raise ValueError(f"{kind} needs an array, or values inside one and the same repeat")
        is_integer = all(type(column.domain) is Domain for column in columns)
        if not is_integer and kind not in ("distinct", "sorted"):
            raise ValueError(f"{kind} needs ranges of integers")
        if vertices:
            self._scope.require_known_at(place[:-1], vertices)
        return Property(text, place[:-1], kind, place[-1], names, vertices)


def _inheriting(tighter: VariableSpec, base: VariableSpec) -> VariableSpec:
    """A narrowed string or real need state only what changes."""
    if base.chars and not tighter.one_of:
        length = tighter.length or tighter.range or base.length
        return replace(tighter, range="", chars=tighter.chars or base.chars, length=length)
    if base.real and not tighter.one_of:
        digits = base.digits if tighter.digits is None else tighter.digits
        return replace(
            tighter, range="", real=tighter.real or tighter.range or base.real, digits=digits
        )
    return tighter


def _intersection(tighter: Domain, base: Domain) -> Domain:
    is_fixed_range = type(tighter) is Domain and not names_in(tighter.low, tighter.high)
    if is_fixed_range and isinstance(base, Choices) and base.is_numeric:
        least, most = tighter.codes({})
        if kept := [str(option) for option in base.options if least <= option <= most]:
            return Choices.of(tuple(kept))
    if tighter.is_numeric != base.is_numeric:
        raise ValueError("these bounds are for another kind of value")
    if isinstance(tighter, Choices) or isinstance(base, Choices):
        return tighter
    low, high = operation("max", tighter.low, base.low), operation("min", tighter.high, base.high)
    return _unless_empty(replace(tighter, low=low, high=high), "outside the bounds in input.vars")


def _unless_empty(domain: Domain, cause: str) -> Domain:
    if not names_in(domain.low, domain.high):
        low, high = domain.codes({})
        if low > high:
            raise ValueError(cause)
    return domain
