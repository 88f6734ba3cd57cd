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
# A folder that a package manager or a build tool fills has one of these names, or holds a marker.
TOOL_FOLDERS = ("node_modules", "venv", "site-packages")
TOOL_MARKERS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt")
# No file of these kinds is a program or a case.
DOCUMENTS = (
    *(".md", ".rst", ".tex", ".pdf", ".doc", ".docx", ".odt", ".html", ".png", ".jpg", ".jpeg"),
    *(".gif", ".svg", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".lock", ".log", ".exe"),
)


def is_litter(name: str) -> bool:
    """Whether an editor, a file manager or an interpreter left this behind."""
    return _LITTER.search(name) is not None


def is_tool_folder(path: Path) -> bool:
    return path.name in TOOL_FOLDERS or any(
        os.path.lexists(f"{path}/{marker}") for marker in TOOL_MARKERS
    )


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
