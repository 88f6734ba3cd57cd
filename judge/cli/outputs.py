"""Print a report, and save it in the formats that were asked for."""

import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from judge.cli import console
from judge.cli.parameters import together
from judge.errors import UsageError
from judge.files.atomic import write_file
from judge.model.report import Report
from judge.reports.text import render_text

STDOUT = "-"

json_option = click.option("--json", metavar="FILE", help="Save as JSON; - is stdout.")
output_options = together(json_option)


class Outputs:
    def __init__(self, arguments: dict[str, Any]) -> None:
        """Takes its own options out of a command's `arguments`, and checks them before any work."""
        given = {name: arguments.pop(name, None) for name in ("json",)}
        self._destinations = {name: value for name, value in given.items() if value is not None}
        for name, destination in self._destinations.items():
            if Path(destination).is_dir():
                raise UsageError(f"--{name} {destination}: is a folder; name a file")
        # What is meant for a person makes way when stdout holds a file.
        self.text_to_stderr = STDOUT in self._destinations.values()

    def publish(self, report: Report) -> int:
        """Returns the exit status."""
        err = self.text_to_stderr
        console.say(render_text(report, console.terminal_width(err=err)), err=err)
        self.save_json(report)
        return report.exit_status

    def save_json(self, value: object) -> None:
        if "json" in self._destinations:
            save(self._destinations["json"], msgspec.json.encode(value) + b"\n")


def save(destination: str, content: bytes) -> None:
    path = Path(destination)
    if destination == STDOUT:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    elif path.is_symlink() or (path.exists() and not path.is_file()):
        # A device or a pipe must be written to, not replaced.
        path.write_bytes(content)
    else:
        write_file(path, content)
