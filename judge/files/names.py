"""Which directory entries count, and in what order."""

import os
import re
from pathlib import Path

_LITTER = re.compile(
    r"^[.#]|~$|\.(bak|orig|rej|swp|tmp|pyc|class|o)$|^(__pycache__|__MACOSX|Thumbs\.db|desktop\.ini)$"
    r"|:Zone\.Identifier$",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"([0-9]+)")


def is_litter(name: str) -> bool:
    """Whether an editor, a file manager or an interpreter left this behind."""
    return _LITTER.search(name) is not None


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
