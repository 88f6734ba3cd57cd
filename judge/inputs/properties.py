"""Check the rules about whole columns. Each check yields the index and cause of its faults."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from judge.display import shortened
from judge.inputs.language.expressions import Values
from judge.inputs.language.structure import Grammar, Property

Faults = Iterator[tuple[int | None, str]]


def faults(grammar: Grammar, rule: Property, values: Values) -> Faults:
    columns = [values[name] for name in rule.columns]
    domains = [grammar.variables[name].domain for name in rule.columns]

    def text(index: int) -> str:
        words = (
            domain.text(column[index]) for domain, column in zip(domains, columns, strict=True)
        )
        return shortened(" ".join(words), 40)

    if rule.vertices:
        count = int(rule.vertices.value(values))
        yield from _graph_faults(rule.kind, count, grammar.first_label(rule), *columns)
    elif rule.kind == "sorted":
        falls = (i for i, (a, b) in enumerate(pairwise(columns[0]), 1) if a > b)
        yield from ((index, f"{text(index)} comes after {text(index - 1)}") for index in falls)
    else:
        if rule.kind == "permutation":
            yield from _out_of_range(columns[0], grammar.first_label(rule), len(columns[0]))
        items = columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))
        yield from ((index, f"{text(index)} appears twice") for index in _repeats(items))


def _repeats(items: Sequence[Any]) -> Iterator[int]:
    if len(set(items)) < len(items):
        first_at: dict[Any, int] = {}
        yield from (i for i, item in enumerate(items) if first_at.setdefault(item, i) != i)


def _out_of_range(labels: Sequence[int], first: int, count: int) -> Faults:
    for index, label in enumerate(labels):
        if not first <= label < first + count:
            yield index, f"{label} is not in {first}..{first + count - 1}"


def _graph_faults(kind: str, count: int, first: int, us: list[int], vs: list[int]) -> Faults:
    yield from _out_of_range(us, first, count)
    yield from _out_of_range(vs, first, count)
    edges = list(zip(us, vs, strict=True))
    if kind == "simple_graph":
        yield from ((i, f"{u} {v} is a loop") for i, (u, v) in enumerate(edges) if u == v)
        for index in _repeats([(u, v) if u < v else (v, u) for u, v in edges]):
            yield index, f"the edge {us[index]} {vs[index]} appears twice"
        return
    leader: dict[int, int] = {}
    for index, (u, v) in enumerate(edges):
        ours, theirs = _root(leader, u), _root(leader, v)
        if ours != theirs:
            leader[ours] = theirs
        elif kind == "tree":
            yield index, f"the edge {u} {v} closes a cycle"
    if count - len(leader) > 1:
        yield None, f"the graph falls into {count - len(leader)} parts"


def _root(leader: dict[int, int], vertex: int) -> int:
    while vertex in leader:
        parent = leader[vertex]
        leader[vertex] = leader.get(parent, parent)
        vertex = parent
    return vertex
