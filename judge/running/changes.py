"""Ask git what has changed, and work out what that can affect."""

import os
import subprocess
from pathlib import Path

from judge.display import head
from judge.errors import UsageError
from judge.files.names import saved_as
from judge.model.problem import Problem, Solution
from judge.spec.workspace import CONFIG_FILE


def changed_paths(root: Path, reference: str) -> set[Path]:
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


def affects_problem(paths: set[Path], problem: Problem, libraries: set[Path]) -> bool:
    """Its own files do, and so do the libraries and whatever makes its inputs and answers."""
    own = {saved_as(problem.workspace.root / CONFIG_FILE), problem.archive or problem.folder}
    own |= {*libraries, *problem.workspace.libraries}
    own |= {program.path.parent for program in problem.tool_programs}
    solutions = {solution.program.path for solution in problem.solutions}
    if problem.reference and affects_solution(paths, Solution("", problem.reference), problem):
        return True
    return any(_lies_in(path, own) and not _lies_in(path, solutions) for path in paths)


def affects_solution(paths: set[Path], solution: Solution, problem: Problem) -> bool:
    """Its own files do, and so does any header that it might include."""
    own = solution.program.path
    languages = problem.workspace.languages.values()
    headers = {
        suffix for each in languages if own.suffix in each.extensions for suffix in each.headers
    }
    if own in paths or not (headers or own.is_dir()):
        return own in paths
    # A header may have no extension, as `atcoder/all` has none.
    headers |= {""} if headers else set()
    return any(
        _lies_in(path, {own}) or (path.suffix in headers and _lies_in(path, {own.parent}))
        for path in paths
    )


def _lies_in(path: Path, places: set[Path]) -> bool:
    return path in places or not places.isdisjoint(path.parents)
