"""A forked child that waits for a launch, then turns into the program."""

import os
import resource
import signal
from _socket import socket

from . import linux, wire

# Written to the set-up pipe just before exec. Whatever follows it is an error's text.
LAUNCHED = b"+"


def become_program(launches: socket, setup_pipe: int, syscall_filter: bytes) -> None:
    """Everything before `receive` happens while the previous program still runs."""
    try:
        signal.set_wakeup_fd(-1)
        # Python ignores these two, and exec would pass that on.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        os.setpgid(0, 0)
        if syscall_filter:
            linux.install_filter(syscall_filter)
        (argv, env, folder, rlimits), fds = wire.receive(launches)
        os.chdir(folder)
        for ruleset in fds[3:]:
            linux.enter_ruleset(ruleset)
        for stream, fd in enumerate(fds[:3]):
            os.dup2(fd, stream)
        for fd in fds:
            os.close(fd)
        for kind, soft, hard in rlimits:
            resource.setrlimit(kind, (soft, hard))
        os.write(setup_pipe, LAUNCHED)
        os.execve(argv[0], argv, env)
    except EOFError:
        pass
    except Exception as error:
        os.write(setup_pipe, LAUNCHED + str(error).encode(errors="replace"))
    finally:
        os._exit(127)
