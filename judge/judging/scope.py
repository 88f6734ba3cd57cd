"""Narrow a run by `--changed` and `--shard`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError, did_you_mean
from judge.files.cache import fingerprint
from judge.files.names import natural_key
from judge.files.text import shown
from judge.judging.options import Options
from judge.loaders.targets import Selection
from judge.model.report import Shard


class Scope(NamedTuple):
    # One for each problem, though it may have no solutions left.
    selections: list[Selection]
    # The folders of the problems that `verify` checks here.
    checked: list[Path]
    shard: Shard | None = None


def scope_of(selections: Sequence[Selection], options: Options) -> Scope:
    problems = [selection.problem for selection in selections]
    for problem in problems:
        if not problem.cases:
            raise UsageError(
                f"{shown(problem.folder)}: no cases; add samples/1.in and samples/1.out"
            )
    counts = [len(problem.cases_matching(options.case_globs)) for problem in problems]
    if not any(counts):
        names = [case.name for problem in problems for case in problem.cases]
        wanted = options.case_globs[0]
        raise UsageError(f"no case matches '{wanted}'{did_you_mean(wanted, names)}")
    kept = [selection for selection, count in zip(selections, counts, strict=True) if count]
    scope = Scope(kept, [selection.problem.folder for selection in kept])
    if options.changed_since is not None:
        scope = _changed(kept, options.changed_since)
    return _shard(scope, *options.shard, options) if options.shard else scope


def _changed(selections: list[Selection], reference: str) -> Scope:
    from judge.judging import changes

    paths = changes.changed_paths(selections[0].problem.workspace.root, reference)
    scope = Scope([], [])
    for problem, solutions in selections:
        if changes.affects_problem(paths, problem):
            scope.checked.append(problem.folder)
        else:
            solutions = tuple(
                each for each in solutions if changes.affects_solution(paths, each, problem)
            )
        scope.selections.append(Selection(problem, solutions))
    return scope


def _shard(scope: Scope, index: int, count: int, options: Options) -> Scope:
    """Solutions are dealt out in the order of their names, which is the same on every machine."""
    names = [
        (problem.id, each.name) for problem, solutions in scope.selections for each in solutions
    ]
    ordered = sorted(names, key=lambda pair: (natural_key(pair[0]), natural_key(pair[1])))
    positions = {name: n for n, name in enumerate(ordered) if n % count == index - 1}
    selections = [
        Selection(
            problem, tuple(each for each in solutions if (problem.id, each.name) in positions)
        )
        for problem, solutions in scope.selections
    ]
    plan = fingerprint(ordered, options.case_globs)[:16]
    own = tuple(positions[name] for name in names if name in positions)
    checked = sorted(scope.checked)[index - 1 :: count]
    return Scope(selections, checked, Shard(index, count, plan, own))
