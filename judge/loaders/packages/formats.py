"""Tell which format a folder or a zip is in."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.files.text import shown
from judge.loaders.packages.archive import unpacked
from judge.loaders.packages.icpc import load_icpc
from judge.loaders.packages.plain import load_plain
from judge.loaders.packages.polygon import load_polygon
from judge.model.problem import Problem, Workspace

_UNSUPPORTED = (("init.yml", "DMOJ"), ("info.toml", "Library Checker"))


def load_package(
    path: Path, workspace: Workspace, load_folder: Callable[[Path, Workspace], Problem]
) -> Problem:
    """`load_folder` reads whatever a zip turns out to hold."""
    if not path.is_dir():
        if path.suffix.lower() not in (".zip", ".kpp"):
            raise UsageError(f"{shown(path)}: not a problem; use: judge run PROBLEM SOLUTION")
        folder = unpacked(path)
        try:
            problem = load_folder(folder, workspace)
        except UsageError as error:
            raise UsageError(str(error).replace(shown(folder), shown(path))) from None
        return replace(problem, archive=path, generated_folder=None, lock_file=None)
    folder = path.resolve()
    if (folder / "problem.xml").exists():
        return load_polygon(folder, workspace)
    if any((folder / "data" / part).is_dir() for part in ("secret", "sample")):
        return load_icpc(folder, workspace)
    for marker, name in _UNSUPPORTED:
        if (folder / marker).exists():
            raise UsageError(f"{shown(folder / marker)}: {name} packages are not supported")
    return load_plain(folder, workspace)
