"""A series: one confined run that gets a solution ready, and then forks for each of its cases.

A turn is one such fork. A series ends before all its turns together could pass the limits of a
single case, so a solution gains nothing by shifting work between them. A turn that is anything but
plain is no result at all, and the caller decides that case by an ordinary run.
"""

import contextlib
import os
import socket
import sys
import time
from collections.abc import Callable

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.sandbox.launch import InterruptedRunError, Launch
from judge.sandbox.run import Run, RunResult, Turn, watch
from judge.sandbox.supervisor.series import PID_BYTES, ROLE_VARIABLE
from judge.sandbox.work_folder import open_input

# Past this, an interpreter's start is too small a part of a run to be worth saving.
MOST_WARM_S = 0.25
# The share of the launch's time limit that earlier turns may have used.
_EARLIER_SHARE = 0.5


class DoubtfulTurnError(JudgeError):
    pass


class Series:
    def __init__(self, launch: Launch, start: Callable[[Launch, int], Run]) -> None:
        """`start` is given the launch, and the descriptor that is to be its stdin."""
        self.launch = launch
        self._channel, theirs = socket.socketpair()
        self._channel.setblocking(False)
        self._loading_s: float | None = None
        self._loading_wall_s = 0.0
        self._forks_s = self._used_s = 0.0
        self._is_spent = False
        whole = replace(launch, overrun=1 + _EARLIER_SHARE, stdin=None)
        with theirs:
            self._run = start(whole, theirs.fileno())

    def has_room_for(self, launch: Launch) -> bool:
        return not self._is_spent and replace(launch, stdin=self.launch.stdin) == self.launch

    def turn(self, input_path: str | None) -> RunResult:
        """Its files are good until the next turn."""
        started_at, self._is_spent = time.monotonic(), True
        try:
            self._run.await_turn()
            given = open_input(input_path)
            try:
                socket.send_fds(self._channel, [b"."], [given])
            finally:
                os.close(given)
            turn = self._watched(started_at)
            claimed = int.from_bytes(self._channel.recv(2 * PID_BYTES), sys.byteorder)
        except (InterruptedRunError, ConnectionError, BlockingIOError):
            raise DoubtfulTurnError("the series broke off") from None
        # Such as a process that the solution started while it was being loaded.
        if claimed != turn.pid:
            raise DoubtfulTurnError("another process has ended")
        wall_s = time.monotonic() - started_at
        if self._loading_s is None:
            self._loading_s, self._loading_wall_s = turn.root_cpu_s, wall_s
        cpu_s = self._loading_s + turn.forks_cpu_s - self._forks_s
        self._forks_s, self._used_s = turn.forks_cpu_s, turn.forks_cpu_s + turn.root_cpu_s
        result = self._run.result_of_turn(turn, cpu_s, wall_s)
        is_long = self._used_s - self._loading_s > _EARLIER_SHARE * self.launch.limits.time_s
        self._is_spent = is_long or bool(os.listdir(result.files.work))
        return result

    def _watched(self, started_at: float) -> Turn:
        run, before_s = self._run, self._used_s
        deadline = started_at + self.launch.limits.wall_s - self._loading_wall_s
        while run.turn is None:
            watch(run)
            if self._loading_s is None and len(run.processes) < 2:
                before_s = run.cpu_s
            is_slow = run.cpu_s - before_s > MOST_WARM_S or time.monotonic() > deadline
            if run.result or (is_slow and run.turn is None):
                raise DoubtfulTurnError("it is too slow, or has ended")
        return run.turn

    def close(self) -> None:
        self._channel.close()
        with contextlib.suppress(JudgeError, InterruptedRunError):
            self._run.stop()
            self._run.wait()


def environment_of(launch: Launch) -> dict[str, str]:
    """The warm interpreter reads it, and the solution does not get it."""
    return {ROLE_VARIABLE: launch.series} if launch.series else {}
