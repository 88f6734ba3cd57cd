"""Run a program on one input, and collect what it did."""

import os
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from judge.display import tail
from judge.errors import JudgeError
from judge.judging.verdicts import Outcome, breach_of, failure_of
from judge.model.limits import Limits
from judge.programs.executable import Executable
from judge.sandbox.box import Box
from judge.sandbox.launch import Launch
from judge.sandbox.run import RunResult


class Execution(NamedTuple):
    """A finished run, which owns its files."""

    executable: Executable
    launch: Launch
    run: RunResult

    def failure(self) -> Outcome | None:
        limits = self.launch.limits
        if self.run.status == 0 and not breach_of(self.run, limits):
            return None
        start, end = self.run.files.stderr_ends()
        self.run.files.require_room(end)
        stderr = end if start == end else start + b"\n" + end
        return failure_of(self.run, limits, self.executable.source.language, stderr)

    def stderr(self) -> str:
        """Its last lines, with the program's files under their own names."""
        text = self.run.files.stderr_ends()[1]
        return tail(text.replace(os.fsencode(self.executable.folder + "/"), b""))

    def error(self, who: str, cause: str) -> JudgeError:
        """For a program that is not being judged, whose failure is the problem's fault."""
        return JudgeError(f"{who} failed: {cause}\n{self.stderr()}".strip())

    def require_success(self, who: str) -> None:
        if failure := self.failure():
            raise self.error(who, failure.message)

    def output(self, file_name: str = "") -> BinaryIO:
        return open(self.run.files.output_path(file_name), "rb")


def execute(box: Box, executable: Executable, launch: Launch) -> Execution:
    return Execution(executable, launch, box.run(launch))


def tool_launch(executable: Executable, limits: Limits, args: Sequence[str] = ()) -> Launch:
    """A problem's own program finds the data files that it mentions in its working folder."""
    source = executable.source
    code = (*source.language.extensions, *source.language.headers)
    names = [name for name in source.files if not name.endswith(code) or name in args]
    files = tuple((name, f"{executable.folder}/{name}") for name in names)
    return replace(executable.launch(limits, args), files=files, trusted=True)
