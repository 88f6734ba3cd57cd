"""Stand-ins for the objects that stay on the other side. All that they do, they ask of the link."""

from __future__ import annotations

import types
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from .values import CONTAINERS

COMPARISONS = frozenset(f"__{name}__" for name in ("lt", "le", "gt", "ge"))
_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
ARITHMETIC = frozenset(f"__{side}{n}__" for n in _OPERATORS.split() for side in ("", "r", "i"))
_OTHERS = """
    call len iter next reversed contains getitem setitem delitem enter exit eq ne hash bool bytes
    int float complex index abs neg pos invert round trunc floor ceil instancecheck subclasscheck
"""
_ALWAYS = ("__repr__", "__str__", "__format__", "__dir__", "__copy__", "__deepcopy__")
SPECIAL_METHODS = COMPARISONS.union(ARITHMETIC, _ALWAYS, (f"__{n}__" for n in _OTHERS.split()))
# What `isinstance` may take a handle for.
BASES = (*CONTAINERS, types.GeneratorType, types.FunctionType)


class Carrier(Protocol):
    def special(
        self, handle: Handle, name: str, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any: ...

    def attribute(self, handle: Handle, action: str, name: str, *value: Any) -> Any: ...


class Remote:
    """What this side knows of one object of the other's."""

    def __init__(self, carrier: Carrier, number: int, released: list[int]) -> None:
        self.carrier = carrier
        self.number = number
        self.released = released
        # The name by which it was reached, and the first items that it has yielded.
        self.label = ""
        self.items: list[Any] = []
        # The tests asked for it by the name of a class; or made it by calling such a class.
        self.is_class = self.is_made_here = False
        # It came of adding or subtracting a number of the tests', as in `abs(result - 0.5)`.
        self.is_a_distance = False

    def __del__(self) -> None:
        self.released.append(self.number)


class Handle:
    """Each class of the other side's gets a subclass, with the same special methods."""

    __slots__ = ("__weakref__", "_judge_remote")
    _judge_remote: Remote
    _judge_base: type | None = None
    _judge_specials: frozenset[str] = frozenset()
    # The number under which the other side knows the class.
    _judge_class = 0

    def __getattr__(self, name: str) -> Any:
        # With these, NumPy would hand a whole comparison to the object.
        if name.startswith("__array"):
            raise AttributeError(name)
        return self._judge_remote.carrier.attribute(self, "get", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._judge_remote.carrier.attribute(self, "set", name, value)

    def __delattr__(self, name: str) -> None:
        self._judge_remote.carrier.attribute(self, "delete", name)

    def __mro_entries__(self, _: object) -> None:
        raise NotImplementedError("tests and a solution cannot inherit from each other's classes")


def is_handle(value: object) -> bool:
    return issubclass(type(value), Handle)


def specials_of(kind: type) -> list[str]:
    """Those that it has of its own, and not from `object`."""
    found: dict[str, Any] = {}
    for base in reversed(kind.__mro__[:-1]):
        found.update(vars(base))
    return [name for name in SPECIAL_METHODS.intersection(found) if found[name] is not None]


def handle_class(
    number: int, name: str, specials: Iterable[str], base: type | None
) -> type[Handle]:
    own = SPECIAL_METHODS.intersection(specials)
    members: dict[str, Any] = {name: _forwarding(name) for name in (*own, *_ALWAYS)}
    members.update(__eq__=_forwarding("__eq__"), __slots__=(), _judge_specials=own)
    if base is types.FunctionType:
        members["__get__"] = _bound
    if "__eq__" not in own:
        members["__hash__"] = object.__hash__
    members.update(_judge_base=base, _judge_class=number)
    members["__class__"] = property(lambda handle: base or type(handle))
    members["__doc__"] = property(lambda handle: handle.__getattr__("__doc__"))
    return type(name, (Handle,), members)


def new_handle(kind: type[Handle], remote: Remote) -> Handle:
    handle = object.__new__(kind)
    object.__setattr__(handle, "_judge_remote", remote)
    return handle


def _bound(function: Any, owner: object, _: object = None) -> Any:
    """A function becomes a method, as when a decorator of the other side's has made it."""
    return function if owner is None else types.MethodType(function, owner)


def _forwarding(name: str) -> Callable[..., Any]:
    def forward(handle: Handle, /, *args: Any, **keywords: Any) -> Any:
        return handle._judge_remote.carrier.special(handle, name, args, keywords)

    return forward
