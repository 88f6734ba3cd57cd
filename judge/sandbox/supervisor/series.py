"""Inside a confined run of a warm interpreter: get a solution ready once, then fork for each case.

The judge sends each input as a descriptor, over the socket that this process gets as its stdin.
Only the fork receives it, so no case finds another's. Nothing here is trusted, since a function's
own code has run by then: the fork's figures and its ending come from the supervisor.
"""

import _thread
import gc
import os
import sys
from _socket import CMSG_SPACE, MSG_PEEK, socket

from . import linux
from .lean import signal

# "script": fork, and then run the script. "starter": the script calls `_each_case` itself.
ROLE_VARIABLE = "JUDGE_SERIES"
PID_BYTES = 4
# Importing one of these early changes nothing that a script does.
_HARMLESS = frozenset(
    b"""
    array bisect cmath collections copy dataclasses datetime decimal enum fractions functools
    graphlib heapq io itertools json math numbers numpy operator pprint queue random re
    statistics string struct textwrap threading time typing
    """.split()
)


class Forker:
    """Make it before anything of the solution's runs."""

    def __init__(self) -> None:
        self._channel = socket(fileno=os.dup(0))
        self._streams = (os.dup(1), os.dup(2))
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        self._random_state = _random_state()

    def each_case(self, script: bytes = b"") -> None:
        """Returns once for each case, in a new process. The script's imports are done first."""
        # A solution that has seeded it must go on from there, and any other must not.
        is_seeded = _random_state() != self._random_state
        _import_early(script)
        if _thread._count():
            os._exit(1)  # A fork would lack them.
        # What was printed so far starts the output of every case.
        starts = [(fd, os.lseek(fd, 0, os.SEEK_CUR)) for fd in self._streams]
        reseed = None if is_seeded else getattr(sys.modules.get("random"), "seed", None)
        # Each signal would stop this process for its tracer.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        gc.freeze()
        while self._channel.recv(1, MSG_PEEK):
            if pid := linux.bare_fork():
                os.waitpid(pid, 0)
                continue
            self._take_case(starts)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            if reseed:
                reseed(int.from_bytes(os.urandom(16), "big"))
            return
        os._exit(0)

    def _take_case(self, starts: "list[tuple[int, int]]") -> None:
        _, extras, _, _ = self._channel.recvmsg(1, CMSG_SPACE(4))
        given = int.from_bytes(extras[0][2], sys.byteorder)
        os.dup2(given, 0)
        os.close(given)
        for fd, start in starts:
            if os.lseek(fd, 0, os.SEEK_END) != start:
                os.ftruncate(fd, start)
                os.lseek(fd, start, os.SEEK_SET)
            os.close(fd)
        self._channel.send(os.getpid().to_bytes(PID_BYTES, sys.byteorder))
        os.close(self._channel.detach())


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
