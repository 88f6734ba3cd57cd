"""The tests' end of the link: what it believes of a solution, and what it lets one do.

A solution may say what it likes about its own objects. So it is never asked whether one of them
equals, contains or is near a value of the tests', unless the tests made that object themselves.
"""

from __future__ import annotations

import builtins
import json
import os
import sys
import types
from typing import Any, NoReturn

from .handles import ARITHMETIC, COMPARISONS, Handle, is_handle
from .link import Link, flush_streams
from .loading import SOLUTION_CLASS
from .showing import shown, shown_call
from .values import CONTAINERS, SCALARS

PASSED, FAILED = 42, 43
# In the working folder: how the test failed, and a sign that the solution has been used.
OUTCOME_FILE, USED_FILE = ".outcome", ".used"
# What tests replace in order to give a solution input, or to see what it prints.
_SURROUNDINGS = tuple(
    (module, name, getattr(module, name))
    for module, names in (
        (sys, ("stdin", "stdout", "stderr")),
        (builtins, ("input", "print", "open")),
    )
    for name in names
)
# With a value of the tests', any other operator gives a distance or a verdict.
_SCALING = frozenset(n for n in ARITHMETIC if n.rstrip("_").endswith(("add", "mul", "div", "pow")))
_VERDICT_METHODS = ("startswith", "endswith", "issubset", "issuperset", "isdisjoint", "difference")
_MEASURES = ("__abs__", "__float__", "__int__", "__round__", "__bool__")
_STEPPING = ("__next__", "next", "send", "throw")
_FROM_THE_SOLUTION = "__from_the_solution"
_KEPT_ITEMS = 8


def is_from_the_solution(error: BaseException) -> bool:
    return _FROM_THE_SOLUTION in vars(error)


class Guard(Link):
    def __init__(self, pipes: tuple[int, int], tests_path: str, most_bytes: int) -> None:
        super().__init__(pipes, is_trusted=True)
        self._tests_path = tests_path
        self._most_bytes = most_bytes
        self._work = os.getcwd()
        self._module: Any = None
        self._surroundings: list[tuple[str, str, Any]] = []
        self._made_classes: set[type] = set()
        # The name, the arguments, the keywords and the result of the latest call.
        self._latest: tuple[str, Any, Any, Any] | None = None
        self._remark = ""
        self._may_stop = False
        self.has_used_solution = False
        # Assertions that failed inside a callback, and that have not come back out of the solution.
        self.swallowed: list[BaseException] = []

    def await_solution(self) -> set[str]:
        """Returns the names of the functions and classes that it says it has defined."""
        word, (self._module, *names) = self.receive()
        if word != "ready" or not is_handle(self._module):
            self.cannot_read(ValueError("it did not start with its module"))
        self._module._judge_remote.is_made_here = True
        return {name for name in names if type(name) is str}

    def of_solution(self, action: str, name: str, *value: Any) -> Any:
        """Act on a name at the top of the solution."""
        found = self.attribute(self._module, action, name, *value)
        if is_handle(found) and name[:1].isupper() and name != SOLUTION_CLASS:
            found._judge_remote.is_class = True
        return found

    def explain(self) -> None:
        """Have the solution print the traceback of its latest exception."""
        self.request("explain", self._module._judge_remote.number, "")

    def end(self, verdict: str, message: str = "", exception: str = "") -> NoReturn:
        """At once, past any `except` in the tests. With no verdict, the solution's run decides."""
        if verdict != "AC":
            self._write(OUTCOME_FILE, json.dumps([verdict, message, exception]))
        flush_streams()
        os._exit(PASSED if verdict == "AC" else FAILED)

    def _write(self, name: str, text: str) -> None:
        file = os.open(os.path.join(self._work, name), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        os.write(file, text.encode())
        os.close(file)

    def what_was_returned(self) -> list[str]:
        said = [shown_call(*self._latest)] if self._latest else []
        return [*said, self._remark] if self._remark else said

    def place(self, frames: list[tuple[str, int]]) -> str:
        """The innermost of these files and lines that is in the tests, with its statement."""
        numbers = [number for path, number in frames if path == self._tests_path]
        if not numbers:
            return ""
        with open(os.open(self._tests_path, os.O_RDONLY), "rb") as file:
            lines = file.read().decode(errors="replace").split("\n")
        statement = ""
        for line in lines[numbers[-1] - 1 :][:20]:
            statement += f" {line.strip()}"
            if sum(map(statement.count, "([{")) <= sum(map(statement.count, ")]}")):
                break
        statement = statement.strip() if len(statement) < 400 else statement[1:400] + "…"
        return f"{os.path.basename(self._tests_path)}:{numbers[-1]}: {statement}"

    def _refuse(self, cause: str) -> NoReturn:
        frames, frame = [], sys._getframe().f_back
        while frame:
            frames.append((frame.f_code.co_filename, frame.f_lineno))
            frame = frame.f_back
        self._remark = cause
        self.end(
            "WA", "; ".join(filter(None, (self.place(frames[::-1]), *self.what_was_returned())))
        )

    def hung_up(self) -> NoReturn:
        self.end("", "the solution ended before it had answered the tests")

    def cannot_send(self, error: Exception) -> NoReturn:
        self.end("JE", f"a value cannot be sent to the solution: {error}")

    def cannot_read(self, error: Exception) -> NoReturn:
        self.end("RE", f"what the solution sent to the tests cannot be read: {error!r:.200}")

    def admit(self, byte_count: int) -> None:
        if byte_count > self._most_bytes:
            self.end("OLE")

    def request(self, action: str, *values: Any) -> Any:
        may_stop, self._may_stop = self._may_stop, False
        if not self.has_used_solution:
            self.has_used_solution = True
            self._write(USED_FILE, "")
        replaced = [
            (module.__name__, name, now)
            for module, name, original in _SURROUNDINGS
            if (now := getattr(module, name)) is not original
        ]
        if [id(now) for *_, now in replaced] != [id(now) for *_, now in self._surroundings]:
            self._surroundings = replaced
            super().request("surround", self._module._judge_remote.number, "", *replaced)
        try:
            return super().request(action, *values)
        except StopIteration as error:
            # It would end `all(map(check, cases))` early, and so as a success.
            if is_from_the_solution(error) and not may_stop:
                raise self.raised(RuntimeError("the solution raised StopIteration")) from None
            raise

    def mirror(self, module: Any, name: str) -> None:
        """From now on, what this function sets here is set in the solution's process too."""
        original = getattr(module, name)

        def both(*args: Any, **keywords: Any) -> None:
            original(*args, **keywords)
            place = (module.__name__, name)
            Link.request(
                self, "mirror", self._module._judge_remote.number, "", place, args, keywords
            )

        setattr(module, name, both)

    def leave_classes(self, names: list[str]) -> None:
        """Objects of these classes of the prelude's are the solution's own, with its methods."""
        self.codec.forget_classes(names)
        Link.request(self, "own classes", self._module._judge_remote.number, "", *names)

    def raised(self, error: Any) -> BaseException:
        if not issubclass(type(error), BaseException):
            self.cannot_read(ValueError("it raised what is no exception"))
        if any(error is own for own in self.codec.exported.values()):
            self.swallowed = [own for own in self.swallowed if own is not error]
        else:
            vars(error)[_FROM_THE_SOLUTION] = True
        return error  # type: ignore[no-any-return]

    def attribute(self, handle: Handle, action: str, name: str, *value: Any) -> Any:
        if name in _VERDICT_METHODS and not handle._judge_remote.is_made_here:
            if handle._judge_base in CONTAINERS:
                return getattr(self._plain(handle), name)
            self._refuse(f"{shown(handle)} is no plain value, so its {name}() is not trusted")
        found = super().attribute(handle, action, name, *value)
        if is_handle(found):
            found._judge_remote.label = found._judge_remote.label or name
        elif action == "get" and not name.startswith("__"):
            self._latest = (name, None, None, found)
        return found

    def special(
        self, handle: Handle, name: str, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        if name == "__eq__":
            return self._equals(handle, *args)
        if name == "__ne__":
            return self._differs(handle, *args)
        if name in _MEASURES and handle._judge_remote.is_a_distance:
            self._refuse(f"{shown(handle)} is no plain value, so its {name} is not trusted")
        if name == "__contains__" or name in COMPARISONS or name in ARITHMETIC:
            return self._operated(handle, name, args)
        if name == "__hash__" and handle._judge_base in CONTAINERS:
            return hash(self._plain(handle))
        result, remote = self._asked(handle, name, args, keywords), handle._judge_remote
        if name == "__call__":
            self._latest, self._remark = (remote.label, args, keywords, result), ""
            if remote.is_class and is_handle(result):
                result._judge_remote.is_made_here = True
                self._made_classes.add(type(result))
        elif name == "__next__" and len(remote.items) < _KEPT_ITEMS:
            remote.items.append(result)
        elif name == "__exit__" and args[1] is not None and _is_a_failed_assertion(args[1]):
            return False
        return result

    def _asked(
        self, handle: Handle, name: str, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        self._may_stop = name in _STEPPING or handle._judge_remote.label in _STEPPING
        return super().special(handle, name, args, keywords)

    def _plain(self, handle: Handle) -> Any:
        value = self.request("plain", handle._judge_remote.number, "")
        if type(value) is not handle._judge_base:
            self.cannot_read(ValueError("a container is not what it claims to be"))
        return value

    def _equals(self, handle: Handle, other: Any) -> Any:
        has_own = "__eq__" in handle._judge_specials
        if handle._judge_base in CONTAINERS:
            return handle is other or self._plain(handle) == other
        if handle is other:
            return not has_own or bool(self._asked(handle, "__eq__", (other,), {}))
        if type(other) is type and issubclass(other, Handle):
            return other._judge_class == handle._judge_remote.number
        if not has_own or (is_handle(other) and other._judge_base in CONTAINERS):
            return NotImplemented
        if not is_handle(other):
            self._remark = "an object of the solution's own class equals no plain value"
            # The tests may be trying that very method.
            is_tried = handle._judge_remote.is_made_here and type(other) in SCALARS
            if is_tried and self._asked(handle, "__eq__", (other,), {}) is True:
                self._refuse(self._remark)
            return NotImplemented
        if self._asked(handle, "__eq__", (other,), {}) is not True:
            return False
        ours, theirs = (self.request("state", h._judge_remote.number, "") for h in (handle, other))
        is_backed = type(ours) is list and ours[:1] != [{}] and ours and ours == theirs
        if type(handle) is not type(other) or not is_backed:
            self._refuse(
                f"{type(handle).__name__}.__eq__ calls two objects equal, but they do not have "
                "the same class and fields, so it is not trusted"
            )
        return True

    def _differs(self, handle: Handle, other: Any) -> Any:
        """For a class with a `__ne__` of its own, which must be the opposite of `==`."""
        differs = not handle == other  # noqa: SIM201
        is_tried = is_handle(other) and handle._judge_base not in CONTAINERS
        if is_tried and self._asked(handle, "__ne__", (other,), {}) is (not differs):
            self._refuse(f"{type(handle).__name__}.__ne__ is not the opposite of ==")
        return differs

    def _operated(self, handle: Handle, name: str, args: tuple[Any, ...]) -> Any:
        other, is_made_here = args[0], handle._judge_remote.is_made_here
        if (
            not is_made_here
            and handle._judge_base in CONTAINERS
            and hasattr(handle._judge_base, name)
        ):
            is_plain_too = is_handle(other) and other._judge_base in CONTAINERS
            return getattr(self._plain(handle), name)(self._plain(other) if is_plain_too else other)
        if name in ARITHMETIC and not is_handle(other) and (is_made_here or name in _SCALING):
            result = self._asked(handle, name, args, {})
            is_a_distance = name.endswith(("add__", "sub__")) and isinstance(other, (int, float))
            if is_handle(result):
                result._judge_remote.is_a_distance |= is_a_distance
            if (
                is_handle(result)
                or result is NotImplemented
                or (is_made_here and not is_a_distance)
            ):
                return result
        elif is_made_here and not handle._judge_remote.is_a_distance:
            return self._asked(handle, name, args, {})
        elif name == "__contains__" and "__iter__" in handle._judge_specials:
            is_there = any(item is other or item == other for item in handle)  # type: ignore[attr-defined]
            return is_there and self._asked(handle, name, args, {})
        elif is_handle(other) and (name in ARITHMETIC or type(handle) in self._made_classes):
            return self._asked(handle, name, args, {})
        return self._refuse(f"{shown(handle)} is no plain value, so its {name} is not trusted")

    def note_failure(self, error: BaseException) -> None:
        if _is_a_failed_assertion(error):
            self.swallowed.append(error)

    def perform(self, action: str, number: int, name: str, *values: Any) -> Any:
        """A solution may call what it was given, and use its public attributes."""
        target = self.codec.exported[number]
        if isinstance(target, BaseException):
            raise TypeError("an exception is copied, and has no handle")
        if action not in ("special", "await") and not _is_open(target, action, name):
            kind = type(target).__name__
            raise self.raised(AttributeError(f"'{kind}' object has no attribute '{name}'"))
        result = super().perform(action, number, name, *values)
        if isinstance(result, (types.FrameType, types.CodeType, types.ModuleType)):
            raise self.raised(AttributeError(f"'{name}' is not shown to a solution"))
        return result


def _is_a_failed_assertion(error: BaseException) -> bool:
    is_a_failure = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
    return is_a_failure and not is_from_the_solution(error)


def _is_open(target: object, action: str, name: str) -> bool:
    if type(name) is not str:
        return False
    if action == "get" and name in ("__name__", "__doc__", "__qualname__", "__module__"):
        return True
    inherited = getattr(type(target), name, None)
    # Through a mock's own methods, or a test's, any attribute of anything could be set.
    is_a_frameworks = type(target).__module__.startswith(("unittest", "_pytest"))
    if name.startswith("_") or (inherited is not None and is_a_frameworks):
        return False
    return action == "get" or not (callable(target) or callable(inherited))
