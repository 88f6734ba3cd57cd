"""Try each guarantee of the sandbox with a program that sets out to break it."""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.doctor.languages import Check
from judge.grading.execution import execute
from judge.model.job import Source
from judge.model.language import Language
from judge.model.problem import DEFAULT_LIMITS
from judge.programs.runner import Runner

_PROMISES = (
    ("reads", "reads only its own files, its input and its toolchain"),
    ("writes", "changes nothing outside its own folder"),
    ("network", "has no network"),
    ("isolation", "cannot signal or read other processes"),
    ("bounds", "is bounded in processes, threads and memory"),
)


def check_guarantees(runner: Runner, python: Language) -> Iterator[Check]:
    """The trial runs on the judge's own interpreter, which is sure to be there."""
    language = replace(python, run=(sys.executable, "{main}"), build=())
    script = runner.cache.text(Path(__file__).with_name("probe.py"))
    source = Source(language, {"main.py": script}, "main.py", ("main.py",))
    gaps = runner.sandbox.confinement.gaps()
    with (
        runner.slot() as slot,
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{folder}/socket", family=socket.AF_UNIX),
    ):
        Path(folder, "canary").write_text("canary")
        executable = runner.builder.build(source, slot.box)
        for name, promise in _PROMISES:
            arguments = (name, folder, str(tcp.getsockname()[1]), str(os.getpid()))
            execution = execute(slot.box, executable, executable.launch(DEFAULT_LIMITS, arguments))
            with execution.output() as output:
                started, *breaches = output.read().decode().splitlines() or [""]
            if not started:
                yield Check(name, "FAILED", f"the trial did not start\n{execution.stderr()}")
            elif name in gaps:
                reason = "the sandbox is off" if runner.sandbox.mode == "off" else gaps[name]
                seen = f"; the trial {', '.join(breaches)}" if breaches else ""
                yield Check(name, "missing", reason + seen)
            elif breaches:
                yield Check(name, "FAILED", f"the trial {', '.join(breaches)}")
            else:
                yield Check(name, "ok", f"a program {promise}")
