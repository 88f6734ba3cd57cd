"""Tell whether a call of a function can leave anything behind for the next one.

A fork for each case costs more than all else together. A function needs none if its code assigns to
no global and no attribute, and can reach only constants, functions like itself, and the parts of
the library that hold no state. Whatever is not plainly so gets its forks.
"""

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

_CONSTANTS = (type(None), bool, int, float, complex, str, bytes, range)
_MODULES = """
    bisect cmath collections copy fractions functools heapq itertools math operator re string typing
"""
_BUILT_INS = """
    abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate filter
    float format frozenset hash hex int isinstance iter len list map max min next oct ord pow print
    range repr reversed round set slice sorted str sum tuple zip
"""
_WRITES = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
_FUNCTION = type(lambda: None)
_METHOD = type((lambda: None).__get__(0))
# Every class has these.
_BOOKKEEPING = ("__dict__", "__weakref__", "__annotations__")


def is_stateless(function: object) -> bool:
    return _Inspection().is_inert(function)


class _Inspection:
    def __init__(self) -> None:
        from opcode import opmap

        self._writes = frozenset(opmap[name] for name in _WRITES)
        self._modules = [sys.modules[n] for n in _MODULES.split() if n in sys.modules]
        self._built_ins = _BUILT_INS.split()
        self._seen: set[int] = set()

    def is_inert(self, value: object) -> bool:
        if type(value) in _CONSTANTS or id(value) in self._seen:
            return True
        self._seen.add(id(value))
        if isinstance(value, (tuple, frozenset)):
            return type(value) in (tuple, frozenset) and all(map(self.is_inert, value))
        if isinstance(value, _METHOD):
            owner = value.__self__
            is_empty = not getattr(owner, "__dict__", True)
            return is_empty and self.is_inert(type(owner)) and self.is_inert(value.__func__)
        if isinstance(value, _FUNCTION):
            defaults = (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
            is_bare = not value.__closure__ and not vars(value)
            parts_are_inert = is_bare and all(map(self.is_inert, defaults))
            return parts_are_inert and self._has_inert_code(value.__code__, value.__globals__)
        if type(value) is type and value.__bases__ == (object,):
            members = (member for name, member in vars(value).items() if name not in _BOOKKEEPING)
            return all(map(self.is_inert, members))
        return any(value is module for module in self._modules)

    def _has_inert_code(self, code: "CodeType", names: "dict[str, object]") -> bool:
        if not self._writes.isdisjoint(code.co_code[::2]):
            return False
        inner = (constant for constant in code.co_consts if type(constant) is type(code))
        is_inner_inert = all(self._has_inert_code(constant, names) for constant in inner)
        return is_inner_inert and all(self._is_inert_name(name, names) for name in code.co_names)

    def _is_inert_name(self, name: str, names: "dict[str, object]") -> bool:
        """It is that of a global, or of an attribute."""
        value = names.get(name, getattr(builtins, name, None))
        if name.startswith("__") or (name.startswith("_") and name not in names):
            return False
        for module in self._modules:
            # Such as `copy.dispatch_table`, or `typing.sys`.
            held = vars(module).get(name)
            if type(held) in (dict, list, set, type(sys)) and held not in self._modules:
                return False
        if value is getattr(builtins, name, None) and value is not None:
            is_an_error = isinstance(value, type) and issubclass(value, Exception)
            return name in self._built_ins or is_an_error
        is_the_librarys = any(vars(module).get(name) is value for module in self._modules)
        return (is_the_librarys and type(value) is not type(sys)) or self.is_inert(value)
