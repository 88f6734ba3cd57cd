"""Run a program on one input, and collect what it did."""

import os
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from judge.display import tail
from judge.errors import JudgeError
from judge.judging.verdicts import Outcome, breach_of, failure_of
from judge.model.limits import Limits
from judge.model.problem import IoFiles
from judge.programs.executable import Executable
from judge.sandbox.box import Box
from judge.sandbox.launch import Launch, RunResult


class Execution(NamedTuple):
    """A finished run. Its files last until the box's next run."""

    box: Box
    executable: Executable
    launch: Launch
    run: RunResult

    def failure(self) -> Outcome | None:
        limits = self.launch.limits
        if self.run.status == 0 and not breach_of(self.run, limits):
            return None
        start, end = self.box.scratch.stderr_ends()
        self.box.scratch.require_room(end)
        stderr = end if start == end else start + b"\n" + end
        return failure_of(self.run, limits, self.executable.source.language, stderr)

    def stderr(self) -> str:
        """Its last lines, with the program's files under their own names."""
        text = self.box.scratch.stderr_ends()[1]
        return tail(text.replace(os.fsencode(self.executable.folder + "/"), b""))

    def error(self, who: str, cause: str) -> JudgeError:
        """For a program that is not being judged, whose failure is the problem's fault."""
        return JudgeError(f"{who} failed: {cause}\n{self.stderr()}".strip())

    def require_success(self, who: str) -> None:
        if failure := self.failure():
            raise self.error(who, failure.message)

    def output(self, file_name: str = "") -> BinaryIO:
        return open(self.box.scratch.output_path(file_name), "rb")


def execute(box: Box, executable: Executable, launch: Launch) -> Execution:
    return Execution(box, executable, launch, box.run(launch))


def with_input(launch: Launch, input_path: str, files: IoFiles) -> Launch:
    """A solution finds its input on stdin, and also in the named file where there is one."""
    placed = ((files.input, input_path),) if files.input else ()
    return replace(launch, stdin=input_path, files=(*launch.files, *placed))


def tool_launch(executable: Executable, limits: Limits, args: Sequence[str] = ()) -> Launch:
    """A problem's own program finds the data files that it mentions in its working folder."""
    source = executable.source
    code = (*source.language.extensions, *source.language.headers)
    names = [name for name in source.files if not name.endswith(code) or name in args]
    files = tuple((name, f"{executable.folder}/{name}") for name in names)
    return replace(executable.launch(limits, args), files=files, trusted=True)
