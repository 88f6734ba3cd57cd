"""Turn values into JSON and back. Nothing is ever unpickled, and no code crosses.

A scalar is itself. Any other value is a list that starts with a word, or with a number if it is
mutable. Both sides keep a copy of each mutable value under that number, and a message carries
those that are new or have changed. That keeps identity and cycles, and copies changes back.
"""

from __future__ import annotations

import builtins
import sys
import types
import weakref
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from operator import is_
from typing import Any

from . import values
from .handles import BASES, Carrier, Handle, Remote, handle_class, new_handle, specials_of
from .values import IMMUTABLES, MUTABLES, OBJECT, PLAIN_TYPES, SCALARS, Mutable, type_name

# Of tuples in tuples. Lists, dictionaries and nodes are sent side by side, so they have no depth.
MAX_DEPTH = 200
# While the shared values have no more items than this, each message looks at all for changes.
ALWAYS_WATCHED_ITEMS = 2000
# Beyond that, looking is paid for from a credit, which each message and each item sent adds to.
_FIRST_CREDIT = 1_000_000
_ITEMS_FOR_A_VALUE = 4
_CREDIT_FOR_A_MESSAGE = 200
_MOST_CAUSES = 10
_LONG_LIST = 1000
_LONG_BITS = 2000
# Raising one of their exceptions could end a test as passed.
_TEST_FRAMEWORKS = ("unittest", "pytest", "_pytest")
_LIBRARY: frozenset[str] = getattr(sys, "stdlib_module_names", frozenset(["builtins"]))
_INTERNALS = (types.FrameType, types.CodeType, types.TracebackType, types.ModuleType)
_NEVER_PLAIN = (*values.CONTAINERS, int, float, str, bytes, BaseException)


class CannotCrossError(Exception):
    pass


class _Shared:
    __slots__ = ("children", "is_flat", "kind", "name", "parts", "value")

    def __init__(self, value: Any, name: str, kind: Mutable) -> None:
        self.value, self.name, self.kind = value, name, kind
        # What the other side has. None until it is sent.
        self.parts: list[Any] | None = None
        self.children: list[int] = []
        self.is_flat = False

    def is_as_sent(self, parts: list[Any]) -> bool:
        if self.parts is None or len(parts) != len(self.parts):
            return False
        # Equality is ten times as quick, but misses a 1 that has become a 1.0.
        if self.kind.is_packed or (self.is_flat and len(parts) > _LONG_LIST):
            return parts == self.parts
        return all(map(is_, parts, self.parts))


class Codec:
    """The tests' side `is_trusted`: it may name any library object, and decides what to forget."""

    def __init__(self, carrier: Carrier, *, is_trusted: bool) -> None:
        self._carrier = carrier
        self._is_trusted = is_trusted
        # The prelude's classes by name, and the name of each class that counts as one of them.
        self.classes: dict[str, type] = {}
        self.class_names: dict[type, str] = {}
        # The objects of this side's that the other has handles to.
        self.exported: dict[int, Any] = {}
        # The mutable values at the top of the latest message that was read.
        self.received: list[int] = []
        self._next_number = int(is_trusted)
        self._shared: dict[int, _Shared] = {}
        self._numbers: dict[int, int] = {}
        self._items, self._credit = 0, _FIRST_CREDIT
        self._export_numbers: dict[int, int] = {}
        self._described: dict[type, int] = {}
        self._handles: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()
        self._handle_classes: dict[int, type[Handle]] = {}
        self._released: list[int] = []
        # Exceptions and their classes that stand for the other side's, and the way back.
        self._mirrors: dict[int, Any] = {}
        self._originals: dict[int, int] = {}
        self._writers: dict[type, Callable[[Any, int], Any]] = {}
        self._met: list[int] = []
        self._descriptions: list[Any] = []

    def forget_classes(self, names: Sequence[str]) -> None:
        self.classes = {name: kind for name, kind in self.classes.items() if name not in names}
        self.class_names = {k: name for k, name in self.class_names.items() if name not in names}

    def encode(self, roots: Sequence[Any], also: Iterable[int]) -> list[Any]:
        """`also` are the numbers of further values to look at for changes."""
        self._met, self._descriptions = [], []
        encoded = self._written(roots, 0)
        self._credit += _CREDIT_FOR_A_MESSAGE
        looks_at_all = self._items <= max(ALWAYS_WATCHED_ITEMS, self._credit)
        nodes = self._changes([*self._met, *(self._shared if looks_at_all else also)])
        forgotten = []
        if looks_at_all:
            self._credit -= self._items if self._items > ALWAYS_WATCHED_ITEMS else 0
            forgotten = self._forget_unused() if self._is_trusted else []
        released = [self._released.pop() for _ in range(len(self._released))]
        released = [number for number in released if number not in self._handles]
        return [encoded, nodes, self._descriptions, forgotten, released]

    def _changes(self, pending: list[int]) -> list[Any]:
        nodes, seen = [], set()
        for number in pending:
            if number in seen or (shared := self._shared.get(number)) is None:
                continue
            seen.add(number)
            # What it held before may have changed too, even if it is no longer in there.
            pending += shared.children
            parts = shared.kind.parts(shared.value)
            if not shared.is_as_sent(parts):
                self._met = []
                written = self._written(parts, 0)
                nodes.append([number, shared.name, shared.kind.shape(shared.value), written])
                self._remember(shared, parts, is_flat=written is parts)
                pending += self._met
        return nodes

    def _remember(self, shared: _Shared, parts: list[Any], *, is_flat: bool) -> None:
        self._items += len(parts) - len(shared.parts or ())
        self._credit += len(parts)
        shared.parts, shared.children, shared.is_flat = parts, self._met, is_flat

    def _forget_unused(self) -> list[int]:
        """What the tests no longer hold, they cannot see change. A container precedes its items."""
        forgotten = []
        count = getattr(sys, "getrefcount", lambda _: 3)
        for number in list(self._shared):
            # One reference is the table's, and one is the argument's.
            if count(self._shared[number].value) <= 2:
                self._forget(number)
                forgotten.append(number)
        return forgotten

    def _forget(self, number: int) -> None:
        shared = self._shared.pop(number)
        del self._numbers[id(shared.value)]
        self._items -= len(shared.parts or ()) + _ITEMS_FOR_A_VALUE

    def _share(self, number: int, shared: _Shared) -> None:
        self._shared[number], self._numbers[id(shared.value)] = shared, number
        self._items += _ITEMS_FOR_A_VALUE

    def _new_number(self) -> int:
        """The tests' are odd, and the solution's even."""
        self._next_number += 2
        return self._next_number

    def _written(self, items: Sequence[Any], depth: int) -> Any:
        if len(items) > 2 and SCALARS.issuperset(map(type, items)):
            return items
        if depth > MAX_DEPTH:
            raise CannotCrossError(f"tuples are nested deeper than the limit of {MAX_DEPTH}")
        written = []
        for item in items:
            kind = type(item)
            if kind in SCALARS and (kind is not int or item.bit_length() < _LONG_BITS):
                written.append(item)
            elif (number := self._numbers.get(id(item))) is not None:
                self._met.append(number)
                written.append([number])
            elif id(item) in self._originals:
                written.append(["yours", self._originals[id(item)]])
            else:
                if kind not in self._writers:
                    self._writers[kind] = self._writer_for(kind)
                written.append(self._writers[kind](item, depth + 1))
        return written

    def _writer_for(self, kind: type) -> Callable[[Any, int], Any]:
        name, own_name = type_name(kind), self.class_names.get(kind)
        if issubclass(kind, Handle):
            return lambda handle, _: ["yours", handle._judge_remote.number]
        if name in IMMUTABLES:
            parts = IMMUTABLES[name].parts
            return lambda value, depth: [name, *self._written(tuple(parts(value)), depth)]
        if name in MUTABLES:
            return lambda value, _: self._write_mutable(value, name, MUTABLES[name])
        if issubclass(kind, BaseException):
            return self._write_error
        if own_name and (writer := self._writer_for_the_preludes(kind, own_name)):
            return writer
        if kind.__module__ == "numpy" and hasattr(kind, "item"):
            return lambda number, depth: self._written([number.item()], depth)[0]
        for scalar, plain in _SCALAR_BASES:
            if issubclass(kind, scalar) and not hasattr(kind, "__members__"):
                return lambda value, depth: self._written([plain(value)], depth)[0]
        return self._write_object

    def _writer_for_the_preludes(self, kind: type, name: str) -> Callable[[Any, int], Any] | None:
        if hasattr(kind, "__members__"):
            return lambda member, depth: ["member", name, *self._written([member.value], depth)]
        if issubclass(kind, tuple):
            return lambda record, depth: ["record", name, *self._written(tuple(record), depth)]
        if issubclass(kind, _NEVER_PLAIN):
            return None
        return lambda value, _: self._write_mutable(value, name, OBJECT)

    def _write_mutable(self, value: Any, name: str, kind: Mutable) -> Any:
        if name == "numpy.ndarray" and not values.is_plain_array(value):
            return self._write_object(value, 0)
        self._share(number := self._new_number(), _Shared(value, name, kind))
        self._met.append(number)
        return [number]

    def _write_error(self, error: BaseException, depth: int) -> Any:
        fields = values.fields_of(error)
        # The tests know their own exception when it comes back.
        number = self._export(error) if self._is_trusted else None
        if isinstance(error, OSError) and error.filename is not None:
            fields["filename"] = error.filename
        cause = error.__cause__ if depth < _MOST_CAUSES else None
        parts = (type(error), error.args, tuple(fields.items()), str(error), cause)
        return ["error", number, *self._written(parts, depth)]

    def _write_object(self, value: Any, depth: int) -> Any:
        if isinstance(value, type):
            if name := self.class_names.get(value):
                return ["class", name]
            if PLAIN_TYPES.get(value.__name__) is value:
                return ["type", value.__name__]
            if issubclass(value, BaseException):
                bases = [base for base in value.__bases__ if issubclass(base, BaseException)]
                named = (self._export(value), value.__module__, value.__name__)
                return ["error class", *named, *self._written(bases, depth)]
        if self._is_trusted:
            # The solution gets its own `str.format` or `open`: ours could reach our secrets.
            if place := _place_in_the_library(value):
                return ["library", *place]
            if isinstance(value, _INTERNALS):
                raise CannotCrossError(f"a {type(value).__name__} cannot be given to a solution")
        if type(value) is types.CoroutineType:
            return ["coroutine", self._export(value)]
        return ["handle", self._export(value), self._description_of(type(value))]

    def _export(self, value: Any) -> int:
        if id(value) not in self._export_numbers:
            self._export_numbers[id(value)] = number = self._new_number()
            self.exported[number] = value
        return self._export_numbers[id(value)]

    def _description_of(self, kind: type) -> int:
        if kind not in self._described:
            # The tests' classes are not within the solution's reach.
            number = self._new_number() if self._is_trusted else self._export(kind)
            self._described[kind] = number
            known = (
                self.class_names.get(base, base in BASES and base.__name__) for base in kind.__mro__
            )
            base = next(filter(None, known), "")
            self._descriptions.append([number, kind.__name__, specials_of(kind), base])
        return self._described[kind]

    def decode(self, message: list[Any]) -> list[Any]:
        """A message that is not well formed may raise any exception."""
        roots, nodes, descriptions, forgotten, released = message
        for number, name, specials, base in descriptions:
            known = self.classes.get(base) or next((b for b in BASES if b.__name__ == base), None)
            self._handle_classes[number] = handle_class(number, name, specials, known)
        for number, name, shape, _ in nodes:
            if number not in self._shared:
                self._share(number, self._new_shared(number, name, shape))
        # A set or a dictionary may hash an object by its fields.
        for number, _, _, written in sorted(nodes, key=lambda node: node[1] in MUTABLES):
            shared, self._met = self._shared[number], []
            parts = self._read(written, 0)
            shared.kind.fill(shared.value, parts)
            self._remember(shared, shared.kind.parts(shared.value), is_flat=parts is written)
        self._met = self.received = []
        found = self._read(roots, 0)
        for number in () if self._is_trusted else forgotten:
            self._forget(number)
        for number in released:
            # A class may still be named by the description of its objects.
            if not isinstance(self.exported[number], type):
                del self._export_numbers[id(self.exported.pop(number))]
        return found

    def _new_shared(self, number: int, name: str, shape: list[Any]) -> _Shared:
        if number % 2 == self._next_number % 2:
            raise CannotCrossError("a value has a number that is not its side's")
        if name in MUTABLES:
            return _Shared(MUTABLES[name].make(*shape), name, MUTABLES[name])
        return _Shared(OBJECT.make(self.classes[name]), name, OBJECT)

    def _read(self, items: list[Any], depth: int) -> list[Any]:
        if type(items) is not list or depth > MAX_DEPTH + 1:
            raise CannotCrossError("it is nested too deep, or is no list")
        if SCALARS.issuperset(map(type, items)):
            return items
        return [item if type(item) in SCALARS else self._value(item, depth + 1) for item in items]

    def _value(self, item: list[Any], depth: int) -> Any:
        word = item[0]
        if type(word) is int:
            self._met.append(word)
            return self._shared[word].value
        parts = self._read(item[1:], depth)
        if word in IMMUTABLES:
            return IMMUTABLES[word].make(*parts)
        return getattr(self, f"_read_{word.replace(' ', '_')}")(*parts)

    def _read_yours(self, number: int) -> Any:
        return self.exported[number]

    def _read_handle(self, number: int, class_number: int) -> Handle:
        if (handle := self._handles.get(number)) is None:
            remote = Remote(self._carrier, number, self._released)
            handle = self._handles[number] = new_handle(self._handle_classes[class_number], remote)
        return handle

    def _read_coroutine(self, number: int) -> Any:
        handle = new_handle(Handle, Remote(self._carrier, number, []))

        async def awaited() -> Any:
            return self._carrier.attribute(handle, "await", "")

        return awaited()

    def _read_type(self, name: str) -> type:
        return PLAIN_TYPES[name]

    def _read_class(self, name: str) -> type:
        return self.classes[name]

    def _read_member(self, name: str, value: Any) -> Any:
        if not hasattr(kind := self.classes[name], "__members__"):
            raise CannotCrossError(f"{name} is no enumeration")
        return kind(value)

    def _read_record(self, name: str, *items: Any) -> Any:
        return tuple.__new__(self.classes[name], items)

    def _read_library(self, module: str, name: str) -> Any:
        if self._is_trusted:
            raise CannotCrossError("a solution cannot name what the tests are to use")
        return _within(import_module(module), name)

    def _read_error_class(self, number: int, module: str, name: str, *bases: type) -> type:
        top = module.partition(".")[0]
        is_shared = (top in _LIBRARY or top == "numpy") and top not in _TEST_FRAMEWORKS
        known = vars(sys.modules[module]).get(name) if is_shared and module in sys.modules else None
        if known is not None and _is_an_error_class(known):
            return known  # type: ignore[no-any-return]
        if number not in self._mirrors:
            if not all(map(_is_an_error_class, bases)):
                raise CannotCrossError("an exception has a base that is none")
            members = {"__str__": _text_of, "__module__": module}
            self._mirror(number, type(name, bases or (Exception,), members))
        return self._mirrors[number]  # type: ignore[no-any-return]

    def _read_error(
        self, number: int | None, kind: Any, args: Any, fields: Any, text: str, cause: Any
    ) -> Any:
        if not _is_an_error_class(kind) or type(args) is not tuple or type(fields) is not tuple:
            raise CannotCrossError("an exception is none")
        error: Any
        if kind in vars(builtins).values():
            error = kind(*args)
        else:
            error = kind.__new__(kind)
            error.args = args
            vars(error)["__text"] = str(text)
        values.set_fields(error, fields)
        error.__cause__ = cause
        if number is not None and not self._is_trusted:
            self._mirror(number, error)
        return error

    def _mirror(self, number: int, value: Any) -> None:
        self._mirrors[number], self._originals[id(value)] = value, number


_SCALAR_BASES: tuple[tuple[type, Callable[[Any], Any]], ...] = (
    (int, int.__int__),
    (float, float.__float__),
    (str, str.__str__),
    (bytes, lambda value: bytes(memoryview(value))),
)


def _is_an_error_class(value: object) -> bool:
    return issubclass(type(value), type) and issubclass(value, BaseException)  # type: ignore[arg-type]


def _text_of(error: BaseException) -> str:
    return str(vars(error).get("__text", BaseException.__str__(error)))


def _within(module: object, name: str) -> Any:
    for part in name.split("."):
        module = getattr(module, part, None)
    return module


def _place_in_the_library(value: object) -> tuple[str, str] | None:
    if isinstance(value, types.ModuleType):
        return None
    owner = getattr(value, "__objclass__", value)
    module, name = getattr(owner, "__module__", None), getattr(value, "__qualname__", None)
    if not isinstance(module, str) or not isinstance(name, str):
        return None
    is_there = (
        module.partition(".")[0] in _LIBRARY and _within(sys.modules.get(module), name) is value
    )
    return (module, name) if is_there else None
