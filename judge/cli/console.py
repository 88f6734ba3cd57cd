"""Writing to the terminal or the log."""

import io
import os
import shutil
import sys
from collections.abc import Iterable

import click

from judge.display import defused, printable


def tolerate_any_locale() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def is_terminal(*, err: bool = False) -> bool:
    return (sys.stderr if err else sys.stdout).isatty() and os.environ.get("TERM") != "dumb"


def terminal_width(*, err: bool = False) -> int | None:
    return shutil.get_terminal_size().columns if is_terminal(err=err) else None


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def say(lines: str | Iterable[str], *, err: bool = False) -> None:
    """Print text that is already printable; its styles are kept only where colour is wanted."""
    text = lines if isinstance(lines, str) else "\n".join(lines)
    write(defused(click.unstyle(text)) if in_actions() else text, err=err)


def write(text: str, *, err: bool = False) -> None:
    """Like `say`, but the text may hold workflow commands."""
    colour = is_terminal(err=err) and not os.environ.get("NO_COLOR")
    click.echo(text, file=sys.stderr if err else sys.stdout, color=colour)


def remark(label: str, colour: str, message: str) -> None:
    text = printable(message, keep_lines=True).replace("\n", "\n  ")
    say(f"{click.style(label + ':', fg=colour, bold=True)} {text}", err=True)


def error(message: str) -> None:
    remark("error", "red", message)
