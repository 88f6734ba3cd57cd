"""Copied into a Python solution's build, where it runs first. A call of `start` is added to it.

It runs under the solution's interpreter, so it uses nothing of the judge's, and imports little.
"""

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any


def start(script: str, function: str, ignore_prompts: bool) -> None:
    """Run `script`; or, given a `function` in it, call that."""
    path = os.path.join(os.path.dirname(__file__), script)
    sys.excepthook = _print_without_starter
    if ignore_prompts:
        read = builtins.input
        builtins.input = lambda prompt="", /: read()
    if function:
        _call(path, function)
    else:
        sys.argv[0] = path
        _load(path, "__main__")


def _load(path: str, name: str) -> "dict[str, Any]":
    module = sys.modules[name] = type(sys)(name)
    vars(module).update(__file__=path, __builtins__=builtins)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    exec(code, vars(module))
    return vars(module)


def _call(path: str, name: str) -> None:
    # One of the solution's files may be called like a module that `json` needs.
    own_folder = sys.path.pop(0)
    import json

    sys.path.insert(0, own_folder)
    try:
        arguments = [json.loads(line) for line in sys.stdin.buffer if line.strip()]
    except ValueError:
        raise ValueError("each line of the input must be one JSON value") from None
    # Whatever the solution prints, by whatever means, goes to stderr.
    with open(os.dup(1), "wb") as output:
        os.dup2(2, 1)
        names = _load(path, "solution")
        if hasattr(names.get("Solution"), name):
            result = getattr(names["Solution"](), name)(*arguments)
        elif name in names:
            result = names[name](*arguments)
        else:
            raise NameError(f"define a function {name}, or a class Solution with that method")
        text = json.dumps(result, ensure_ascii=False, default=_plain)
        output.write(text.encode(errors="backslashreplace") + b"\n")


def _plain(value: "Any") -> object:
    if hasattr(value, "tolist"):  # As the arrays and numbers of NumPy have.
        return value.tolist()
    raise TypeError(f"the result holds a {type(value).__name__}, which JSON cannot express")


def _print_without_starter(
    kind: "type[BaseException]", error: BaseException, frames: "TracebackType | None"
) -> None:
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.__excepthook__(kind, error.with_traceback(frames), frames)
