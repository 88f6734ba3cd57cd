"""Inputs that a plain folder has no answer for. `run` judges the rest, and shows their outputs."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.display import KIB, head
from judge.model.options import Options
from judge.programs.runner import Cancellation, Observer
from judge.running.selection import Selection
from judge.running.session import Session
from judge.running.trial import try_solution

_MOST_SHOWN = 5


class Unanswered(NamedTuple):
    selection: Selection
    input: Path


def set_aside(
    selections: Sequence[Selection], options: Options
) -> tuple[list[Selection], list[Unanswered]]:
    """What can still be judged, and the inputs that `--case` selects but that have no answer."""
    rest, aside = [], list[Unanswered]()
    for selection in selections:
        problem = selection.problem
        cases = problem.cases_matching(options.case_globs) if problem.origin.is_plain else []
        lacking = [case for case in cases if case.answer is None]
        aside += (Unanswered(selection, c.input) for c in lacking if isinstance(c.input, Path))
        if not lacking:
            rest.append(selection)
        elif len(lacking) < len(cases):
            answered = tuple(case for case in problem.cases if case not in lacking)
            rest.append(Selection(replace(problem, cases=answered), selection.solutions))
    return rest, aside


def outputs_on(
    aside: Sequence[Unanswered], options: Options, observer: Observer
) -> Iterator[tuple[str, Path, str]]:
    """For the first few: the solution's name, the input, and the start of what it printed."""
    pairs = (
        (selection.problem, solution, given)
        for selection, given in aside
        for solution in selection.solutions
        if not solution.unsupported
    )
    with Session(aside[0].selection.problem.workspace, options, observer) as session:
        for problem, solution, given in itertools.islice(pairs, _MOST_SHOWN):
            prepared = session.prepare(replace(problem, warnings=(), notes=()))
            blob = session.runner.cache.text(given)
            trial = try_solution(prepared, solution, blob, Cancellation())
            lines = []
            for path in trial.outputs:
                with open(path, "rb") as file:
                    lines.append(head(file.read(4 * KIB), lines=20))
            if trial.failure:
                lines.append(f"({trial.failure.verdict}: {head(trial.failure.message.encode())})")
            yield solution.name, given, "\n".join(filter(None, lines)) or "(nothing)"
