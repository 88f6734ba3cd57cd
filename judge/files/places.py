"""Where the judge keeps files of its own, and what to call any file in a message."""

import os
import sys
from pathlib import Path

from judge.display import printable
from judge.files.roles import ZIPS

PACKAGES = "packages"


def cache_folder() -> Path:
    if chosen := os.environ.get("JUDGE_CACHE_DIR"):
        return Path(chosen).expanduser().resolve()
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return Path(os.environ.get("XDG_CACHE_HOME") or usual, "judge").expanduser().resolve()


def place_of_package(archive: Path) -> Path:
    """Within its entry in the cache: the zip's name, for `shown`, and then the problem's id."""
    stem = archive.stem.removesuffix("$linux").removesuffix("$windows").lstrip(".")
    return Path(archive.name, stem or "package")


def shown(path: Path, base: Path | None = None) -> str:
    """A path for a message: relative to `base`, or to the current folder, if it lies inside.

    A file of a package that was unpacked into the cache is shown as lying in its zip.
    """
    if base and path.is_relative_to(base):
        return printable(str(path.relative_to(base)))
    if PACKAGES in path.parts and path.is_relative_to(packages := cache_folder() / PACKAGES):
        match path.relative_to(packages).parts:
            case (_key, archive, _id, *inside) if archive.lower().endswith(ZIPS):
                return printable(os.path.join(archive, *inside))
    here = base or Path.cwd()
    return printable(str(path.relative_to(here) if path.is_relative_to(here) else path))
