"""The judge's end of a fork server. What it reports is only a hint, for a real run to confirm."""

import os
import re
import select
import time
from pathlib import Path

from msgspec.structs import replace

from judge.display import KIB, MIB
from judge.judging.channels import Channel
from judge.model.limits import Limits
from judge.model.problem import IoFiles
from judge.programs.executable import Executable
from judge.sandbox.box import Box
from judge.sandbox.launch import SupervisorLostError
from judge.sandbox.run import Run, watch

# A request must fit a pipe, so that writing it never blocks.
MAX_INPUT_BYTES = 15 * KIB
_SERVER_LIFE_S = 3600
_REPLY = re.compile(rb"(\d{1,9}) (\d{1,9})\n")


def can_run_warm(executable: Executable) -> bool:
    language = executable.source.language
    return language.name == "python" and language.run[1:] == ("{main}",)


class WarmProgram:
    def __init__(self, box: Box, executable: Executable, limits: Limits, files: IoFiles) -> None:
        self._box = box
        self._time_s = limits.time_s
        launch = executable.launch(replace(limits, time_s=_SERVER_LIFE_S))
        python, main = launch.argv
        server = Path(__file__).with_name("fork_server.py").read_text()
        self._launch = replace(launch, argv=(python, "-c", server, main, files.input, files.output))
        self._link: tuple[Run, Channel, Channel] | None = None

    def output(self, text: bytes) -> bytes | None:
        """None if the program failed or was slow."""
        try:
            reply = self._ask(text)
        except SupervisorLostError:
            reply = None
        if reply is None:
            self.close()
        return reply[1] if reply and reply[0] == 0 else None

    def close(self) -> None:
        self._box.reset()
        if self._link:
            for channel in self._link[1:]:
                channel.close()
            self._link = None

    def _ask(self, text: bytes) -> tuple[int, bytes] | None:
        if self._link is None:
            requests, replies = Channel(), Channel()
            run = self._box.start(self._launch, (requests.reader_end, replies.writer_end))
            os.set_blocking(requests.writer_end, False)
            self._link = run, requests, replies
        run, requests, replies = self._link
        try:
            os.write(requests.writer_end, b"%d\n%b" % (len(text), text))
        except BlockingIOError:
            return None
        deadline, received = time.monotonic() + self._time_s, b""
        while run.result is None and time.monotonic() < deadline and len(received) < 2 * MIB:
            if watch(run, also=((replies.reader_end, select.POLLIN),)):
                received += os.read(replies.reader_end, MIB)
                header = _REPLY.match(received)
                if header and len(received) - header.end() == int(header[2]):
                    return int(header[1]), received[header.end() :]
        return None
