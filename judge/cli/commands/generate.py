from pathlib import Path
from typing import Any

import click

from judge.cli import console
from judge.cli.completion import complete_problems
from judge.cli.console import progress
from judge.cli.parameters import runner_options
from judge.display import counted, printable
from judge.files.places import shown
from judge.model.options import Options
from judge.prepare.lock import write_lock
from judge.running.selection import load_problems
from judge.running.session import Session


@click.command("generate")
@click.argument("words", nargs=-1, metavar="[PROBLEM]...", shell_complete=complete_problems)
@runner_options
def command(words: tuple[str, ...], root: Path | None, **arguments: Any) -> None:
    """Make the generated cases, and rewrite the lock."""
    problems = load_problems(words, root)
    lines = []
    options = Options(**arguments)
    with progress() as observer, Session(problems[0].workspace, options, observer) as session:
        for problem in problems:
            wanted = [case for case in problem.cases if case.is_generated]
            cases = session.prepare(problem).cases(wanted, afresh=True)
            write_lock(problem, cases)
            pinned = (
                f", pinned in {shown(problem.authoring.lock_file)}"
                if cases and problem.authoring.lock_file
                else ""
            )
            lines.append(
                f"{printable(problem.id)}: generated {counted(len(cases), 'case')}{pinned}"
            )
    console.say(lines)
