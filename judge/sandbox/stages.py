"""Set up a run's files and file rules ahead of time.

Making and removing them takes about as long as a small program runs, so a box does both while
its program is running.
"""

import contextlib
import itertools
import os

from judge.sandbox import landlock
from judge.sandbox.folder import Scratch
from judge.sandbox.launch import Launch, SupervisorLostError
from judge.sandbox.readable import SYSTEM_PATHS, without_private
from judge.sandbox.supervisor.removal import remove_tree


class Stage:
    def __init__(self, prefix: str, unowned: list[str]) -> None:
        self.scratch = Scratch(prefix, unowned)
        self._fds: list[int] = []
        create = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        self.stdout = self.hold(os.open(self.scratch.stdout, create, 0o600))
        self.stderr = self.hold(os.open(self.scratch.stderr, create, 0o600))
        # One, or none without Landlock.
        self.rulesets: tuple[int, ...] = ()

    def hold(self, fd: int) -> int:
        self._fds.append(fd)
        return fd

    def close(self) -> None:
        while self._fds:
            os.close(self._fds.pop())


class Stages:
    def __init__(self, root: str, landlock_abi: int) -> None:
        self._prefixes = (f"{root}/{number}" for number in itertools.count())
        self._landlock = landlock.Landlock(landlock_abi) if landlock_abi else None
        self._access: tuple[tuple[str, ...], frozenset[str], bool] | None = None
        self._unowned: list[str] = []
        self._used: list[Stage] = []
        self._next: Stage | None = None

    def take(self, launch: Launch, private: frozenset[str], child: int) -> Stage:
        """A fresh stage for this launch, which the process `child` is to carry out."""
        stage, self._next = self._next or Stage(next(self._prefixes), self._unowned), None
        self._used.append(stage)
        if self._landlock is None:
            return stage
        if self._access != (access := (launch.readable, private, launch.trusted)):
            paths = without_private((*SYSTEM_PATHS, *launch.readable), private)
            rules = [(path, landlock.READ) for path in paths]
            self._landlock.allow_always([*rules, (os.devnull, landlock.REOPEN)])
            self._access, stage.rulesets = access, ()
        if not stage.rulesets:
            self._confine(stage)
        try:
            # Held for the whole run: a rule is tied to an inode, and procfs forgets idle ones.
            own_process = stage.hold(os.open(f"/proc/{child}", os.O_PATH))
        except (FileNotFoundError, ProcessLookupError):
            raise SupervisorLostError("the process that was to run the program died") from None
        self._landlock.allow(stage.rulesets[0], own_process, landlock.READ)
        return stage

    def turn_over(self) -> None:
        """Remove the files that no result holds, and set up for a launch like the latest."""
        while len(self._used) > 1:
            self._used.pop(0).close()
        while self._unowned:
            remove_tree(self._unowned.pop())
        # If this fails, `take` meets the same error and reports it for the right run.
        with contextlib.suppress(OSError):
            self._next = Stage(next(self._prefixes), self._unowned)
            self._confine(self._next)

    def close(self) -> None:
        for stage in filter(None, (*self._used, self._next)):
            stage.close()
        if self._landlock:
            self._landlock.close()

    def _confine(self, stage: Stage) -> None:
        if self._landlock is None or self._access is None:
            return
        ruleset = stage.hold(self._landlock.ruleset())
        folder = stage.hold(os.open(stage.scratch.work, os.O_PATH))
        *_, trusted = self._access
        self._landlock.allow(ruleset, folder, landlock.WRITE | (landlock.EXECUTE if trusted else 0))
        for stream in (stage.stdout, stage.stderr):
            self._landlock.allow(ruleset, stream, landlock.REOPEN)
        stage.rulesets = (ruleset,)
