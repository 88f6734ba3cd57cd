import shlex
from pathlib import Path

import click

from judge.authoring.init import create_workspace, set_up_ci
from judge.cli import console
from judge.display import printable


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option("--ci", is_flag=True, help="Only set up GitHub Actions, or update its judge.")
def command(folder: Path, ci: bool) -> None:
    """Start a workspace.

    It gets one working problem and a GitHub workflow. No file of yours is overwritten.
    """
    created, kept = set_up_ci(folder) if ci else create_workspace(folder)
    console.say(f"wrote {printable(name)}" for name in created)
    for name in kept:
        console.say(f"kept your {printable(name)}")
    enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
    console.say("\nNext: " + ("commit .github and push" if ci else f"{printable(enter)}judge run"))
