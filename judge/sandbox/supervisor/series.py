"""Inside a confined run of a warm interpreter: get a solution ready once, then fork for each case.

The judge sends each input as a descriptor, over the socket that this process gets as its stdin.
Only the fork receives it, so no case finds another's. It replies with its pid, and the CPU time
and the memory of the loading. Nothing here is trusted, since a function's own code has run by
then: the end of a case, and the figures that are held to the limits, are the supervisor's.
"""

import _thread
import gc
import os
import sys
import time
from _socket import CMSG_SPACE, MSG_PEEK, socket

from . import linux
from .lean import signal
from .stateless import is_stateless
from .trees import TURN_SIGNAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# "script": fork, and then run the script. "starter": the script calls `_each_case` itself.
ROLE_VARIABLE = "JUDGE_SERIES"
# A number this near to a clock may be a reading of it, or a deadline.
_DEADLINE_S = 100
# Importing one of these early changes nothing that a script does.
_HARMLESS = frozenset(
    b"""
    array bisect cmath collections copy dataclasses datetime decimal enum fractions functools
    graphlib heapq io itertools json math numbers numpy operator pprint queue random re
    statistics string struct textwrap threading time typing
    """.split()
)


class Cases:
    """Make it before anything of the solution's runs."""

    def __init__(self) -> None:
        self._channel = socket(fileno=os.dup(0))
        self._streams = (os.dup(1), os.dup(2))
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        self._open_files = len(os.listdir("/proc/self/fd"))
        self._random_state = _random_state()
        self._starts: list[tuple[int, int]] = []
        self._loading = b""

    def each(
        self, script: bytes = b"", function: object = None, names: "dict[str, object] | None" = None
    ) -> "Iterator[None]":
        """Yields with a case on stdin: once in each fork, or often if `function` needs no forks.

        The imports of a `script` are done first. `names` are the globals of the `function`.
        """
        # A solution that has seeded it must go on from there, and any other must not.
        is_seeded = _random_state() != self._random_state
        _import_early(script)
        if names is not None and not self._can_be_forked(names):
            os._exit(1)
        # What was printed so far starts the output of every case.
        self._starts = [(fd, os.lseek(fd, 0, os.SEEK_CUR)) for fd in self._streams]
        is_alone = function is not None and is_stateless(function)
        self._loading = b"%f %d" % (time.process_time(), linux.peak_bytes(os.getpid()))
        gc.freeze()
        while is_alone:
            self._take_case()
            yield
            signal.raise_signal(TURN_SIGNAL)
        self._fork_for_each()
        self._take_case()
        for fd in (*self._streams, self._channel.detach()):
            os.close(fd)
        if not is_seeded and "random" in sys.modules:
            sys.modules["random"].seed(int.from_bytes(os.urandom(16), "big"))
        yield

    def _can_be_forked(self, names: "dict[str, object]") -> bool:
        """Forks would lack its threads, would share its files, and would find its clock run on."""
        # The starter has opened one itself, for the result.
        has_files = len(os.listdir("/proc/self/fd")) > self._open_files + 1 or "mmap" in sys.modules
        numbers = [value for value in names.values() if type(value) is float]
        clocks = (time.time(), time.monotonic())
        has_clock = any(abs(n - now) < _DEADLINE_S for n in numbers for now in clocks)
        return not (_thread._count() or has_files or has_clock)

    def _fork_for_each(self) -> None:
        """It returns only in a fork."""
        # Each signal would stop this process for its tracer.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        while self._channel.recv(1, MSG_PEEK):
            if (pid := linux.bare_fork()) == 0:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
                return
            os.waitpid(pid, 0)
        os._exit(0)

    def _take_case(self) -> None:
        _, extras, _, _ = self._channel.recvmsg(1, CMSG_SPACE(4))
        if not extras:
            os._exit(0)
        given = int.from_bytes(extras[0][2], sys.byteorder)
        os.dup2(given, 0)
        os.close(given)
        for fd, start in self._starts:
            if os.lseek(fd, 0, os.SEEK_END) != start:
                os.ftruncate(fd, start)
                os.lseek(fd, start, os.SEEK_SET)
        self._channel.send(b"%d %b" % (os.getpid(), self._loading))


def _import_early(script: bytes) -> None:
    for line in script.split(b"\n"):
        words = line.replace(b",", b" ").split() if line.startswith((b"import", b"from")) else []
        names = words[1:] if words[:1] == [b"import"] else words[1:2]
        for name in _HARMLESS.intersection(names):
            try:
                __import__(name.decode())
            except ImportError:
                continue


def _random_state() -> object:
    module = sys.modules.get("random")
    return module and module.getstate()
