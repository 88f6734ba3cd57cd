"""A supervisor whose children run a Python script themselves, as `python SCRIPT` would."""

import _thread
import _weakref
import atexit
import ctypes
import gc
import os
import sys

from . import serve
from .lean import signal

_MOST_INHERITED_FDS = 256
_SET_BY_THE_SHELL = ("PWD", "OLDPWD", "SHLVL", "_")
_SET_FOR_EACH_RUN = ("HOME", "TMPDIR")
_ABC_CALLBACK = "ReferenceType._destroy"

_libc = ctypes.CDLL(None)
_libc.fopen.restype = ctypes.c_void_p
_fopen, _exit_as_c_does = _libc.fopen, _libc.exit
_IGNORED_AT_START = tuple(
    number for number in signal.valid_signals() if signal.getsignal(number) == signal.SIG_IGN
)
_run_file = ctypes.pythonapi.PyRun_SimpleFileExFlags
_finalize_and_exit = ctypes.pythonapi.Py_Exit


def main(loaded_at_start: set[str], *arguments: str) -> None:
    """Leave no trace of the supervisor where a script would look, and then serve."""
    if sys.version_info >= (3, 13):
        loaded_at_start.discard("linecache")  # The option -c imports it.
    for name in sys.modules.keys() - loaded_at_start:
        package, _, attribute = name.rpartition(".")
        if package in loaded_at_start:
            vars(sys.modules[package]).pop(attribute, None)
        del sys.modules[name]
    sys.path_importer_cache.pop(sys.path.pop(), None)
    sys.path_importer_cache.pop(os.getcwd(), None)
    for name in _SET_BY_THE_SHELL:
        os.environ.pop(name, None)
    has_returned: list[bool] = []
    # Known by number, since it is being freed that flushes them last of all.
    streams = (id(sys.stdout), id(sys.stderr))
    # Registered before a script's own, it runs after them.
    atexit.register(_exit_if_nothing_is_left, has_returned, streams)
    is_resource_new = "resource" not in loaded_at_start

    def start(_: str, argv: tuple[str, ...], env: dict[str, str]) -> None:
        if is_resource_new:
            sys.modules.pop("resource", None)  # Waiting for a child imports it again.
        _run_script(argv, env, has_returned)

    # A child's collections then skip these objects, and so do not copy their pages.
    gc.freeze()
    serve.main(*arguments, start=start)


def _run_script(argv: tuple[str, ...], env: dict[str, str], has_returned: list[bool]) -> None:
    """Each page that this touches must be copied, so all that can be is done before the fork."""
    _restore_signals()
    os.closerange(3, _MOST_INHERITED_FDS)
    for name in _SET_FOR_EACH_RUN:
        os.environ[name] = env[name]
    sys.orig_argv, sys.argv = list(argv), list(argv[1:])
    if sys.path[0] == "":
        sys.path[0] = argv[1].rpartition("/")[0]
    _replace_main_module()
    # The interpreter's own routines, so that it ends as it always does: late threads, `atexit`,
    # finalizers and all.
    path = os.fsencode(argv[1])
    if script := _fopen(path, b"rb"):
        if _run_file(ctypes.c_void_p(script), path, 1, None) == 0:
            has_returned.append(True)
        _finalize_and_exit(0 if has_returned else 1)


def _exit_if_nothing_is_left(has_returned: list[bool], streams: tuple[int, int]) -> None:
    """Taking the interpreter apart is slow, and shows only where the script left a finalizer."""
    if not has_returned or _thread._count() or streams != (id(sys.stdout), id(sys.stderr)):
        return
    # With this module, the script could have hidden objects from the search below.
    if "gc" in sys.modules:
        return
    # The supervisor's own objects are frozen, and so are not among these.
    objects = gc.get_objects()
    if any(hasattr(kind, "__del__") for kind in set(map(type, objects))):
        return
    for item in objects:
        if isinstance(item, type) and "__del__" in vars(item):
            return
        callback: object = item.__callback__ if isinstance(item, _weakref.ref) else None
        # Abstract classes keep such references too, with a callback of this name.
        if callback is not None and getattr(callback, "__qualname__", "") != _ABC_CALLBACK:
            return
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        return
    _exit_as_c_does(0)


def _restore_signals() -> None:
    signal.set_wakeup_fd(-1)
    for number in (*_IGNORED_AT_START, signal.SIGCHLD, signal.SIGCONT):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_IGN)


def _replace_main_module() -> None:
    """The old one is held by the frames below, so what a script left in it would never be freed."""
    old, new = sys.modules["__main__"], type(sys)("__main__")
    vars(new).update((name, value) for name, value in vars(old).items() if name.startswith("__"))
    sys.modules["__main__"] = new
