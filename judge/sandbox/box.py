"""A place where programs run, one at a time: a supervisor and its scratch folder."""

import os
from collections.abc import Callable
from typing import TypeVar

from judge.errors import JudgeError
from judge.sandbox.confinement import Confinement
from judge.sandbox.folder import Scratch, open_input
from judge.sandbox.launch import CancelledError, Launch, RunResult, SupervisorLostError
from judge.sandbox.link import SupervisorLink
from judge.sandbox.rlimits import rlimits
from judge.sandbox.run import Run
from judge.sandbox.stages import Stages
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
    """`scratch` holds the files of the latest run, until the next one starts."""

    scratch: Scratch

    def __init__(self, temp_folder: str, private: frozenset[str]) -> None:
        self.confinement = Confinement()
        self._root = f"{temp_folder}/judge-{os.urandom(8).hex()}"
        self._private = private
        self._link: SupervisorLink | None = None
        self._run: Run | None = None
        self._stages: Stages | None = None
        self._cancelled = False

    def supervisor(self) -> SupervisorLink:
        """The supervisor, which starts in the background at the first call."""
        if self._link is None and not self._cancelled:
            os.mkdir(self._root, 0o700)
            self._link = SupervisorLink(self._root)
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
        if self._stages is None:
            link.configure(self.confinement)
            self._stages = Stages(self._root, self.confinement.landlock_abi, self._private)
        stage = self._stages.take(launch, link.child)
        self.scratch = scratch = stage.scratch
        given_bytes = scratch.place(launch.files)
        env = {**dict(_ENVIRONMENT), "HOME": scratch.work, "TMPDIR": scratch.work, **launch.env}
        message = (launch.argv, env, scratch.work, rlimits(launch.limits, given_bytes))
        stdin = open_input(launch.stdin)
        try:
            self._run = Run(link, scratch, launch, given_bytes)
            link.launch(message, (*(pipes or (stdin, stage.stdout)), stage.stderr, *stage.rulesets))
        finally:
            os.close(stdin)
        self._stages.turn_over()
        return self._run

    def keep(self, name: str) -> str:
        """Save a file that the program wrote from being removed, until the next is kept."""
        if (written := self.scratch.written(name)) is None:
            return os.devnull
        os.replace(written, kept := f"{self._root}/kept")
        return kept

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
        stages, self._stages = self._stages, None
        if stages:
            stages.close()
        remove_tree(self._root)


def surviving_supervisors(work: Callable[[], T], *boxes: Box) -> T:
    """Do `work`, and do it again with new supervisors if one dies under it."""
    for _ in range(_TRIES):
        try:
            return work()
        except SupervisorLostError:
            for box in boxes:
                box.reset()
    raise JudgeError(f"the process that supervises runs died {_TRIES} times in a row")
