"""What this host allows, and whether a program's failure was really the host's."""

import os
import re
import resource
import shlex
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.display import KIB, MIB
from judge.errors import JudgeError
from judge.sandbox.launch import MAX_TASKS, Launch
from judge.sandbox.policy.confinement import control_groups, figures
from judge.sandbox.run import RunResult
from judge.sandbox.supervisor import linux

_NEARLY_NOTHING_BYTES = 64 * KIB
_TIGHT_BYTES = 512 * MIB
_REFUSAL = re.compile(rb"(?i)permission denied|operation not permitted|function not implemented")
_NO_NEW_TASK = re.compile(
    rb"Resource temporarily unavailable|can't start new thread|create (new )?(native|OS) thread"
)


def require_healthy_host(run: RunResult, launch: Launch, complaint: bytes = b"") -> None:
    """After a failure. Raises JudgeError if the program is not to blame for it."""
    paths = (launch.argv[0], *launch.readable[-1:])
    cause = (
        _full_disk(run, complaint)
        or _too_few_tasks(run, complaint)
        or (run.is_confined and b"ermission denied" in complaint and closed_folder(paths))
    )
    if cause:
        raise JudgeError(cause)


def refusal_hint(run: RunResult, complaint: bytes) -> str:
    """To end the message of a failure with, if it looks like the sandbox's doing."""
    if not (run.is_confined and _REFUSAL.search(complaint)):
        return ""
    if b"multiprocessing" in complaint:
        return "; the sandbox refused it: 'multiprocessing' needs shared files or sockets"
    return "; the sandbox refused it a file or a system call"


def _full_disk(run: RunResult, complaint: bytes) -> str:
    space = os.statvfs(run.files.stdout)
    # A compiler frees its temporary files as it fails, so its word counts on a tight disk.
    needed = _TIGHT_BYTES if b"No space left" in complaint else _NEARLY_NOTHING_BYTES
    if space.f_bavail * space.f_frsize >= needed and (space.f_favail or not space.f_files):
        return ""
    return (
        f"the disk that holds {Path(run.files.work).parents[1]} is full; "
        "free some space, or set TMPDIR to another folder"
    )


def _too_few_tasks(run: RunResult, complaint: bytes) -> str:
    if run.stopped_for == "tasks":
        return ""
    for spare, limit in _spare_tasks():
        if spare < MAX_TASKS and (run.peak_tasks >= spare or _NO_NEW_TASK.search(complaint)):
            return (
                f"this host leaves room for only {max(spare, 0)} more processes and threads, "
                f"and a program may use {MAX_TASKS}; raise {limit}"
            )
    return ""


def _spare_tasks() -> Iterator[tuple[int, str]]:
    for folder in control_groups("pids"):
        if (most := figures(folder / "pids.max")) and (now := figures(folder / "pids.current")):
            yield most[0] - now[0], str(folder / "pids.max")
    most_own = resource.getrlimit(resource.RLIMIT_NPROC)[0]
    # The kernel does not hold root to it. Counting is slow, and a usual limit is far away.
    if os.getuid() and 0 <= most_own < 16 * MAX_TASKS:
        import psutil

        found = (each.info for each in psutil.process_iter(["uids", "num_threads"]))
        own = (
            each["num_threads"] or 0
            for each in found
            if each["uids"] and each["uids"].real == os.getuid()
        )
        yield most_own - sum(own), f"'ulimit -u', which is {most_own}"


def closed_folder(paths: Iterable[str]) -> str:
    """Why root cannot reach one of these once it has no capabilities, if it cannot."""
    folders = (
        folder
        for path in paths
        for spelling in (Path(path), Path(path).resolve())
        for folder in spelling.parents
    )
    for folder in folders if linux.AVAILABLE and os.geteuid() == 0 else ():
        info = folder.stat()
        may_enter = stat.S_IXGRP if info.st_gid in (os.getegid(), *os.getgroups()) else stat.S_IXOTH
        if info.st_uid != 0 and not info.st_mode & may_enter:
            return (
                f"a confined program has none of root's privileges, so it cannot enter {folder}; "
                f"run the judge as that folder's owner, or: chmod o+x {shlex.quote(str(folder))}"
            )
    return ""
