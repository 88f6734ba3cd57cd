"""Narrow what was named to what is judged here: by `--case`, `--changed` and `--shard`."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.display import head
from judge.errors import UsageError, did_you_mean
from judge.files.cache import fingerprint
from judge.files.names import children, natural_key, saved_as
from judge.files.text import shown
from judge.model.options import Options
from judge.model.problem import Problem, Solution
from judge.model.report import Shard
from judge.running.selection import Selection
from judge.spec.workspace import CONFIG_FILE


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
            cause = f"{shown(problem.folder)}: no cases; add samples/1.in and samples/1.out"
            raise UsageError("\n".join((cause, *problem.warnings)))
    counts = [len(problem.cases_matching(options.case_globs)) for problem in problems]
    if not any(counts):
        names = [case.name for problem in problems for case in problem.cases]
        wanted = options.case_globs[0]
        raise UsageError(f"no case matches '{wanted}'{did_you_mean(wanted, names)}")
    # A library that lies among the solutions is not one of them.
    libraries = {folder.resolve() for folder in options.libraries}
    kept = [
        Selection(problem, tuple(each for each in own if each.program.path not in libraries) or own)
        for (problem, own), count in zip(selections, counts, strict=True)
        if count
    ]
    scope = Scope(kept, [selection.problem.folder for selection in kept])
    if options.changed_since is not None:
        scope = _changed(kept, options.changed_since, libraries)
    return _shard(scope, *options.shard, options) if options.shard else scope


def _changed(selections: list[Selection], reference: str, libraries: set[Path]) -> Scope:
    paths = _changed_paths(selections[0].problem.workspace.root, reference)
    scope = Scope([], [])
    for problem, solutions in selections:
        if _affects_problem(paths, problem, libraries):
            scope.checked.append(problem.folder)
        else:
            solutions = tuple(each for each in solutions if _affects_solution(paths, each, problem))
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


def _changed_paths(root: Path, reference: str) -> set[Path]:
    """The files changed since this branch left `reference`, committed or not."""
    top = Path(_git(root, "rev-parse", "--show-toplevel").rstrip("\n"))
    try:
        commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{reference}^{{commit}}")
        base = _git(top, "merge-base", commit.strip(), "HEAD").strip()
    except UsageError:
        raise UsageError(f"--changed {reference}: {_why_unknown(top, reference)}") from None
    listing = _git(top, "diff", "--name-only", "--no-renames", "-z", base, "--")
    listing += _git(top, "ls-files", "--others", "--exclude-standard", "-z")
    return {top / name for name in listing.split("\0") if name}


def _why_unknown(top: Path, reference: str) -> str:
    if _git(top, "rev-parse", "--is-shallow-repository").strip() != "true":
        return "no such commit, or none that shares history with HEAD; try 'git fetch'"
    return (
        f"this clone is shallow, and lacks the history that leads to {reference}; run "
        "\"git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'\", "
        "or set 'fetch-depth: 0' on actions/checkout"
    )


def _git(folder: Path, *words: str) -> str:
    try:
        done = subprocess.run(["git", *words], cwd=folder, capture_output=True)
    except FileNotFoundError:
        raise UsageError("--changed needs git, which is not installed") from None
    if done.returncode != 0:
        # Git ends with the cure, such as the command that trusts another owner's checkout.
        said = head(done.stderr, lines=12, width=5000)
        raise UsageError(f"--changed: git failed in {folder}: {said}")
    return os.fsdecode(done.stdout)


def _affects_problem(paths: set[Path], problem: Problem, libraries: set[Path]) -> bool:
    """Its own files do, and so do the libraries and whatever makes its inputs and answers."""
    own = {saved_as(problem.workspace.root / CONFIG_FILE), problem.archive or problem.folder}
    own |= {*libraries, *problem.workspace.libraries}
    own |= {program.path.parent for program in problem.tool_programs}
    files = {path for case in problem.cases for path in (case.input, case.answer)}
    cases = {path for path in files if isinstance(path, Path)}
    # Git names a change by the real path, whatever link leads to it.
    linked = (*own, *children(problem.folder), *cases, *{path.parent for path in cases})
    own |= {Path(os.path.realpath(path)) for path in linked}
    solutions = {solution.program.path for solution in problem.solutions}
    if problem.reference and _affects_solution(paths, Solution("", problem.reference), problem):
        return True
    return any(_lies_in(path, own) and not _lies_in(path, solutions) for path in paths)


def _affects_solution(paths: set[Path], solution: Solution, problem: Problem) -> bool:
    """Its own files do, and so does any header that it might include."""
    own = solution.program.path
    languages = problem.workspace.languages.values()
    headers = {
        suffix for each in languages if own.suffix in each.extensions for suffix in each.headers
    }
    if own in paths or Path(os.path.realpath(own)) in paths:
        return True
    if not (headers or own.is_dir()):
        return False
    # A header may have no extension, as `atcoder/all` has none.
    headers |= {""} if headers else set()
    return any(
        _lies_in(path, {own}) or (path.suffix in headers and _lies_in(path, {own.parent}))
        for path in paths
    )


def _lies_in(path: Path, places: set[Path]) -> bool:
    return path in places or not places.isdisjoint(path.parents)
