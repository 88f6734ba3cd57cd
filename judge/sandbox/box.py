"""A place where programs run, one at a time: a supervisor and its scratch folder."""

import contextlib
import os
from collections.abc import Callable
from typing import TypeVar

from judge.errors import JudgeError
from judge.sandbox import landlock
from judge.sandbox.confinement import Confinement
from judge.sandbox.folder import Scratch, create_stream, open_input
from judge.sandbox.launch import CancelledError, Launch, RunResult, SupervisorLostError
from judge.sandbox.link import SupervisorLink
from judge.sandbox.readable import SYSTEM_PATHS, without_private
from judge.sandbox.rlimits import rlimits
from judge.sandbox.run import Run
from judge.sandbox.supervisor.removal import remove_tree

T = TypeVar("T")

_TRIES = 3
_ENVIRONMENT = (
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "C.UTF-8"),
    ("TZ", "UTC"),
    # Numeric libraries otherwise spin up a thread for each core, at the solution's expense.
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
)


class Box:
    def __init__(self, temp_folder: str, private: frozenset[str]) -> None:
        self.scratch = Scratch(temp_folder)
        self.confinement = Confinement()
        self._private = private
        self._link: SupervisorLink | None = None
        self._run: Run | None = None
        self._landlock: landlock.Landlock | None = None
        self._readable: tuple[str, ...] | None = None
        self._pinned: int | None = None
        self._cancelled = False

    def supervisor(self) -> SupervisorLink:
        """The supervisor, which starts in the background at the first call."""
        if self._link is None and not self._cancelled:
            os.mkdir(self.scratch.root, 0o700)
            self._link = SupervisorLink(self.scratch.root)
        if self._link is None or self._cancelled:
            raise CancelledError("judging was cancelled")
        return self._link

    def run(self, launch: Launch) -> RunResult:
        return surviving_supervisors(lambda: self.start(launch).wait(), self)

    def start(self, launch: Launch, pipes: tuple[int, int] | None = None) -> Run:
        """Start a program in a fresh folder. `pipes` replace its stdin and its stdout."""
        if self._run is not None and self._run.result is None:
            self.reset()
        link = self.supervisor()
        if not link.child:
            link.configure(self.confinement)
        work = self.scratch.work
        given_bytes = self.scratch.refresh(launch.files)
        with contextlib.ExitStack() as opened:

            def held(fd: int) -> int:
                opened.callback(os.close, fd)
                return fd

            stdout = held(create_stream(self.scratch.stdout))
            stderr = held(create_stream(self.scratch.stderr))
            fds: tuple[int, ...] = (*(pipes or (held(open_input(launch.stdin)), stdout)), stderr)
            if self.confinement.landlock_abi:
                folder = held(os.open(work, os.O_PATH))
                fds += (held(self._ruleset(launch, link.child, folder, stdout, stderr)),)
            env = {**dict(_ENVIRONMENT), "HOME": work, "TMPDIR": work, **launch.env}
            self._run = Run(link, self.scratch, launch, given_bytes)
            link.launch((launch.argv, env, work, rlimits(launch.limits, given_bytes)), fds)
        return self._run

    def _ruleset(self, launch: Launch, child: int, folder: int, stdout: int, stderr: int) -> int:
        if self._landlock is None:
            self._landlock = landlock.Landlock(self.confinement.landlock_abi)
        if launch.readable != self._readable:
            paths = without_private((*SYSTEM_PATHS, *launch.readable), self._private)
            rules = [(path, landlock.READ) for path in paths]
            self._landlock.allow_always([*rules, (os.devnull, landlock.REOPEN)])
            self._readable = launch.readable
        self._unpin()
        try:
            # Held for the whole run: a rule is tied to an inode, and procfs forgets idle ones.
            self._pinned = os.open(f"/proc/{child}", os.O_PATH)
        except (FileNotFoundError, ProcessLookupError):
            raise SupervisorLostError("the process that was to run the program died") from None
        own = (
            (folder, landlock.WRITE | (landlock.EXECUTE if launch.trusted else 0)),
            (stdout, landlock.REOPEN),
            (stderr, landlock.REOPEN),
            (self._pinned, landlock.READ),
        )
        return self._landlock.ruleset(own)

    def _unpin(self) -> None:
        if self._pinned is not None:
            os.close(self._pinned)
            self._pinned = None

    def cancel(self) -> None:
        """Kill the run and refuse further ones. Any thread may call this."""
        self._cancelled = True
        if link := self._link:
            link.hang_up()

    def reset(self) -> None:
        """End the supervisor and remove the files. The next run starts afresh."""
        link, self._link, self._run = self._link, None, None
        if link:
            link.close()
        self._unpin()
        if self._landlock:
            self._landlock.close()
            self._readable = None
        remove_tree(self.scratch.root)


def surviving_supervisors(work: Callable[[], T], *boxes: Box) -> T:
    """Do `work`, and do it again with new supervisors if one dies under it."""
    for _ in range(_TRIES):
        try:
            return work()
        except SupervisorLostError:
            for box in boxes:
                box.reset()
    raise JudgeError(f"the process that supervises runs died {_TRIES} times in a row")
