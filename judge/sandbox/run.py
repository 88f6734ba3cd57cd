"""A program in flight: watch it, stop it past a limit, and gather its figures."""

import os
import select
import time
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from judge.errors import JudgeError
from judge.sandbox.launch import MAX_TASKS, Breach, Launch
from judge.sandbox.launchers.fresh import Launcher
from judge.sandbox.work_folder import Scratch

if TYPE_CHECKING:
    from judge.sandbox.monitor import Monitor

_SAMPLE_INTERVAL_MS = 10


class RunResult(Struct, frozen=True):
    # The exit status, or minus the signal that ended the program.
    status: int
    cpu_s: float
    wall_s: float
    memory_bytes: int
    # The limit for which the program was stopped.
    stopped_for: Breach | None
    # The size limit that it had passed by the time it ended.
    overflowed: Breach | None
    files: Scratch


class Run:
    def __init__(
        self, launcher: Launcher, scratch: Scratch, launch: Launch, given_bytes: int
    ) -> None:
        self._launcher = launcher
        self._scratch = scratch
        self._launch = launch
        self._given_bytes = given_bytes
        self._started_at = time.monotonic()
        self._sampled_at = self._started_at
        self._census_pending = False
        self._monitor: Monitor | None = None
        self._stopping = False
        self._stopped_for: Breach | None = None
        self._sampled_cpu_s = 0.0
        self._excess_memory_bytes = 0
        self.result: RunResult | None = None
        # As of the latest sample.
        self.cpu_s = 0.0
        self.processes: list[int] = []
        # Time spent waiting for another program, which the wall limit does not count.
        self.wall_credit_s = 0.0

    def fileno(self) -> int:
        return self._launcher.fileno()

    def wait(self) -> RunResult:
        while self.result is None:
            watch(self)
        return self.result

    def stop(self, breach: Breach | None = None) -> None:
        if self.result is None and not self._stopping:
            self._stopping, self._stopped_for = True, breach
            self._launcher.ask("stop")

    def on_tick(self, now: float) -> None:
        if now - self._started_at > self._launch.limits.wall_s + self.wall_credit_s:
            self.stop("wall")
        elif now - self._sampled_at >= _SAMPLE_INTERVAL_MS / 1000 and not self._census_pending:
            self._sampled_at, self._census_pending = now, True
            self._launcher.ask("census")

    def on_message(self) -> None:
        kind, *fields = self._launcher.receive()
        if kind == "ended":
            self._finish(*fields)
        else:
            self._census_pending = False
            if not self._stopping and (breach := self._breach(*fields)):
                self.stop(breach)

    def _breach(
        self, members: list[int] | None, ended_cpu_s: float, shared_bytes: int
    ) -> Breach | None:
        limits = self._launch.limits
        if self._monitor is None:
            # Most runs end before the first sample, and then psutil is never loaded.
            from judge.sandbox.monitor import Monitor

            self._monitor = Monitor(self._launcher.pid, self._scratch.work, limits.scratch_bytes)
        sample = self._monitor.sample(members, shared_bytes)
        self.cpu_s, self.processes = sample.cpu_s + ended_cpu_s, self._monitor.pids()
        if members is None:
            self._sampled_cpu_s = max(self._sampled_cpu_s, self.cpu_s)
        if sample.memory_bytes > limits.memory_bytes:
            self._excess_memory_bytes = sample.memory_bytes
            return "memory"
        if self.cpu_s > limits.time_s * self._launch.overrun:
            return "cpu"
        if sample.tasks > MAX_TASKS:
            return "tasks"
        return self._overflow(sample.deleted_bytes)

    def _overflow(self, deleted_bytes: int = 0) -> Breach | None:
        limits = self._launch.limits
        if os.stat(self._scratch.stdout).st_size > limits.output_bytes:
            return "stdout"
        if os.stat(self._scratch.stderr).st_size > limits.scratch_bytes:
            return "stderr"
        written = self._scratch.work_bytes()
        if written is None or written + deleted_bytes - self._given_bytes > limits.scratch_bytes:
            return "files"
        return None

    def _finish(self, *fields: Any) -> None:
        status, ended_at, cpu_s, peak_bytes, shared_bytes, breach, setup_error, next_child = fields
        self._launcher.child = next_child
        if setup_error:
            raise JudgeError(f"cannot start {self._launch.argv[0]}: {setup_error.decode()}")
        sampled_bytes = self._monitor.peak_bytes if self._monitor else 0
        self.result = RunResult(
            status=status,
            cpu_s=max(cpu_s, self._sampled_cpu_s),
            wall_s=max(0.0, ended_at - self._started_at),
            memory_bytes=max(peak_bytes, sampled_bytes, shared_bytes, self._excess_memory_bytes),
            stopped_for=breach or self._stopped_for,
            overflowed=self._overflow(),
            files=self._scratch,
        )


def watch(*runs: Run, also: tuple[tuple[int, int], ...] = ()) -> list[int]:
    """Serve the unfinished runs until the next event or sample.

    `also` holds further (descriptor, poll events) to wait for; those that are ready are returned.
    """
    live = {run.fileno(): run for run in runs if run.result is None}
    poll = select.poll()
    for fd in live:
        poll.register(fd, select.POLLIN)
    for fd, events in also:
        poll.register(fd, events)
    ready = [fd for fd, _ in poll.poll(_SAMPLE_INTERVAL_MS)]
    now = time.monotonic()
    for fd, run in live.items():
        if fd in ready:
            run.on_message()
        else:
            run.on_tick(now)
    return [fd for fd in ready if fd not in live]
