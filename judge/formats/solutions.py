"""Which entries of a folder are programs to judge, where no format's own rules say."""

import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.files.names import children, entries
from judge.files.roles import (
    Role,
    is_bare_script,
    is_litter,
    is_note,
    is_setters_tool,
    is_tool_folder,
    role_of,
)
from judge.model.case import Case
from judge.model.language import language_of
from judge.model.problem import Workspace


def solutions_in(folder: Path, workspace: Workspace) -> dict[Path, str]:
    """For a folder that is meant for solutions. Each has why it cannot be judged, if it cannot."""
    found = {}
    for path in children(folder):
        if path in workspace.libraries or is_tool_folder(path):
            continue
        if path.is_dir() and not path.is_symlink():
            names = [file.name for file in path.rglob("*") if file.is_file()]
            obstacle = _obstacle(itertools.filterfalse(is_litter, names), workspace)
        elif path.suffix.lower() == ".zip" or is_bare_script(path):
            obstacle = ""
        elif _may_be_misnamed(path, workspace):
            obstacle = _no_language(path.suffix)
        else:
            obstacle = _obstacle([path.name], workspace)
        if obstacle is not None:
            found[path] = obstacle
    return found


def solutions_among_cases(
    folder: Path, workspace: Workspace, cases: Sequence[Case] = ()
) -> dict[Path, str]:
    """The same for a folder that holds cases and tools too, so that only single files count."""
    case_files = (path for case in cases for path in (case.input, case.answer))
    case_suffixes = {path.suffix.lower() for path in case_files if isinstance(path, Path)}
    found = {}
    for entry in entries(folder):
        if not entry.is_file() or is_setters_tool(entry.name):
            continue
        path, role = folder / entry.name, role_of(entry.name, workspace.languages)
        if role is Role.SOURCE:
            found[path] = ""
        elif role is Role.UNKNOWN and path.suffix.lower() not in case_suffixes:
            found[path] = _no_language(path.suffix)
    return found


def _may_be_misnamed(path: Path, workspace: Workspace) -> bool:
    """As `add.txt` and `add.py.1` are, which would otherwise pass for data."""
    if role_of(path.name, workspace.languages) is not Role.DATA or is_note(path.name):
        return False
    is_numbered = path.suffix[1:].isdigit() and language_of(path.stem, workspace.languages)
    return path.suffix.lower() == ".txt" or bool(is_numbered)


def _obstacle(file_names: Iterable[str], workspace: Workspace) -> str | None:
    """Empty if these files can be judged, and None if they are no program at all."""
    roles = {name: role_of(name, workspace.languages) for name in sorted(file_names)}
    if Role.SOURCE in roles.values():
        return ""
    for name, role in roles.items():
        if role in (Role.UNKNOWN, Role.ARCHIVE):
            return _no_language(os.path.splitext(name)[1])
    return None


def _no_language(suffix: str) -> str:
    return f"not judged: no language has the extension {suffix.lower()}"
