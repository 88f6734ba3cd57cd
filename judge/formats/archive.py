"""Unpack a zip into the cache, within bounds and within its folder."""

import lzma
import os
import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.display import MIB, printable, size
from judge.errors import UsageError
from judge.files.atomic import partial_folder
from judge.files.cache import blob_at, cache_folder
from judge.files.names import children
from judge.files.text import shown
from judge.formats.table import load_path
from judge.model.problem import Problem, Workspace

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 4096 * MIB
MAX_DEPTH = 32
# Beyond this size an archive must not expand as much as only a run of zeros does.
_SUSPECT_BYTES = 512 * MIB
_MAX_RATIO = 500
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def load_archive(path: Path, workspace: Workspace) -> Problem:
    if path.suffix.lower() not in (".zip", ".kpp"):
        raise UsageError(f"{shown(path)}: not a problem; use: judge run PROBLEM SOLUTION")
    folder = unpacked(path)
    try:
        problem = load_path(folder, workspace)
    except UsageError as error:
        raise UsageError(str(error).replace(shown(folder), shown(path))) from None
    return replace(problem, archive=path, generated_folder=None, lock_file=None, is_writable=False)


def unpacked(archive: Path) -> Path:
    """The folder that holds the package; a zip of a single folder counts as that folder."""
    name = archive.stem.removesuffix("$linux").removesuffix("$windows").lstrip(".") or "package"
    folder = cache_folder() / "packages" / blob_at(archive).digest[:32] / name
    if not folder.is_dir():
        try:
            with zipfile.ZipFile(archive) as source, partial_folder(folder) as target:
                _check_size(source.infolist(), archive.stat().st_size)
                _extract(source, target.resolve())
        except (*_DAMAGE, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            raise UsageError(f"{shown(archive)}: cannot unpack: {error}") from None
    inner = children(folder)
    is_wrapped = len(inner) == 1 and inner[0].is_dir() and inner[0].name != "data"
    return inner[0] if is_wrapped else folder


def _check_size(entries: list[zipfile.ZipInfo], packed_bytes: int) -> None:
    """zipfile never yields more of an entry than its stated size, so the total can be trusted."""
    total = sum(entry.file_size for entry in entries)
    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"more than the limit of {MAX_ENTRIES:,} entries")
    if total > MAX_UNPACKED_BYTES:
        raise ValueError(f"larger than the limit of {size(MAX_UNPACKED_BYTES)} when unpacked")
    if total > max(_SUSPECT_BYTES, _MAX_RATIO * packed_bytes):
        raise ValueError(f"it expands past the limit of {_MAX_RATIO} times its size")


def _extract(source: zipfile.ZipFile, top: Path) -> None:
    links = {}
    for entry in source.infolist():
        name = PurePosixPath(entry.filename.replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts:
            raise ValueError(f"the entry '{printable(entry.filename)}' leads outside the package")
        if len(name.parts) > MAX_DEPTH:
            raise ValueError(f"nested deeper than the limit of {MAX_DEPTH} folders")
        path = top / name
        if entry.filename.endswith(("/", "\\")):
            path.mkdir(parents=True, exist_ok=True)
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        with source.open(entry) as content:
            if stat.S_ISLNK(entry.external_attr >> 16):
                links[path] = os.fsdecode(content.read(4096))
            else:
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
    # Links come last, and every folder exists by then, so nothing is written through one.
    for path, target in links.items():
        path.symlink_to(target)
    for path, target in links.items():
        if os.path.isabs(target) or not Path(os.path.realpath(path)).is_relative_to(top):
            raise ValueError(f"the link '{shown(path, top)}' leads outside the package")
