"""A folder of inputs and answers, with no spec."""

import os
import re
from pathlib import Path

from judge.display import printable
from judge.errors import UsageError
from judge.files.names import children
from judge.files.text import shown
from judge.formats.pairs import claim, files_under, joined
from judge.model.problem import Problem, Workspace, language_of

# input1.txt, in_1.txt, input/input01.txt and the like.
_WORDED = re.compile(
    r"(?:(?:in|out)puts?/)?(?:(?P<input>input|in)|output|out|answer|ans|expected)"
    r"[-_.]?(?P<number>\d[\w-]*)?\.txt$",
    re.IGNORECASE,
)


_UNSUPPORTED = (("init.yml", "DMOJ"), ("info.toml", "Library Checker"))


def load_plain(folder: Path, workspace: Workspace) -> Problem:
    folder = folder.resolve()
    for marker, name in _UNSUPPORTED:
        if (folder / marker).exists():
            raise UsageError(f"{shown(folder / marker)}: {name} packages are not supported")
    inputs: dict[str, Path] = {}
    answers: dict[str, Path] = {}
    for relative, path in files_under(folder):
        stem, suffix = os.path.splitext(re.sub(r"(?i)(\.(in|out|ans))\.txt$", r"\1", relative))
        if suffix.lower() in (".in", ".out", ".ans") and not _is_a_binary(path):
            claim(inputs if suffix.lower() == ".in" else answers, printable(stem), path)
        elif (match := _WORDED.search(relative)) and relative[: match.start()][-1:] in ("", "/"):
            name = relative[: match.start()] + (match["number"] or "input")
            claim(inputs if match["input"] else answers, printable(name), path)
    cases = joined(inputs, answers)
    if not cases:
        raise UsageError(
            f"{shown(folder)}: no cases; expected X.in with X.out or X.ans, "
            "input1.txt with output1.txt, or a problem package"
        )
    for case in cases:
        if case.answer is None:
            raise UsageError(f"{shown(inputs[case.name])}: an input with no answer")
    warnings = (
        f"{shown(path)} is not used: a plain folder is always compared by tokens"
        for path in children(folder)
        if path.name in ("config.yaml", "config.yml")
        or (
            re.match("check|spj|interact", path.name)
            and language_of(path.name, workspace.languages)
        )
    )
    name = printable(folder.name)
    return Problem(
        name, name, folder, workspace, workspace.limits, tuple(cases), warnings=tuple(warnings)
    )


def _is_a_binary(path: Path) -> bool:
    """A compiler's default output is not the answer to a case called `a`."""
    return (
        path.name == "a.out" and not path.with_suffix(".in").exists() and os.access(path, os.X_OK)
    )
