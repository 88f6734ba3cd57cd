"""What Linux knows about a run that psutil does not tell."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from judge.display import KIB
from judge.sandbox.supervisor import linux

# The most that the kernel buffers for one, given that the filter forbids resizing.
_BUFFER_BYTES = {"pipe": 64 * KIB, "socket": 256 * KIB}
_MAPPING_BYTES = 256
_DELETED = " (deleted)"


class Holdings(NamedTuple):
    # Page tables, mappings, swapped pages, and the buffers of pipes and sockets.
    kernel_bytes: int = 0
    # The resident part of shared anonymous mappings.
    resident_shared_bytes: int = 0
    # Files that are unlinked but still open or mapped.
    deleted_bytes: int = 0


def holdings(pids: Iterable[int], folder: str, largest_file_bytes: int) -> Holdings:
    kernel_bytes = resident_shared_bytes = 0
    buffers: dict[str, int] = {}
    deleted: dict[int, int] = {}
    for pid in pids:
        try:
            status = _status_bytes(pid)
            kernel_bytes += status.get(b"VmPTE", 0) + status.get(b"VmSwap", 0)
            with open(f"/proc/{pid}/maps", errors="replace") as maps:
                mappings = maps.read().splitlines()
            kernel_bytes += _MAPPING_BYTES * len(mappings)
            resident_shared_bytes = max(resident_shared_bytes, status.get(b"RssShmem", 0))
            _note_descriptors(pid, folder, buffers, deleted)
        except OSError:
            continue
        for line in mappings:
            if line.endswith(_DELETED) and folder in line:
                # Without a descriptor its size cannot be asked, so assume the worst.
                deleted.setdefault(int(line.split()[4]), largest_file_bytes // 2)
    kernel_bytes += sum(buffers.values())
    return Holdings(kernel_bytes, resident_shared_bytes, sum(deleted.values()))


def _status_bytes(pid: int) -> dict[bytes, int]:
    with open(f"/proc/{pid}/status", "rb") as file:
        rows = [line.split() for line in file if line.startswith((b"Vm", b"Rss"))]
    return {row[0].rstrip(b":"): int(row[1]) * KIB for row in rows}


def _note_descriptors(
    pid: int, folder: str, buffers: dict[str, int], deleted: dict[int, int]
) -> None:
    for name in os.listdir(f"/proc/{pid}/fd"):
        link = f"/proc/{pid}/fd/{name}"
        try:
            target = os.readlink(link)
            if target.startswith(folder) and target.endswith(_DELETED):
                info = os.stat(link)
                deleted[info.st_ino] = info.st_size
        except FileNotFoundError:
            continue
        if (kind := target.partition(":")[0]) in _BUFFER_BYTES:
            buffers[target] = _BUFFER_BYTES[kind]


def _threads(pids: Iterable[int]) -> list[str]:
    return [task for pid in pids for task in glob.glob(f"/proc/{pid}/task/*")]


def queued_s(pids: Iterable[int]) -> float:
    """For how long in all the processes' threads have waited for a core."""
    return sum(linux.queued_s(int(os.path.basename(thread))) for thread in _threads(pids))


def waiting_states(pids: Iterable[int]) -> set[str]:
    """Of the processes' threads: "running", "reading" from a pipe, or otherwise "asleep"."""
    states = set()
    for task in _threads(pids):
        try:
            state = Path(task, "stat").read_bytes().rpartition(b")")[2].split()[0]
            place = Path(task, "wchan").read_bytes()
        except (OSError, IndexError):
            continue
        # A parent in vfork shows as waiting for the disk, however long its child sleeps.
        is_running = state in b"Rt" or (state == b"D" and not re.search(b"clone|fork|^0$", place))
        states.add("running" if is_running else "reading" if b"pipe_read" in place else "asleep")
    return states
