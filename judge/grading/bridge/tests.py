"""The tests' process: run one test, and end with its verdict."""

from __future__ import annotations

import builtins
import os
import re
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, NoReturn

from .frameworks import UnusableTestError, run_test, tests_in
from .guard import Guard, is_from_the_solution
from .link import take_pipes
from .loading import Prelude, compiled, new_module, run_prelude

# Beside the tests: the names of those that the judge has found in their text.
TEST_NAMES = "__cases__.txt"
# As in the judge's `model/case.py`.
WHOLE_FILE = "all"
_RECURSION_LIMIT = 50_000
_LIBRARY = {name: name for name in getattr(sys, "stdlib_module_names", ("math", "sys"))}
_LIBRARY.update(np="numpy", numpy="numpy", pytest="pytest")


def main(path: str, function: str, test: str, most_bytes: str) -> NoReturn:
    guard = Guard(take_pipes(), path, int(most_bytes))
    sys.setrecursionlimit(_RECURSION_LIMIT)
    case = _Case(guard, path, function, test)
    try:
        case.run()
        if guard.swallowed:
            raise guard.swallowed[0]
    except BaseException as error:
        guard.end(*case.outcome_of(error))
    guard.end("AC")


class _Names(dict[str, Any]):
    """It stands for the built-in names, so a name that is found nowhere else ends up here."""

    def __init__(self, guard: Guard, function: str, text: str) -> None:
        super().__init__(vars(builtins))
        self._guard = guard
        self._function = function
        self._text = text
        self.lacking: set[str] = set()

    def is_a_module(self, name: str) -> bool:
        """Tests that rely on the solution's `import math` must get the real one."""
        is_known = name in _LIBRARY and name != self._function
        return is_known and re.search(rf"\b{name}\.\w", self._text) is not None

    def __missing__(self, name: str) -> Any:
        if name.startswith("__"):
            raise KeyError(name)
        if self.is_a_module(name):
            return self.setdefault(name, __import__(_LIBRARY[name]))
        try:
            found = self._guard.of_solution("function" if name == self._function else "get", name)
        except AttributeError:
            self.lacking.add(name)
            raise KeyError(name) from None
        # A variable is read anew each time.
        return self.setdefault(name, found) if callable(found) else found


def _solution_module(guard: Guard) -> ModuleType:
    class Solution(ModuleType):
        # With `import *` a solution could replace `len`. Its names are found without that.
        __all__ = ()

        def __getattr__(self, name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            return guard.of_solution("get", name)

        def __setattr__(self, name: str, value: Any) -> None:
            guard.of_solution("set", name, value)

        def __delattr__(self, name: str) -> None:
            guard.of_solution("delete", name)

    return Solution("solution")


class _Case:
    def __init__(self, guard: Guard, path: str, function: str, test: str) -> None:
        self._guard = guard
        self._path = path
        self._function = function
        self._test = test
        with open(path, "rb") as file:
            self._text = file.read().decode(errors="replace")
        self._fallback = _Names(guard, function, self._text)
        self._names = new_module("__main__" if test == WHOLE_FILE else "tests", path)
        self._names["__builtins__"] = self._fallback

    def run(self) -> None:
        code = compiled(self._path)
        prelude = run_prelude(self._names, self._function)
        self._guard.codec.classes.update(prelude.classes)
        self._guard.codec.class_names.update({kind: n for n, kind in prelude.classes.items()})
        defined = self._guard.await_solution()
        self._leave_to_the_solution(self._function)
        doubtful = self._settle_clashes(defined, prelude)
        explicit = (n for n in defined & prelude.classes.keys() if self._names_explicitly(n))
        if own_classes := list(explicit):
            self._guard.leave_classes(own_classes)
        self._guard.mirror(sys, "setrecursionlimit")
        if "seed" in self._text:
            self._guard.mirror(__import__("random"), "seed")
        sys.modules["solution"] = _solution_module(self._guard)
        if "unittest" in self._text:
            import unittest

            unittest.main = lambda *_, **__: None  # type: ignore[assignment]
        try:
            exec(code, self._names)
        except SystemExit as ending:
            if ending.code or is_from_the_solution(ending):
                raise
        self._require_all_found(prelude)
        if self._test == WHOLE_FILE:
            self._check(prelude)
        else:
            run_test(self._names, self._test, self._candidate)
        if doubtful:
            raise UnusableTestError(
                f"the solution defines {doubtful[0]}, but the tests have one too; write "
                f"solution.{doubtful[0]} in them, or import their own by its name"
            )
        if not self._guard.has_used_solution:
            self._require_nothing_called(code)

    def _names_explicitly(self, name: str) -> bool:
        pattern = rf"\bsolution\.{name}\b|\bfrom +solution +import +[\w ,]*\b{name}\b"
        return re.search(pattern, self._text) is not None

    def _require_nothing_called(self, whole: CodeType) -> None:
        """A test that calls only what the tests have themselves, such as `max`, cannot fail."""
        owner, _, method = self._test.partition(".")
        function = getattr(self._names[owner], method) if method else self._names.get(owner)
        names = (
            whole if self._test == WHOLE_FILE else getattr(function, "__code__", whole)
        ).co_names
        called = [
            name for name in names if callable(self._names.get(name, self._fallback.get(name)))
        ]
        if called:
            advice = f"if it is to define {called[0]}, write solution.{called[0]}"
            raise UnusableTestError(f"the test never uses the solution; {advice}")

    def _leave_to_the_solution(self, name: str) -> None:
        self._names.pop(name, None)
        self._fallback.pop(name, None)

    def _settle_clashes(self, defined: set[str], prelude: Prelude) -> list[str]:
        """Of a name that is built in or came by `import *`, and that the solution defines too.

        It is the solution's only if the tests reach that in no other way. Returns those in doubt.
        """
        clashes = {name for name in defined if name in prelude.starred or name in self._fallback}
        if not any(re.search(rf"\b{re.escape(name)}\b", self._text) for name in clashes):
            return []
        free = set(_free_names(self._text, self._path))
        used = sorted(clashes & free)
        others = free.union(_free_names(prelude.text, self._path)).difference(
            self._names, self._fallback
        )
        has_another_way = (
            self._function
            or any(not self._fallback.is_a_module(name) for name in others)
            or re.search(r"\b(import|from) +solution\b", self._text)
        )
        if re.search(r"\bfrom +solution +import +\*", self._text):
            return used
        if has_another_way:
            return [name for name in used if name in prelude.starred]
        if len(used) == 1:
            self._leave_to_the_solution(used.pop())
        return used

    def _require_all_found(self, prelude: Prelude) -> None:
        """A test that only running the file brings into being would be no case, and never run."""
        with open(os.path.join(os.path.dirname(self._path), TEST_NAMES), encoding="utf-8") as file:
            found = set(file.read().split())
        for name in tests_in(self._names):
            is_written = re.search(rf"(?m)^(async +)?def +{re.escape(name)}\b", self._text)
            if name not in found and name not in prelude.names and not is_written:
                raise UnusableTestError(
                    f"{name} is no case; define it at the top level of the file"
                )

    def _candidate(self) -> Any:
        if not self._function:
            raise UnusableTestError("set 'function', to say what the tests are to be given")
        return self._fallback[self._function]

    def _check(self, prelude: Prelude) -> None:
        check = self._names.get("check")
        is_own = callable(check) and check is not prelude.names.get("check")
        is_called = len(re.findall(r"(?m)^[^#\n]*\bcheck *\(", self._text)) > 1
        if check and is_own and (self._function or not is_called):
            check(self._candidate())
        if not self._guard.has_used_solution and not re.search(r"(?m)^assert\b", self._text):
            raise UnusableTestError(
                "they never use the solution; name each test test_*, or assert at the top level"
            )

    def outcome_of(self, error: BaseException) -> tuple[str, str, str]:
        """The verdict, the message, and the name of the solution's exception."""
        guard, kind = self._guard, type(error).__name__
        place, text = guard.place(list(_frames_of(error))), str(error)[:300]
        said = f"{kind}: {text}" if text else kind
        if lacking := self._lacking_name(error):
            return "RE", _joined(f"the solution does not define {lacking}", place), "NameError"
        if is_from_the_solution(error):
            guard.explain()
            verdict = "MLE" if isinstance(error, MemoryError) else "RE"
            return verdict, _joined(said, place), kind
        if isinstance(error, UnusableTestError):
            return "JE", text, ""
        if kind in ("Skipped", "SkipTest", "XFailed"):
            return "JE", _joined(place, "a test is skipped, but each must pass or fail"), ""
        if isinstance(error, ModuleNotFoundError):
            said += f"; install it for {sys.executable}, which is the first python3 on PATH"
        is_theirs = isinstance(error, (ImportError, SyntaxError, NotImplementedError))
        is_an_assertion = isinstance(error, AssertionError) or kind == "Failed"
        if is_theirs or not (guard.has_used_solution or is_an_assertion):
            return "JE", _joined(place, said), ""
        said = text if is_an_assertion else f"the tests then raised {said}"
        return "WA", _joined(place, *guard.what_was_returned(), said), ""

    def _lacking_name(self, error: BaseException) -> str:
        if is_from_the_solution(error):
            return ""
        if isinstance(error, ImportError) and error.name == "solution":
            return "".join(re.findall(r"name '(\w+)'", str(error)))
        if isinstance(error, (NameError, KeyError)):
            return next((name for name in self._fallback.lacking if f"'{name}'" in str(error)), "")
        return ""


def _joined(*parts: str) -> str:
    return "; ".join(filter(None, parts))


def _frames_of(error: BaseException) -> Iterator[tuple[str, int]]:
    frames = error.__traceback__
    while frames:
        yield frames.tb_frame.f_code.co_filename, frames.tb_lineno
        frames = frames.tb_next


def _free_names(text: str, path: str) -> Iterator[str]:
    """The global names that the text reads, and never binds."""
    import symtable

    top = symtable.symtable(text, path, "exec")
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    tables = [top]
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if symbol.is_referenced() and symbol.is_global() and symbol.get_name() not in bound:
                yield symbol.get_name()
