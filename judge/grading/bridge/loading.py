"""What both sides do alike to get ready: run the prelude in a new module."""

from __future__ import annotations

import os
import sys
from types import CodeType, ModuleType
from typing import Any, NamedTuple

PRELUDE = "__prelude__.py"
# LeetCode's solutions are methods of it.
SOLUTION_CLASS = "Solution"


class Prelude(NamedTuple):
    # All that it has bound, and the part of that which came only by `import *`.
    names: dict[str, Any]
    starred: set[str]
    classes: dict[str, type]
    text: str = ""


def compiled(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True, optimize=0)


def new_module(name: str, path: str) -> dict[str, Any]:
    """As for a script, the files beside it can be imported."""
    sys.path.insert(0, os.path.dirname(path))
    sys.argv[:] = [path]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    return vars(module)


def run_prelude(names: dict[str, Any], function: str) -> Prelude:
    """What the solution is to write is none of the prelude's classes, even if that has a stub."""
    path = os.path.join(os.path.dirname(names["__file__"]), PRELUDE)
    if not os.path.exists(path):
        return Prelude({}, set(), {})
    before = set(names)
    exec(code := compiled(path), names)
    bound = {name: value for name, value in names.items() if name not in before}
    classes = {
        name: value
        for name in bound.keys() & code.co_names
        if isinstance(value := bound[name], type) and name not in (function, SOLUTION_CLASS)
        if value.__module__ == names["__name__"]
    }
    with open(path, encoding="utf-8", errors="replace") as file:
        return Prelude(bound, bound.keys() - code.co_names, classes, file.read())
