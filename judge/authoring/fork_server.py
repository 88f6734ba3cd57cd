"""Run a Python solution many times from one warm interpreter.

This file is the text of a confined program; the judge never imports it. A request is a length on a
line and then an input. A reply is a status and a length on a line, and then an output.
"""

import atexit
import contextlib
import gc
import os
import re
import sys
import types

MAX_OUTPUT_BYTES = 1 << 20


def warm_up(path: str) -> types.CodeType:
    with open(path, "rb") as file:
        source = file.read()
    sys.path[0] = os.path.dirname(path)
    for match in re.finditer(rb"^(?:import|from) ([\w, ]+)", source, re.MULTILINE):
        for name in re.findall(r"\w+", match[1].decode().partition(" import")[0]):
            if name in getattr(sys, "stdlib_module_names", ()):
                with contextlib.suppress(ImportError):
                    __import__(name)
    return compile(source, path, "exec")


def become_solution(code: types.CodeType) -> None:
    """Ends as the interpreter would, but without taking the whole of it apart."""
    status = 1
    try:
        os.dup2(os.open(".stdin", os.O_RDONLY), 0)
        os.dup2(os.open(".stdout", os.O_WRONLY | os.O_CREAT, 0o600), 1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sys.modules["__main__"] = module = types.ModuleType("__main__")
        module.__file__ = code.co_filename
        outcome = None
        try:
            exec(code, vars(module))
        except SystemExit as request:
            outcome = request.code
        if threading := sys.modules.get("threading"):
            threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        vars(module).clear()
        gc.collect()
        status = 1 if outcome else 0
    finally:
        os._exit(status)


def serve(path: str, input_name: str, output_name: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    sys.argv[:] = [path]
    code = warm_up(path)
    gc.freeze()
    while length := requests.readline():
        text = requests.read(int(length))
        for name in filter(None, (".stdin", input_name)):
            with open(name, "wb") as given:
                given.write(text)
        if (child := os.fork()) == 0:
            become_solution(code)
        status = os.waitpid(child, 0)[1]
        has_file = os.path.isfile(output_name) and os.path.getsize(output_name)
        with open(output_name if has_file else ".stdout", "rb") as written:
            output = written.read(MAX_OUTPUT_BYTES)
        is_whole = len(output) < MAX_OUTPUT_BYTES
        replies.write(b"%d %d\n%b" % (status or not is_whole, len(output), output))
        replies.flush()
        for name in os.listdir():
            os.unlink(name)


if __name__ == "__main__":
    serve(*sys.argv[1:])
