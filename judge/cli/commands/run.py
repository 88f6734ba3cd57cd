from pathlib import Path
from typing import Any

import click

from judge.cli.console import progress
from judge.cli.outputs import Outputs, output_options
from judge.cli.parameters import judging_options
from judge.model.options import Options
from judge.running.selection import select
from judge.running.session import judge_selections


@click.command("run")
@click.argument("words", nargs=-1, metavar="[PROBLEM [SOLUTION]...]")
@click.option("--language", default="", metavar="NAME", help="In place of the extension's.")
@judging_options
@output_options
def command(words: tuple[str, ...], root: Path | None, **arguments: Any) -> int:
    """Judge solutions.

    PROBLEM is an id or a path. SOLUTION is a file or a folder anywhere, or a name in
    solutions/PROBLEM/. Whatever is stale is built or generated first.

    \b
    judge run                         every solution in the workspace
    judge run sum                     every solution of one problem
    judge run sum ~/try.cpp           one submission
    judge run solutions/sum/add.py    the problem follows from the path
    """
    outputs = Outputs(arguments)
    selections = select(words, root, arguments["language"])
    outputs.keep_clear_of(path for each in selections for path in each.paths())
    with progress() as observer:
        report = judge_selections(selections, Options(**arguments), observer)
    return outputs.publish(report)
