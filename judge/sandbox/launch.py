"""What goes into a run, and what comes out."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from judge.errors import JudgeError
from judge.model.limits import Limits

MAX_TASKS = 256
MAX_OPEN_FILES = 256
MAX_FOLDER_ENTRIES = 10_000

Breach = Literal["cpu", "wall", "memory", "stdout", "stderr", "files", "tasks", "signal"]


class Launch(Struct, frozen=True):
    argv: tuple[str, ...]
    limits: Limits
    env: Mapping[str, str] = {}
    # Files and folders that the program may read, besides the system's.
    readable: tuple[str, ...] = ()
    stdin: str | None = None
    # Copied into the working folder first: (name there, path here).
    files: tuple[tuple[str, str], ...] = ()
    # A program is stopped at this multiple of its time limit, so that its figure tells how far
    # past the limit it went.
    overrun: float = 1.1
    # Only a problem's own programs may execute what they write.
    trusted: bool = False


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
    # On the monotonic clock, to order the ends of two programs.
    ended_at: float


class SupervisorLostError(JudgeError):
    """The supervisor died, so nothing is known about its run."""


class CancelledError(Exception):
    """The sandbox was closed under a run. It is no JudgeError, so nothing takes it for JE."""
