"""A block once it is understood."""

from collections.abc import Iterator

from msgspec import Struct

from judge.inputs.language.domains import Domain, Strings
from judge.inputs.language.expressions import Expression, Values, names_in, rows

# The axes around something, outermost first.
Place = tuple[str, ...]
# One step along each of those axes.
Position = tuple[int, ...]


class Variable(Struct, frozen=True):
    name: str
    domain: Domain
    # The bounds as they were written, for messages.
    bounds_text: str
    place: Place

    @property
    def is_array(self) -> bool:
        return self.place[-1:] == (self.name,)


class Line(Struct, frozen=True):
    variables: tuple[Variable, ...]


class Repeat(Struct, frozen=True):
    axis: str
    body: "Body"


Body = tuple[Line | Repeat, ...]


class Axis(Struct, frozen=True):
    count: Expression
    # Every name that varies along it, those of inner axes included.
    columns: tuple[str, ...]


class Relation(Struct, frozen=True):
    text: str
    # It holds at each step along these axes.
    place: Place
    left: Expression
    symbol: str
    right: Expression


class Property(Struct, frozen=True):
    """A rule about whole columns, such as `distinct(a)` or `tree(N, u, v)`."""

    text: str
    place: Place
    kind: str
    axis: str
    columns: tuple[str, ...]
    # The number of vertices, for a graph.
    vertices: Expression | None = None


class Grammar(Struct, frozen=True):
    body: Body
    variables: dict[str, Variable]
    axes: dict[str, Axis]
    comparisons: tuple[Relation, ...]
    properties: tuple[Property, ...]
    # The grammar that this one narrows.
    base: "Grammar | None" = None

    def steps(self, values: Values, place: Place) -> Iterator[tuple[Position, Values]]:
        """`values` as seen from each step along the axes of `place`."""
        if not place:
            yield (), values
            return
        for path, outer in self.steps(values, place[:-1]):
            for index, view in enumerate(rows(outer, self.axes[place[-1]].columns)):
                yield (*path, index), view

    def with_dependencies(self, names: set[str]) -> set[str]:
        """`names`, and all that their bounds and counts depend on."""
        found = set(names)
        for variable in reversed(self.variables.values()):
            if variable.name in found:
                counts = (self.axes[axis].count for axis in variable.place)
                found |= names_in(variable.domain.low, variable.domain.high, *counts)
        return found

    def sizes(self) -> set[str]:
        """The variables that decide how long an input is."""
        deciding = [axis.count for axis in self.axes.values()]
        deciding += [rule.vertices for rule in self.properties if rule.vertices]
        for variable in self.variables.values():
            if isinstance(variable.domain, Strings):
                deciding += (variable.domain.low, variable.domain.high)
        return self.with_dependencies(names_in(*deciding))

    def first_label(self, rule: Property) -> int:
        """Vertices and permutations count from 0 if their variables may be 0, or else from 1."""
        lows = (self.variables[name].domain.low for name in rule.columns)
        return 0 if any(not names_in(low) and low.value({}) == 0 for low in lows) else 1
