"""The live view of a run, from psutil. Final figures come from the kernel instead."""

import contextlib
from typing import NamedTuple

import psutil

from judge.sandbox import procfs
from judge.sandbox.supervisor import linux

# Searching for descendants scans the whole host, and /proc's details are slow to read.
_SAMPLES_PER_CLOSE_LOOK = 5


class Sample(NamedTuple):
    cpu_s: float
    memory_bytes: int
    tasks: int
    deleted_bytes: int


class Monitor:
    def __init__(self, supervisor: int, folder: str, largest_file_bytes: int) -> None:
        self._supervisor = supervisor
        self._folder = folder
        self._largest_file_bytes = largest_file_bytes
        self._processes: dict[int, psutil.Process] = {}
        self._holdings = procfs.Holdings()
        self._samples = 0
        self._previous_total_bytes = 0
        self.peak_bytes = 0

    def sample(self, members: list[int] | None, shared_bytes: int) -> Sample:
        """Measure `members`; without them, whatever descends from the supervisor."""
        close_look = self._samples % _SAMPLES_PER_CLOSE_LOOK == 0
        self._samples += 1
        if members is not None:
            self._follow(members)
        elif close_look:
            self._follow(self._descendants())
        cpu_s, tasks = 0.0, 0
        resident: dict[psutil.Process, int] = {}
        for process in self._processes.values():
            with contextlib.suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                cpu_s += times.user + times.system
                if members is None:
                    # The tracer counts ended processes; without it, their parents do.
                    cpu_s += times.children_user + times.children_system
                    tasks += process.num_threads()
                holder, resident_bytes = _memory_holder(process)
                resident[holder] = resident_bytes
        if close_look and linux.AVAILABLE:
            pids = [holder.pid for holder in resident]
            self._holdings = procfs.holdings(pids, self._folder, self._largest_file_bytes)
        memory_bytes = self._memory_bytes(resident, shared_bytes)
        return Sample(cpu_s, memory_bytes, tasks, self._holdings.deleted_bytes)

    def pids(self) -> list[int]:
        return list(self._processes)

    def _memory_bytes(self, resident: dict[psutil.Process, int], shared_bytes: int) -> int:
        total = sum(resident.values())
        if len(resident) > 1:
            if total > self.peak_bytes:
                total = sum(_proportional_bytes(*process) for process in resident.items())
            # Between vfork and exec a child shows its parent's memory: trust only what lasts.
            lasting, self._previous_total_bytes = min(total, self._previous_total_bytes), total
            total = max(lasting, *resident.values())
        self.peak_bytes = max(self.peak_bytes, total)
        unseen_shared = max(0, shared_bytes - self._holdings.resident_shared_bytes)
        return total + self._holdings.kernel_bytes + unseen_shared

    def _follow(self, pids: list[int]) -> None:
        known, self._processes = self._processes, {}
        for pid in pids:
            with contextlib.suppress(psutil.Error):
                self._processes[pid] = known.get(pid) or psutil.Process(pid)

    def _descendants(self) -> list[int]:
        try:
            return [
                child.pid for child in psutil.Process(self._supervisor).children(recursive=True)
            ]
        except psutil.Error:
            return []


def _memory_holder(process: psutil.Process) -> tuple[psutil.Process, int]:
    """Once its first thread has exited, a process shows its memory only through another."""
    resident_bytes = process.memory_info().rss
    if resident_bytes == 0 and linux.AVAILABLE:
        for thread in process.threads():
            if thread.id != process.pid:
                holder = psutil.Process(thread.id)
                return holder, holder.memory_info().rss
    return process, resident_bytes


def _proportional_bytes(process: psutil.Process, resident_bytes: int) -> int:
    """Pages shared after a fork count once in all, where the host can tell."""
    try:
        return int(getattr(process.memory_full_info(), "pss", resident_bytes))
    except psutil.AccessDenied:
        return resident_bytes
    except psutil.Error:
        return 0
