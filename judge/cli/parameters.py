"""Options that several commands share, and the reports that they ask for."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click
import msgspec

from judge.cli import console
from judge.display import KIB, MIB, defused
from judge.errors import UsageError, os_error_text
from judge.files.atomic import write_file
from judge.model.problem import SandboxMode
from judge.model.report import Report
from judge.reports.text import render_text
from judge.spec.scalars import ByteCount, Factor, FileNames, Jobs, Scalar, Seconds

Command = TypeVar("Command", bound=Callable[..., Any])


class Parsed(click.ParamType[Any]):
    """An option with the same syntax as its key in a spec."""

    def __init__(self, scalar: type[Scalar], plain: Callable[[Any], Any], name: str) -> None:
        self._scalar = scalar
        self._plain = plain
        self.name = name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._plain(self._scalar.parse(str(value)))
        except ValueError as error:
            self.fail(str(error), param, ctx)


def _parse_shard(_: object, __: object, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter(f"expected I/N with I from 1 to N, such as 1/4; got '{text}'")
    return int(match[1]), int(match[2])


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


root_option = click.option(
    "--root",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The workspace. Default: the nearest folder with a judge.yaml.",
)

sandbox_option = click.option(
    "--sandbox",
    type=click.Choice(get_args(SandboxMode)),
    help="strict: refuse to run unless fully confined. auto (default): use what the host has. "
    "off: limits only.",
)

runner_options = together(
    click.option(
        "-j", "--jobs", type=Parsed(Jobs, int, "N"), help="Runs at once. Default: one per core."
    ),
    sandbox_option,
    root_option,
    click.option(
        "--library",
        "libraries",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="A trusted folder that solutions may include or import from. Repeatable.",
    ),
    click.option(
        "--files",
        type=Parsed(FileNames, FileNames.files, "STEM|IN,OUT"),
        metavar="STEM|IN,OUT",
        help="Named input and output files. A stem means STEM.in and STEM.out.",
    ),
)

limit_options = together(
    click.option(
        "--time-limit",
        "time_limit_s",
        type=Parsed(Seconds, float, "TIME"),
        help="In place of the problem's, such as 2s or 500ms.",
    ),
    click.option(
        "--memory-limit",
        "memory_limit_bytes",
        type=Parsed(ByteCount, int, "SIZE"),
        help="In place of the problem's, such as 256MiB.",
    ),
    click.option(
        "--time-factor",
        type=Parsed(Factor, float, "X"),
        default=1.0,
        help="Multiply the time limit, for a slow machine.",
    ),
)

judging_options = together(
    click.option("--all-cases", is_flag=True, help="Go on after a solution's first failure."),
    click.option(
        "--case", "case_globs", multiple=True, metavar="GLOB", help="Only these cases. Repeatable."
    ),
    click.option("--skip-missing", is_flag=True, help="Skip solutions with no toolchain here."),
    click.option(
        "--scoring", type=click.Choice(["sum"]), help="Each case pays an even share, so all run."
    ),
    limit_options,
    runner_options,
    click.option(
        "--changed",
        "changed_since",
        metavar="GIT_REF",
        help="Only what the changes since this commit can affect.",
    ),
    click.option(
        "--shard", callback=_parse_shard, metavar="I/N", help="Only part I of N, counting from 1."
    ),
    click.option(
        "--resume",
        "journal",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Record each result here, and keep those already recorded.",
    ),
    click.option(
        "--cluster", metavar="ADDRESS", help="Judge on this Dask scheduler's workers, or 'local'."
    ),
)


STDOUT = "-"

# By name, so that a format costs nothing unless it is asked for.
_RENDERERS = (
    ("junit", "judge.reports.junit:render_junit", "Save as JUnit XML."),
    ("csv", "judge.reports.spreadsheet:render_csv", "Save one row for each solution."),
    ("html", "judge.reports.html:render_html", "Save as a page that needs no network."),
)
# GitHub drops a larger summary whole.
_SUMMARY_BYTES = MIB - 64 * KIB

json_option = click.option("--json", metavar="FILE", help="Save as JSON; - is stdout.")
output_options = together(
    json_option,
    *(click.option(f"--{name}", metavar="FILE", help=text) for name, _, text in _RENDERERS),
)


class Outputs:
    def __init__(self, arguments: dict[str, Any]) -> None:
        """Takes its own options out of a command's `arguments`, and checks them before any work."""
        given = {name: arguments.pop(name, None) for name, *_ in (("json",), *_RENDERERS)}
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
        for name, renderer, _ in _RENDERERS:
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
