"""Pair input files with their answers."""

import os
from collections.abc import Iterator
from pathlib import Path

from judge.display import printable
from judge.errors import UsageError
from judge.files.names import entries, natural_key
from judge.files.text import clean_chunks, shown
from judge.model.problem import Case

_MAX_DEPTH = 16


def paired_cases(folder: Path, prefix: str) -> list[Case]:
    """The cases at any depth under `folder`, in natural order, named `prefix` plus their path."""
    inputs: dict[str, Path] = {}
    answers: dict[str, Path] = {}
    for relative, path in files_under(folder):
        name, suffix = os.path.splitext(relative)
        if suffix.lower() in (".in", ".out", ".ans"):
            claim(inputs if suffix.lower() == ".in" else answers, prefix + printable(name), path)
    return joined(inputs, answers)


def files_under(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """(relative name, path) of each file."""
    if prefix.count("/") > _MAX_DEPTH:
        raise UsageError(f"{shown(folder)}: nested deeper than the limit of {_MAX_DEPTH} folders")
    for entry in entries(folder):
        if entry.is_dir():
            yield from files_under(folder / entry.name, f"{prefix}{entry.name}/")
        elif entry.is_file():
            yield prefix + entry.name, folder / entry.name
        else:
            raise UsageError(f"{shown(folder / entry.name)}: a broken link, or not a regular file")


def claim(files: dict[str, Path], name: str, path: Path) -> None:
    """Two files may stand for one input or one answer only if they agree."""
    if name in files and _text(files[name]) != _text(path):
        raise UsageError(f"{shown(files[name])} and {shown(path)} differ; remove one")
    files.setdefault(name, path)


def joined(inputs: dict[str, Path], answers: dict[str, Path]) -> list[Case]:
    for name, answer in answers.items():
        if name not in inputs:
            raise UsageError(f"{shown(answer)}: an answer with no input; add its .in or remove it")
    return [Case(name, inputs[name], answers.get(name)) for name in sorted(inputs, key=natural_key)]


def _text(path: Path) -> bytes:
    with path.open("rb") as file:
        return b"".join(clean_chunks(file))
