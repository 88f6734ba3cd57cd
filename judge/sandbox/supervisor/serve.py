"""The supervisor's main loop.

    supervisor → judge    (can trace,)                                       once
    judge → supervisor    (confined, filter, traced, most tasks)             once
    supervisor → judge    (pid of the waiting child,)                        once
    judge → child         (argv, env, folder, rlimits) and its descriptors   for each run
    judge → supervisor    ("census", pid) or ("stop", pid)
    supervisor → judge    ("census", members, CPU of the ended, shared bytes)
    supervisor → judge    ("ended", figures…, pid of the next waiting child)

When the control socket closes, for whatever reason, the run is killed and its files are removed.
"""

import os
import select
from _socket import socket

from . import linux, wire
from .child import LAUNCHED, become_program
from .lean import signal
from .removal import remove_tree
from .trees import TracedTree, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .child import Start


def main(control_fd: str, launches_fd: str, scratch: str, *, start: "Start" = os.execve) -> None:
    control, launches = socket(fileno=int(control_fd)), socket(fileno=int(launches_fd))
    for channel in (control, launches):
        os.set_inheritable(channel.fileno(), False)
    try:
        _reset_signals()
        wire.send(control, (_can_trace(),))
        (confined, syscall_filter, traced, max_tasks), _ = wire.receive(control)
        if linux.AVAILABLE:
            linux.adopt_orphans()
            if confined:
                linux.renounce_privileges()
        Supervisor(control, launches, syscall_filter, max_tasks if traced else None, start).serve()
    except (EOFError, ConnectionError):
        pass
    finally:
        _remove(scratch)
    os._exit(0)


def _remove(scratch: str) -> None:
    """The box's other supervisors may be at it too."""
    for _ in range(10):
        try:
            remove_tree(scratch)
            return
        except OSError:
            continue


def _reset_signals() -> None:
    """Programs must not inherit what the judge's caller ignored or blocked."""
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            # Unlike SIG_IGN, a handler does not outlive exec. Python itself ignores SIGPIPE.
            signal.signal(number, _do_nothing)


def _do_nothing(*_: object) -> None:
    pass


def _can_trace() -> bool:
    if not linux.AVAILABLE:
        return False
    hold, release = os.pipe()
    pid = os.fork()
    if pid == 0:
        os.close(release)
        os.read(hold, 1)
        os._exit(0)
    try:
        linux.trace(pid)
    except OSError:
        return False
    finally:
        os.close(release)
        os.close(hold)
        os.waitpid(pid, 0)
    return True


class Supervisor:
    def __init__(
        self,
        control: socket,
        launches: socket,
        syscall_filter: bytes,
        max_tasks: int | None,
        start: "Start",
    ) -> None:
        self._start = start
        self._control = control
        self._launches = launches
        self._syscall_filter = syscall_filter
        self._max_tasks = max_tasks
        self._spare: tuple[Tree, int] | None = None
        self._child_events, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, _do_nothing)
        self._poll = select.poll()
        self._poll.register(control, select.POLLIN)
        self._poll.register(self._child_events, select.POLLIN)

    def serve(self) -> None:
        tree, setup_pipe = self._fork()
        wire.send(self._control, (tree.root,))
        while True:
            try:
                self._follow(tree, setup_pipe)
            finally:
                tree.sweep()
            setup = os.read(setup_pipe, 4096)
            os.close(setup_pipe)
            if not setup:
                return  # The child died while it waited; the judge starts a new supervisor.
            figures = (tree.status, tree.ended_at, tree.ended_cpu_s, tree.peak_bytes)
            troubles = (tree.shared_bytes, tree.breach, setup.lstrip(LAUNCHED))
            (tree, setup_pipe), self._spare = self._spare or self._fork(), None
            wire.send(self._control, ("ended", *figures, *troubles, tree.root))

    def _fork(self) -> tuple[Tree, int]:
        setup_pipe, child_end = os.pipe()
        pid = os.fork()
        if pid == 0:
            self._control.close()
            become_program(self._launches, child_end, self._syscall_filter, self._start)
        os.close(child_end)
        os.setpgid(pid, pid)
        tree = Tree(pid) if self._max_tasks is None else TracedTree(pid, self._max_tasks)
        return tree, setup_pipe

    def _follow(self, tree: Tree, setup_pipe: int) -> None:
        # A traced tree waits only for its own group, so the next child can be forked as soon as
        # this one has executed, which closes its pipe.
        if isinstance(tree, TracedTree):
            self._poll.register(setup_pipe, select.POLLHUP)
        tree.collect()
        while tree.status is None:
            for fd, _ in self._poll.poll():
                if fd == self._child_events:
                    os.read(fd, 4096)
                    tree.collect()
                elif fd == setup_pipe:
                    self._poll.unregister(setup_pipe)
                    self._spare = self._fork()
                else:
                    self._answer(tree)
        if isinstance(tree, TracedTree) and self._spare is None:
            self._poll.unregister(setup_pipe)

    def _answer(self, tree: Tree) -> None:
        (request, pid), _ = wire.receive(self._control)
        if pid != tree.root:
            return  # It was meant for a run that has ended since.
        if request == "stop":
            tree.kill()
        else:
            census = (tree.members(), tree.ended_cpu_s, tree.shared_bytes)
            wire.send(self._control, ("census", *census))
