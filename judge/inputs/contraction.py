"""Take vertices out of a graph by merging them into neighbours, so that a tree stays a tree."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Edges = Sequence[tuple[Any, ...]]


class Merge(NamedTuple):
    # The new label for each old one. They close up, and keep their order.
    labels: dict[int, int]
    # The places of the vertices that have gone, and of the edges that were contracted.
    gone: frozenset[int]
    rows: frozenset[int]


def contracted(edges: Edges, labels: range, leaving: Sequence[int]) -> Merge:
    """One that has no neighbour is dropped. At least one vertex stays."""
    heirs, rows, gone = {label: label for label in labels}, set(), set(leaving[: len(labels) - 1])

    def heir_of(label: int) -> int:
        while heirs[label] != label:
            heirs[label] = heirs[heirs[label]]
            label = heirs[label]
        return label

    for row, ends in enumerate(edges):
        first, second = map(heir_of, ends)
        if first not in gone:
            first, second = second, first
        if first in gone and first != second:
            heirs[first] = second
            rows.add(row)
    kept = {old: new for new, old in enumerate((n for n in labels if n not in gone), labels.start)}
    new_labels = {old: kept.get(heir_of(old), labels.start) for old in labels}
    return Merge(new_labels, frozenset(label - labels.start for label in gone), frozenset(rows))


def outermost_first(edges: Edges, labels: range) -> list[int]:
    """Each comes before the one that leads to it, so a run of them is a few whole branches."""
    neighbours: dict[int, list[int]] = {label: [] for label in labels}
    for first, second in edges:
        neighbours[first].append(second)
        neighbours[second].append(first)
    order: dict[int, None] = {}
    pending = list(reversed(labels))
    while pending:
        if (label := pending.pop()) not in order:
            order[label] = None
            pending += neighbours[label]
    return list(reversed(order))
