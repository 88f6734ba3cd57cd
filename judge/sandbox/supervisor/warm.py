"""A supervisor whose children run a Python script themselves, as `python SCRIPT` would."""

import ctypes
import gc
import os
import sys

from . import serve
from .lean import signal

_MOST_INHERITED_FDS = 256

_libc = ctypes.CDLL(None)
_libc.fopen.restype = ctypes.c_void_p
_fopen = _libc.fopen
_run_file = ctypes.pythonapi.PyRun_SimpleFileExFlags
_finalize_and_exit = ctypes.pythonapi.Py_Exit


def main(loaded_at_start: set[str], *arguments: str) -> None:
    """Leave no trace of the supervisor where a script would look, and then serve."""
    for name in sys.modules.keys() - loaded_at_start:
        package, _, attribute = name.rpartition(".")
        if package in loaded_at_start:
            vars(sys.modules[package]).pop(attribute, None)
        del sys.modules[name]
    sys.path_importer_cache.pop(sys.path.pop(), None)
    sys.path_importer_cache.pop(os.getcwd(), None)
    # A child's collections then skip these objects, and so do not copy their pages.
    gc.freeze()
    serve.main(*arguments, start=_run_script)


def _run_script(_: str, argv: tuple[str, ...], env: dict[str, str]) -> None:
    _restore_signals()
    os.closerange(3, _MOST_INHERITED_FDS)
    for name in os.environ.keys() - env.keys():
        del os.environ[name]
    os.environ.update(env)
    sys.orig_argv, sys.argv = list(argv), list(argv[1:])
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(argv[1])
    _replace_main_module()
    # The interpreter's own routines, so that it ends as it always does: late threads, `atexit`,
    # finalizers and all.
    path = os.fsencode(argv[1])
    if script := _fopen(path, b"rb"):
        _finalize_and_exit(1 if _run_file(ctypes.c_void_p(script), path, 1, None) else 0)


def _restore_signals() -> None:
    signal.set_wakeup_fd(-1)
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_IGN)


def _replace_main_module() -> None:
    """The old one is held by the frames below, so what a script left in it would never be freed."""
    old, new = sys.modules["__main__"], type(sys)("__main__")
    vars(new).update((name, value) for name, value in vars(old).items() if name.startswith("__"))
    sys.modules["__main__"] = new
