"""A validator that `judge export` wrote. It needs only Python 3.11 or later.

The function that ENTRY names gets SETTINGS. Its modules, at the end, are the judge's own.
"""

import importlib
import importlib.abc
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_OLDEST_PYTHON = (3, 11)
# Set when this has been handed to another Python, so that it happens only once.
_HANDED_OVER = "JUDGE_VALIDATOR_HANDED_OVER"


class _Embedded(importlib.abc.Loader):
    def __init__(self, modules: "dict[str, str]") -> None:
        self._modules = modules

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in self._modules:
            return None
        return importlib.util.spec_from_loader(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self._modules[module.__name__], module.__name__, "exec"), vars(module))


def launch(entry: str, settings: object, modules: "dict[str, str]") -> None:
    # problemtools and BAPCtools start any Python file with PyPy, which is often older.
    if sys.version_info < _OLDEST_PYTHON:
        if _HANDED_OVER in os.environ:
            sys.exit("this validator needs Python 3.11 or later, as python3")
        os.execvpe("python3", ["python3", *sys.argv], {**os.environ, _HANDED_OVER: "1"})
    sys.meta_path.insert(0, _Embedded(modules))
    module, _, function = entry.partition(":")
    sys.exit(getattr(importlib.import_module(module), function)(settings))
