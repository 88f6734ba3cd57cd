"""Read a YAML file into typed structs, with errors that name the file, the line and the key."""

from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from judge.display import MIB, shortened
from judge.errors import UsageError, did_you_mean
from judge.files.text import read_text, shown, with_constants
from judge.loaders import yaml_tree
from judge.loaders.scalars import Scalar, parse_builtin
from judge.loaders.yaml_tree import Node

T = TypeVar("T")
Keys = tuple[str | int, ...]

MAX_SPEC_BYTES = MIB


class Document:
    """A missing file reads as an empty one."""

    def __init__(self, path: Path, constants: Mapping[str, str] | None = None) -> None:
        self.name = shown(path)
        text = read_text(path, MAX_SPEC_BYTES) if path.exists() else ""
        if constants:
            text = with_constants(text.encode(), constants).decode()
        self.root = yaml_tree.parse(text, self.name)

    def read(self, kind: type[T]) -> T:
        """The whole file as a `kind`. Each struct says whether it forbids unknown keys."""
        result: T = self.convert(self.root, kind, ())
        return result

    def error(self, keys: Keys, cause: str, *, line_within: int = 0) -> UsageError:
        return UsageError(self.remark(keys, cause, line_within=line_within))

    def remark(self, keys: Keys, text: str, *, line_within: int = 0) -> str:
        node = self.root
        for key in keys:
            if isinstance(node.value, dict) and isinstance(key, str):
                node = node.value.get(key, node)
            elif isinstance(node.value, list) and isinstance(key, int):
                node = node.value[key]
        line = node.line + (line_within if node.is_block else 0)
        key_path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        where = f"{self.name}:{line}: " + (f"{shortened(key_path[1:], 80)}: " if keys else "")
        return where + text

    def convert(self, node: Node, kind: Any, keys: Keys) -> Any:
        if kind is Node:
            return node
        options = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        fitting = [option for option in options if _shape(option) is type(node.value)]
        if not fitting:
            wanted = " or ".join(dict.fromkeys(_SHAPE_NAMES[_shape(each)] for each in options))
            found = _SHAPE_NAMES[type(node.value)]
            raise self.error(keys, f"expected {wanted.removesuffix(' or ')}, got {found}")
        # Editors see `5` as a number, so a schema allows one; here it is text that parses later.
        kind = str if str in fitting else fitting[0]
        if isinstance(node.value, str):
            return self._scalar(node.value, kind, keys)
        item_kind = get_args(kind)[-1] if get_args(kind) else None
        if isinstance(node.value, list):
            items = enumerate(node.value)
            return [self.convert(item, item_kind, (*keys, index)) for index, item in items]
        if item_kind is None:
            return self._struct(node.value, kind, keys)
        return {
            key: self.convert(item, item_kind, (*keys, key)) for key, item in node.value.items()
        }

    def _scalar(self, text: str, kind: Any, keys: Keys) -> Any:
        if get_origin(kind) is Literal:
            if text not in get_args(kind):
                hint = did_you_mean(text, get_args(kind))
                raise self.error(keys, f"unknown value '{shortened(text, 40)}'{hint}")
            return text
        try:
            return kind.parse(text) if issubclass(kind, Scalar) else parse_builtin(text, kind)
        except ValueError as error:
            raise self.error(keys, shortened(str(error), 300)) from None

    def _struct(self, items: dict[str, Node], kind: Any, keys: Keys) -> Any:
        fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
        values = {}
        for key, item in items.items():
            if key in fields:
                if item.quoted or item.value not in ("", "~", "null"):
                    values[fields[key].name] = self.convert(item, fields[key].type, (*keys, key))
            elif kind.__struct_config__.forbid_unknown_fields:
                raise self.error((*keys, key), f"unknown key{did_you_mean(key, fields)}")
        for key, field in fields.items():
            if field.required and field.name not in values:
                raise self.error(keys, f"the key '{key}' is required")
        return kind(**values)


_SHAPE_NAMES = {str: "a single value", list: "a list", dict: "keys with values", NoneType: ""}


def _shape(kind: Any) -> type:
    origin = get_origin(kind) or kind
    if origin in (list, dict, NoneType):
        shape: type = origin
        return shape
    return dict if isinstance(origin, type) and issubclass(origin, msgspec.Struct) else str
