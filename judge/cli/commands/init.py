import shlex
from pathlib import Path

import click

from judge.cli import console
from judge.display import printable
from judge.intake.init import create_workspace, repository_above, set_up_ci, why_ci_would_fail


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
    if top := repository_above(folder):
        console.remark(
            "warning",
            "yellow",
            f"GitHub reads .github only at the top of a repository; move it to {top}, and give "
            f"the action 'root: {folder.resolve().relative_to(top)}'",
        )
    if not ci:
        enter = "" if folder.resolve() == Path.cwd() else f"cd {shlex.quote(str(folder))} && "
        console.say(f"\nNext: {printable(enter)}judge run")
    elif cause := why_ci_would_fail(folder):
        console.remark("warning", "yellow", f"the workflow would fail here: {cause}")
        console.say("\nNext: get 'judge verify' to pass, or give the action a 'root'")
    else:
        console.say("\nNext: commit .github and push to main or master, or open a pull request")
