"""Reach into the nested lists of one column."""

from collections.abc import Callable, Iterator
from typing import Any

from judge.grammar.structure import Position


def paths(nested: Any, depth: int) -> Iterator[Position]:
    if depth == 0:
        yield ()
        return
    for index, item in enumerate(nested):
        yield from ((index, *rest) for rest in paths(item, depth - 1))


def item_at(nested: Any, path: Position) -> Any:
    """None if the path leads nowhere, as it may once the values have shrunk."""
    for index in path:
        if index >= len(nested):
            return None
        nested = nested[index]
    return nested


def replaced(nested: Any, path: Position, item: Any) -> Any:
    if not path:
        return item
    index = path[0]
    return [*nested[:index], replaced(nested[index], path[1:], item), *nested[index + 1 :]]


def leaves(nested: Any) -> list[Any]:
    if not isinstance(nested, list):
        return [nested]
    if nested and isinstance(nested[0], list):
        return [leaf for item in nested for leaf in leaves(item)]
    return nested


def mapped(nested: Any, change: Callable[[Any], Any]) -> Any:
    return [mapped(item, change) for item in nested] if isinstance(nested, list) else change(nested)
