from functools import partial
from pathlib import Path
from typing import Any

import click

from judge.cli.completion import complete_words
from judge.cli.console import progress
from judge.cli.outputs import Outputs, output_options
from judge.cli.parameters import debug_option, judging_options, language_option, watch_option
from judge.model.options import Options
from judge.running.selection import Selection, select
from judge.running.session import judge_selections


@click.command("run")
@click.argument("words", nargs=-1, metavar="[PROBLEM] [SOLUTION]...", shell_complete=complete_words)
@debug_option
@watch_option
@language_option
@judging_options
@output_options
def command(words: tuple[str, ...], watch: bool, root: Path | None, **arguments: Any) -> int:
    """Judge solutions.

    PROBLEM is an id or a path. SOLUTION is a file or a folder anywhere, or a name in
    solutions/PROBLEM/. Whatever is stale is built or generated first.

    \b
    judge run main.cpp                on the cases in test/, or beside it
    judge run                         every solution in the workspace
    judge run sum                     every solution of one problem
    judge run sum ~/try.cpp           one submission
    judge run solutions/sum/add.py    the problem follows from the path
    """
    outputs = Outputs(arguments)
    options = Options(**arguments)

    def load() -> list[Selection]:
        selections = select(words, root, options.language)
        outputs.keep_clear_of(path for selection in selections for path in selection.paths())
        return selections

    if watch:
        from judge.cli.watch import on_each_save

        on_each_save(
            load, options, lambda rounds, *now: partial(outputs.publish, rounds.judge(*now))
        )
    selections = load()
    with progress() as observer:
        report = judge_selections(selections, options, observer)
    return outputs.publish(report)
