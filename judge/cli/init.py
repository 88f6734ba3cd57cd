import shlex
from pathlib import Path

import click

from judge.authoring.scaffold import create_workspace
from judge.cli import console
from judge.display import printable


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
def command(folder: Path) -> None:
    """Start a workspace with one small, working problem.

    No existing file is overwritten.
    """
    created, kept = create_workspace(folder)
    console.say(f"created {printable(name)}" for name in created)
    for name in kept:
        console.say(f"kept your {printable(name)}")
    enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    console.say(f"\nNext: {printable(enter)}judge run")
