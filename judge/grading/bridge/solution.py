"""The solution's process: load it, and then do what the tests ask, until they hang up.

The solution can change anything in here, so the tests rely on none of it.
"""

from __future__ import annotations

import builtins
import os
import sys
from types import TracebackType
from typing import Any, NoReturn

from .handles import is_handle
from .link import Link, flush_streams, take_pipes
from .loading import SOLUTION_CLASS, compiled, new_module, run_prelude
from .values import CONTAINERS, fields_of

_FOLDER = os.path.dirname(__file__)


def main(path: str, function: str, ignore_prompts: str) -> NoReturn:
    link = _SolutionsEnd(take_pipes(), is_trusted=False)
    sys.excepthook = _print_without_bridge
    if ignore_prompts:
        read = builtins.input
        builtins.input = lambda prompt="", /: read()
    names = new_module("solution", path)
    prelude = run_prelude(names, function)
    exec(compiled(path), names)
    # Solutions often spell out the class of a node once more.
    for name, kind in prelude.classes.items():
        own = names[name] if isinstance(names.get(name), type) else kind
        link.codec.classes[name] = own
        link.codec.class_names.update({kind: name, own: name})
    defined = (
        n for n, value in names.items() if callable(value) and value is not prelude.names.get(n)
    )
    link.send("ready", [sys.modules["solution"], *defined])
    while True:
        link.serve(*link.receive())


class _SolutionsEnd(Link):
    _failure: BaseException | None = None
    _replaced: tuple[tuple[Any, str, Any], ...] = ()

    def hung_up(self) -> NoReturn:
        flush_streams()
        os._exit(0)

    def cannot_send(self, error: Exception) -> NoReturn:
        kind = "MemoryError" if isinstance(error, MemoryError) else "ValueError"
        os.write(2, f"{kind}: the result cannot be sent to the tests: {error}\n".encode())
        flush_streams()
        os._exit(1)

    def cannot_read(self, error: Exception) -> NoReturn:
        raise error

    def note_failure(self, error: BaseException) -> None:
        self._failure = error

    def perform(self, action: str, number: int, name: str, *values: Any) -> Any:
        target = self.codec.exported[number]
        if action == "function":
            is_method = hasattr(getattr(target, SOLUTION_CLASS, None), name)
            return getattr(getattr(target, SOLUTION_CLASS)() if is_method else target, name)
        if action == "plain":
            return next(kind for kind in CONTAINERS if isinstance(target, kind))(target)
        if action == "state":
            return _state_of(target)
        if action == "surround":
            return self._surround(values)
        if action == "mirror":
            (module, function), args, keywords = values
            return getattr(__import__(module), function)(*args, **keywords)
        if action == "own classes":
            return self.codec.forget_classes(values)
        if action == "explain":
            if error := self._failure:
                _print_without_bridge(type(error), error, error.__traceback__)
            return None
        return super().perform(action, number, name, *values)

    def _surround(self, replacements: tuple[tuple[str, str, Any], ...]) -> None:
        """Use what the tests have put in the place of a stream or of a built-in function."""
        for module, name, original in self._replaced:
            setattr(module, name, original)
        places = [(sys.modules[module], name, value) for module, name, value in replacements]
        self._replaced = tuple((module, name, getattr(module, name)) for module, name, _ in places)
        for module, name, value in places:
            setattr(module, name, value)


def _state_of(first: object) -> list[Any]:
    """The fields of an object and of those that it holds, each of which is named by its place."""
    objects, places = [first], {id(first): 0}

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {plain(key): plain(item) for key, item in value.items()}
        if isinstance(value, (set, frozenset)):
            return frozenset(map(plain, value))
        if isinstance(value, CONTAINERS):
            return tuple(map(plain, value))
        if hasattr(value, "tolist"):
            return plain(value.tolist())
        if callable(value) or is_handle(value) or not _is_the_solutions(type(value)):
            return value
        if id(value) not in places:
            places[id(value)] = len(objects)
            objects.append(value)
        return (type(value).__name__, places[id(value)])

    return [plain(fields_of(value)) for value in objects]


def _is_the_solutions(kind: type) -> bool:
    path = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return path.startswith(os.path.dirname(sys.argv[0]))


def _print_without_bridge(
    kind: type[BaseException], error: BaseException, frames: TracebackType | None
) -> None:
    while frames and frames.tb_frame.f_code.co_filename.startswith(_FOLDER):
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)
