"""Formats that the judge does not read. Each is named, with what can be done."""

import re
from pathlib import Path

from judge.display import KIB
from judge.files.names import children

_BY_HAND = "state its limits and its checker with options, or in a problem.yaml"
_IN_XML = (
    (
        rb"<fps[\s>]",
        "an FPS",
        "write each test_input and test_output to files such as 1.in and 1.out",
    ),
    (rb"type=[\"']coderunner", "a CodeRunner", "write its test cases as 'tests' in a problem.yaml"),
)


def foreign_format(path: Path) -> str:
    """What to say of a file or a folder; empty if it is none of these."""
    files = children(path) if path.is_dir() else [path]
    names = {file.name for file in files}
    if "task.yaml" in names:
        return _said("a CMS", f"make its input/ and output/ with its own tools, and {_BY_HAND}")
    if "problem.json" in names and names & {"subtasks.json", "solutions.json", "gen", "solution"}:
        return _said("a TPS", f"make its tests/ with 'tps gen', and {_BY_HAND}")
    if {"config.yml", "prog"} <= names:
        return _said("a sinol", f"make its in/ and out/ with 'sinol-make gen', and {_BY_HAND}")
    for file in (file for file in files if file.suffix.lower() == ".xml" and file.is_file()):
        with file.open("rb") as opened:
            start = opened.read(64 * KIB)
        for pattern, name, advice in _IN_XML:
            if re.search(pattern, start):
                return _said(name, advice)
    return ""


def _said(name: str, advice: str) -> str:
    unread = "its limits, checker, graders and subtasks are not read"
    return (
        f"{name} problem, which is not supported: {unread}; to judge it as a plain folder, {advice}"
    )
