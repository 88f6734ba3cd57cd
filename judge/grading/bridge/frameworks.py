"""Run one test as pytest or unittest would. What they offer beyond that is refused by name."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Iterator
from types import CoroutineType, FunctionType, GeneratorType
from typing import Any


class UnusableTestError(Exception):
    """The tests are at fault, whatever the solution does."""


def tests_in(names: dict[str, Any]) -> Iterator[str]:
    for name, value in list(names.items()):
        if type(value) is FunctionType and name.startswith("test_"):
            yield name
        elif issubclass(type(value), type) and (name.startswith("Test") or _is_a_test_case(value)):
            methods = (
                n for n in dir(value) if n.startswith("test") and callable(getattr(value, n))
            )
            yield from (f"{name}.{method}" for method in methods)
            yield from (
                f"{name}.{inner}" for inner in vars(value) if inner.startswith(("Test", "runTest"))
            )


def run_test(names: dict[str, Any], test: str, candidate: Callable[[], Any]) -> None:
    """Raises whatever made it fail. A parameter called `candidate` gets the solution's function."""
    owner, _, method = test.partition(".")
    if method and _is_a_test_case(names[owner]):
        _run_test_case(names[owner](method))
        return
    _refuse_automatic_fixtures(names)
    holder = names[owner]() if method else sys.modules[names["__name__"]]
    function = getattr(holder, method or owner)
    _call_hook(names.get("setup_module"), sys.modules[names["__name__"]])
    _call_hook(getattr(holder, "setup_class", None) if method else None)
    level = "method" if method else "function"
    for keywords in _parameter_sets(function, holder):
        _call_hook(getattr(holder, f"setup_{level}", None), function)
        _call(function, keywords, candidate)
        _call_hook(getattr(holder, f"teardown_{level}", None), function)


def _is_a_test_case(kind: type) -> bool:
    unittest = sys.modules.get("unittest")
    return unittest is not None and issubclass(kind, unittest.TestCase)


def _run_test_case(case: Any) -> None:
    import unittest

    failures: list[BaseException] = []

    class Result(unittest.TestResult):
        def addError(self, test: Any, err: Any) -> None:  # noqa: N802
            failures.append(err[1].with_traceback(err[2]))

        addFailure = addError  # noqa: N815

        def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:  # noqa: N802
            # What the solution returned is known only for the latest call.
            if err:
                self.addError(test, err)
                self.failfast = True

        def addSkip(self, test: Any, reason: str) -> None:  # noqa: N802
            failures.append(unittest.SkipTest(reason))

        def addUnexpectedSuccess(self, test: Any) -> None:  # noqa: N802
            failures.append(AssertionError("it was expected to fail"))

    unittest.TestSuite([case]).run(Result())
    if failures:
        raise failures[0]


def _refuse_automatic_fixtures(names: dict[str, Any]) -> None:
    for name, value in names.items():
        if type(value) is FunctionType or type(value).__module__.startswith("_pytest"):
            for mark in ("_fixture_function_marker", "_pytestfixturefunction"):
                if getattr(getattr(value, mark, None), "autouse", False):
                    raise UnusableTestError(f"{name} is a fixture; call it from each test instead")


def _required(function: Any) -> list[str]:
    """The names of the parameters that have no default."""
    code = getattr(function, "__code__", None)
    if code is None:
        return []
    names = code.co_varnames[hasattr(function, "__self__") : code.co_argcount]
    return list(names[: len(names) - len(function.__defaults__ or ())])


def _call_hook(hook: Any, *offered: Any) -> None:
    if hook is not None:
        hook(*offered[: len(_required(hook))])


def _parameter_sets(function: Any, holder: Any) -> Iterator[dict[str, Any]]:
    """Those of `pytest.mark.parametrize`. All of them belong to the one case."""
    choices = []
    inherited = getattr(holder, "pytestmark", [])
    inherited = inherited if isinstance(inherited, list) else [inherited]
    for mark in (*getattr(function, "pytestmark", ()), *inherited):
        if mark.name in ("skip", "skipif", "xfail", "usefixtures"):
            raise UnusableTestError(f"pytest.mark.{mark.name} cannot be used; remove it")
        if mark.name == "parametrize":
            choices.append(list(_rows(*mark.args[:2])))
    if not all(choices):
        raise UnusableTestError("pytest.mark.parametrize has no values")
    for rows in itertools.product(*choices):
        yield {name: value for row in rows for name, value in row.items()}


def _rows(names: Any, rows: Any) -> Iterator[dict[str, Any]]:
    is_single = isinstance(names, str) and "," not in names
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    for row in rows:
        if type(row).__name__ == "ParameterSet":
            yield dict(zip(names, row.values))  # noqa: B905
        else:
            yield dict(zip(names, [row] if is_single else row))  # noqa: B905


def _call(function: Any, keywords: dict[str, Any], candidate: Callable[[], Any]) -> None:
    for name in _required(function):
        if name == "candidate":
            keywords[name] = candidate()
        elif name not in keywords:
            raise UnusableTestError(
                f"{function.__name__} takes '{name}', but there are no fixtures"
            )
    result = function(**keywords)
    if type(result) is CoroutineType:
        import asyncio

        result = asyncio.run(result)
    if type(result) is GeneratorType:
        raise UnusableTestError(f"{function.__name__} yields, so its assertions never run")
    if result is False:
        raise AssertionError(f"{function.__name__} returned False")
