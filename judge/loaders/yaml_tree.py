"""YAML as a tree of text with line numbers.

No scalar is typed here: what `07`, `no` and `1e-6` mean depends on the key they belong to.
"""

from collections.abc import Iterator
from typing import NamedTuple

import yaml

from judge.errors import UsageError

MAX_DEPTH = 32
MAX_VALUES = 100_000
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node]"
    line: int
    quoted: bool = False
    # Counting each use of an alias anew.
    size: int = 1
    # A literal block starts on the line after its key.
    is_block: bool = False


def parse(text: str, name: str) -> Node:
    # Text copied from a web page has these where it shows spaces.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    # The C parser is much faster; the other has the same events.
    events = yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    try:
        return _Builder(events, name).document()
    except yaml.MarkedYAMLError as error:
        raise UsageError(_syntax_message(error, text, name)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UsageError(f"{name}:{line}: a control character is not allowed in YAML") from None


def _syntax_message(error: yaml.MarkedYAMLError, text: str, name: str) -> str:
    index = error.problem_mark.line if error.problem_mark else 0
    source = "".join(text.split("\n")[index : index + 1])
    if "nesting depth" in str(error.problem):  # Some builds of libyaml notice before we do.
        return f"{name}:{index + 1}: {_TOO_DEEP}"
    if "\t" in source:
        return f"{name}:{index + 1}: YAML does not allow a tab here; indent with spaces"
    hint = "; put text that starts with * in quotes" if "*" in source else ""
    return f"{name}:{index + 1}: invalid YAML: {error.problem}{hint}"


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], name: str) -> None:
        self._events = events
        self._name = name
        self._anchors: dict[str, Node] = {}
        self._values = 0

    def document(self) -> Node:
        root = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, depth=0)
                if root is not None and node.value:
                    raise self._error(node.line, "only one YAML document is allowed; remove '---'")
                root = root or node
        return root if root and root.value else Node({}, 1)

    def _node(self, event: yaml.Event, depth: int) -> Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if depth > MAX_DEPTH:
            raise self._error(line, _TOO_DEEP)
        anchor = getattr(event, "anchor", None)
        if isinstance(event, yaml.AliasEvent):
            if anchor not in self._anchors:
                raise self._error(line, f"unknown alias; put text like *{anchor} in quotes")
            self._count(self._anchors[anchor].size, line)
            return self._anchors[anchor]
        before = self._values
        self._count(1, line)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(event.value, line, bool(event.style), is_block=event.style == "|")
        else:
            items = [self._node(each, depth + 1) for each in self._until_end()]
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            value = self._mapping(items) if is_mapping else items
            node = Node(value, line, size=self._values - before)
        if anchor:
            self._anchors[anchor] = node
        return node

    def _until_end(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, items: list[Node]) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self._error(key.line, "a key must be plain text; put {…} and […] in quotes")
            if key.value in own:
                first = own[key.value].line
                cause = f"duplicate key '{key.value}', first on line {first}; remove one"
                raise self._error(key.line, cause)
            if key.value == "<<" and isinstance(value.value, dict):
                merged |= value.value
            else:
                own[key.value] = value._replace(line=key.line)
        return merged | own

    def _count(self, values: int, line: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            cause = f"more than the limit of {MAX_VALUES:,} values, with aliases expanded"
            raise self._error(line, cause)

    def _error(self, line: int, cause: str) -> UsageError:
        return UsageError(f"{self._name}:{line}: {cause}")
