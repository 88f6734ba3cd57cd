"""Print a report, and save it in the formats that were asked for."""

import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from judge.cli import console
from judge.cli.parameters import together
from judge.display import KIB, MIB, defused
from judge.errors import UsageError, os_error_text
from judge.files.atomic import write_file
from judge.model.report import Report
from judge.reports.text import render_text

STDOUT = "-"

# By name, so that a format costs nothing unless it is asked for.
_RENDERERS = (
    ("junit", "judge.reports.junit:render_junit"),
    ("csv", "judge.reports.spreadsheet:render_csv"),
    ("html", "judge.reports.html:render_html"),
)
# GitHub drops a larger summary whole.
_SUMMARY_BYTES = MIB - 64 * KIB

json_option = click.option("--json", metavar="FILE", help="Save as JSON; - is stdout.")
output_options = together(
    json_option,
    click.option("--junit", metavar="FILE", help="Save as JUnit XML."),
    click.option("--csv", metavar="FILE", help="Save one row for each solution."),
    click.option("--html", metavar="FILE", help="Save as a page that needs no network."),
)


class Outputs:
    def __init__(self, arguments: dict[str, Any]) -> None:
        """Takes its own options out of a command's `arguments`, and checks them before any work."""
        given = {name: arguments.pop(name, None) for name in ("json", *dict(_RENDERERS))}
        self._destinations = {name: value for name, value in given.items() if value is not None}
        if len(set(self._destinations.values())) < len(self._destinations):
            raise UsageError("two formats cannot go to the same place")
        for name, destination in self._destinations.items():
            if destination != STDOUT:
                _require_writable(Path(destination), f"--{name} {destination}")
        # What is meant for a person makes way when stdout holds a file.
        self.text_to_stderr = STDOUT in self._destinations.values()

    def publish(self, report: Report) -> int:
        """Returns the exit status. Files come first: a closed pipe must not lose them."""
        self.save_json(report)
        for name, renderer in _RENDERERS:
            if name in self._destinations:
                save(self._destinations[name], pkgutil.resolve_name(renderer)(report))
        err = self.text_to_stderr
        if console.in_actions():
            _publish_to_actions(report, err=err)
        else:
            console.say(render_text(report, console.terminal_width(err=err)), err=err)
        return report.exit_status

    def save_json(self, value: object) -> None:
        if "json" in self._destinations:
            # The same JSON, spelled so that a runner's log finds no command in it.
            encoded = msgspec.json.encode(value).replace(b"##[", rb"#\u0023[")
            save(self._destinations["json"], encoded + b"\n")


def _require_writable(path: Path, option: str) -> None:
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if path.is_dir():
        raise UsageError(f"{option}: is a folder; name a file")
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        raise UsageError(f"{option}: cannot write in {nearest}")


def _publish_to_actions(report: Report, *, err: bool) -> None:
    from judge.reports.actions import render_log
    from judge.reports.markdown import render_summary

    checkout = os.path.realpath(os.environ.get("GITHUB_WORKSPACE", "."))
    console.write("\n".join(render_log(report, checkout)), err=err)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "ab") as summary:
                if (room := _SUMMARY_BYTES - summary.tell()) > 4 * KIB:
                    summary.write(render_summary(report, room))
        except OSError as error:
            console.remark("warning", "yellow", f"no step summary: {os_error_text(error)}")


def save(destination: str, content: bytes) -> None:
    path = Path(destination)
    if destination == STDOUT:
        sys.stdout.buffer.write(
            defused(content.decode()).encode() if console.in_actions() else content
        )
        sys.stdout.buffer.flush()
    elif path.is_symlink() or (path.exists() and not path.is_file()):
        # A device or a pipe must be written to, not replaced.
        path.write_bytes(content)
    else:
        write_file(path, content)
