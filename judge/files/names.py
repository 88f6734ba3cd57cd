"""Find files under the names that people give them, and list a folder in natural order."""

import os
import re
from pathlib import Path

from judge.files.roles import is_litter

_DIGITS = re.compile(r"([0-9]+)")


def saved_as(path: Path) -> Path:
    """The file under this name, or else in other letter case, or with the `.txt` of Notepad."""
    if os.path.lexists(path):
        return path
    spellings = (path.name.lower(), f"{path.name.lower()}.txt")
    try:
        found = [name for name in os.listdir(path.parent) if name.lower() in spellings]
    except OSError:
        return path
    return path.with_name(min(found)) if found else path


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts `2` before `10`."""
    parts = _DIGITS.split(name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def entries(folder: Path) -> list[os.DirEntry[str]]:
    """What `folder` holds, without litter, in natural order. A missing folder holds nothing."""
    try:
        with os.scandir(folder) as found:
            kept = [entry for entry in found if not is_litter(entry.name)]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(kept, key=lambda entry: natural_key(entry.name))


def children(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in entries(folder)]
