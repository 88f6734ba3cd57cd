"""Where a report goes: the files that options ask for, the terminal, and GitHub Actions."""

import codecs
import os
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import click

from judge.cli import console
from judge.cli.parameters import together
from judge.display import KIB, MIB, counted, defused, printable
from judge.errors import UsageError, os_error_text
from judge.files.atomic import write_file, writing_to
from judge.model.report import Report, json_bytes
from judge.model.verdict import Verdict
from judge.reports.text import render_text
from judge.reports.wording import block

STDOUT = "-"

# GitHub drops a larger summary whole.
_SUMMARY_BYTES = MIB - 64 * KIB
_JOURNAL = b'{"journal":'
_MOST_PASSING_STDERR = 10


class _Format(NamedTuple):
    help: str
    suffixes: tuple[str, ...]
    # How such a file starts.
    start: bytes
    # By name, so that a format costs nothing unless it is asked for.
    renderer: str = ""


_FORMATS = MappingProxyType(
    {
        "json": _Format("Save as JSON; - is stdout.", (".json",), b'{"format":'),
        "junit": _Format(
            "Save as JUnit XML.", (".xml",), b"<?xml", "judge.reports.junit:render_junit"
        ),
        "csv": _Format(
            "Save one row for each solution.",
            (".csv",),
            b"problem,solution,",
            "judge.reports.spreadsheet:render_csv",
        ),
        "html": _Format(
            "Save as a page that needs no network.",
            (".html", ".htm"),
            b"<!doctype html>",
            "judge.reports.html:render_html",
        ),
    }
)

json_option = click.option("--json", metavar="FILE", help=_FORMATS["json"].help)
output_options = together(
    *(click.option(f"--{name}", metavar="FILE", help=kind.help) for name, kind in _FORMATS.items())
)


class Outputs:
    def __init__(self, arguments: dict[str, Any]) -> None:
        """Takes its own options out of a command's `arguments`, and checks them before any work."""
        given = {name: arguments.pop(name, None) for name in _FORMATS}
        self._destinations = {name: value for name, value in given.items() if value is not None}
        if len(set(self._destinations.values())) < len(self._destinations):
            raise UsageError("two formats cannot go to the same place")
        # What is meant for a person makes way when stdout holds a file.
        self.text_to_stderr = STDOUT in self._destinations.values()
        self._files = {
            name: Path(destination)
            for name, destination in self._destinations.items()
            if destination != STDOUT and not destination.startswith(("/dev/std", "/dev/fd/"))
        }
        taken = {_identity(journal): "resume"} if (journal := arguments.get("journal")) else {}
        for name, path in self._files.items():
            _require_writable(path, f"--{name} {path}")
            if (other := taken.setdefault(_identity(path), name)) != name:
                raise UsageError(f"--{name} {path}: --{other} names the same file")
            # As with `--csv submissions/*`, where the shell makes the first of them the output.
            is_named_so = path.suffix.lower() in _FORMATS[name].suffixes
            if (not is_named_so and _holds_other_data(path)) or _start(path).startswith(_JOURNAL):
                raise UsageError(
                    f"--{name} {path}: this would replace a file that is not a report; "
                    "name another, or remove it first"
                )

    def keep_clear_of(self, inputs: Iterable[Path]) -> None:
        """Refuse to replace one of these files, or anything but a report in these folders."""
        identities = set(map(_identity, inputs)) if self._files else set()
        for name, path in self._files.items():
            folders = (*path.absolute().parents, *path.resolve().parents)
            is_inside = any(_identity(folder) in identities for folder in folders)
            if _identity(path) in identities or (is_inside and _holds_other_data(path)):
                raise UsageError(f"--{name} {path}: this would replace an input; name another file")

    def publish(self, report: Report) -> int:
        """Returns the exit status. Files come first: a closed pipe must not lose them."""
        self.save_json(report)
        for name, destination in self._destinations.items():
            if renderer := _FORMATS[name].renderer:
                save(destination, pkgutil.resolve_name(renderer)(report))
        err = self.text_to_stderr
        if said := list(_passing_stderr(report)):
            console.say(said, err=err)
        if console.in_actions():
            _publish_to_actions(report, err=err)
        else:
            console.say(render_text(report, console.terminal_width(err=err)), err=err)
        return report.exit_status

    def save_json(self, value: object) -> None:
        if "json" in self._destinations:
            save(self._destinations["json"], json_bytes(value))


def _passing_stderr(report: Report) -> Iterator[str]:
    """Only `--debug` keeps it."""
    said = [
        (f"stderr of {result.solution} on {case.name} (AC)", case.evidence.stderr)
        for result in report.results
        for case in result.cases
        if case.evidence and case.verdict is Verdict.AC
    ]
    for label, text in said[:_MOST_PASSING_STDERR]:
        yield from block(printable(label), text)
    if rest := said[_MOST_PASSING_STDERR:]:
        yield f"… and the stderr of {counted(len(rest), 'more case')}; choose some with --case"
    if said:
        yield ""


def _identity(path: Path) -> object:
    """The same for every name of one file."""
    try:
        info = path.stat()
    except OSError:
        return os.path.realpath(path)
    return info.st_dev, info.st_ino


def _start(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(KIB).removeprefix(codecs.BOM_UTF8)


def _holds_other_data(path: Path) -> bool:
    start = _start(path)
    return bool(start) and not start.startswith(tuple(kind.start for kind in _FORMATS.values()))


def _require_writable(path: Path, option: str) -> None:
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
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
        with writing_to(path):
            path.write_bytes(content)
    else:
        write_file(path, content)
