"""What all judging on one host shares: the sandbox, the builds and the job slots."""

import contextlib
import os
import socket
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

from judge.errors import JudgeError
from judge.files.cache import Cache
from judge.judging.turns import Turns
from judge.model.job import Tool
from judge.model.limits import SandboxMode
from judge.model.report import Host
from judge.programs.builder import Builder, CompileError
from judge.programs.executable import Executable
from judge.programs.toolchain import MissingToolchainError
from judge.sandbox.box import Box
from judge.sandbox.pool import Sandbox
from judge.version import __version__

Item = TypeVar("Item")
T = TypeVar("T")


class Slot:
    """One job's place. A checker or an interactor gets a box apart from the solution's."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    @cached_property
    def box(self) -> Box:
        return self._sandbox.new_box()

    @cached_property
    def tool_box(self) -> Box:
        return self._sandbox.new_box()


class Engine:
    """Leaving its `with` block, for any reason, kills whatever still runs."""

    def __init__(
        self, mode: SandboxMode, jobs: int | None = None, private: Iterable[Path] = ()
    ) -> None:
        self.jobs = jobs or core_count()
        self.cache = Cache()
        self.builder = Builder(self.cache)
        self.turns = Turns()
        self.sandbox = Sandbox(mode, (*private, self.cache.root))
        self._free_slots: list[Slot] = []
        self._threads = ThreadPoolExecutor(self.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.sandbox.cancel()
        self._threads.shutdown(cancel_futures=True)
        self.sandbox.close()

    @cached_property
    def host(self) -> Host:
        system = os.uname()
        return Host(
            name=socket.gethostname(),
            system=f"{system.sysname} {system.release} {system.machine}",
            cores=core_count(),
            jobs=self.jobs,
            judge=__version__,
            sandbox=self.sandbox.mode,
            missing_guarantees=tuple(self.sandbox.confinement.gaps()),
        )

    @contextlib.contextmanager
    def slot(self) -> Iterator[Slot]:
        try:
            slot = self._free_slots.pop()
        except IndexError:
            slot = Slot(self.sandbox)
        try:
            yield slot
        finally:
            self._free_slots.append(slot)

    def submit(self, work: Callable[[Slot], T]) -> Future[T]:
        def in_a_slot() -> T:
            with self.slot() as slot:
                return work(slot)

        return self._threads.submit(in_a_slot)

    def map(self, work: Callable[[Slot, Item], T], items: Iterable[Item]) -> list[T]:
        """In parallel. The first item that fails raises, once those under way have finished."""

        def start(item: Item) -> Future[T]:
            return self.submit(lambda slot: work(slot, item))

        futures = [start(item) for item in items]
        try:
            return [future.result() for future in futures]
        except BaseException as error:
            if not isinstance(error, Exception):
                self.sandbox.cancel()
            wait([future for future in futures if not future.cancel()])
            raise

    def build_tool(self, tool: Tool, box: Box) -> Executable:
        try:
            return self.builder.build(tool.source, box)
        except CompileError as error:
            raise JudgeError(f"{tool.name} does not compile:\n{error}") from None
        except MissingToolchainError as error:
            raise MissingToolchainError(f"{tool.name} cannot run: {error}") from None


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
