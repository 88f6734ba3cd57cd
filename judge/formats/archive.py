"""A package of any format, in a zip."""

from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.files.names import children
from judge.files.text import shown
from judge.files.zips import UnpackError, unpacked_package
from judge.formats.table import load_path
from judge.model.problem import Problem, Workspace


def load_archive(path: Path, workspace: Workspace) -> Problem:
    if path.suffix.lower() not in (".zip", ".kpp"):
        raise UsageError(f"{shown(path)}: not a problem; use: judge run PROBLEM SOLUTION")
    folder = unpacked(path)
    # A zip of a single folder counts as that folder.
    inner = children(folder)
    if len(inner) == 1 and inner[0].is_dir() and inner[0].name != "data":
        folder = inner[0]
    try:
        problem = load_path(folder, workspace)
    except UsageError as error:
        raise UsageError(str(error).replace(shown(folder), shown(path))) from None
    return replace(
        problem,
        archive=path,
        generated_folder=None,
        lock_file=None,
        is_writable=False,
        warnings=tuple(each.replace(shown(folder), shown(path)) for each in problem.warnings),
    )


def unpacked(archive: Path) -> Path:
    try:
        return unpacked_package(archive)
    except UnpackError as error:
        raise UsageError(f"{shown(archive)}: {error}") from None
