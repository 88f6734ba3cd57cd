"""The table of formats. Each loader gives the same `Problem`, and is imported only when needed."""

import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.files.names import saved_as
from judge.formats.pairs import cases_outside
from judge.model.problem import Problem, Workspace
from judge.spec.workspace import CASE_FOLDERS, SPEC_FILE, is_listed, spec_document

_HYDRO_KEYS = frozenset(("pid", "owner", "nSubmit", "tag"))


class Format(NamedTuple):
    detect: Callable[[Path, Workspace], bool]
    # As "module:function", which takes what `detect` takes and returns a `Problem`.
    load: str


def _holds(*names: str) -> Callable[[Path, Workspace], bool]:
    """A name that ends in a slash must be a folder."""
    return lambda folder, _: any(
        (folder / name).is_dir() if name.endswith("/") else saved_as(folder / name).exists()
        for name in names
    )


def _is_hydro_export(folder: Path, workspace: Workspace) -> bool:
    """It has a `problem.yaml` of its own kind."""
    has_config = _holds("testdata/config.yaml", "testdata/config.yml")(folder, workspace)
    if not has_config and _holds("testdata/")(folder, workspace):
        stated = spec_document(folder / SPEC_FILE).root.value
        has_config = isinstance(stated, dict) and not _HYDRO_KEYS.isdisjoint(stated)
    return has_config and not _holds("samples/", "cases/")(folder, workspace)


def _is_native(folder: Path, workspace: Workspace) -> bool:
    if folder.parent == workspace.root / "problems" and not is_listed(folder, workspace):
        return _holds(SPEC_FILE, "samples/", "cases/", "statement.md")(folder, workspace)
    # With no spec, `samples` may be just one of the subfolders of a plain folder.
    return _holds(SPEC_FILE)(folder, workspace) or (
        _holds("samples/", "cases/")(folder, workspace)
        and not cases_outside(folder, workspace, CASE_FOLDERS)
    )


# The first that fits is used.
FORMATS = (
    Format(lambda path, _: not path.is_dir(), "judge.formats.archive:load_archive"),
    Format(_holds("problem.xml"), "judge.formats.polygon:load_polygon"),
    Format(_holds("data/secret/", "data/sample/"), "judge.formats.icpc.problem:load_icpc"),
    Format(_holds("init.yml"), "judge.formats.dmoj:load_dmoj"),
    Format(_is_hydro_export, "judge.formats.hydro:load_hydro"),
    Format(_is_native, "judge.formats.native.problem:load_native"),
    Format(_holds("config.yaml", "config.yml"), "judge.formats.hydro:load_hydro"),
    Format(_holds("info.toml"), "judge.formats.library_checker:load_library_checker"),
    Format(lambda *_: True, "judge.formats.plain:load_plain"),
)


def _format_of(path: Path, workspace: Workspace) -> Format:
    return next(row for row in FORMATS if row.detect(path, workspace))


def is_plain(path: Path, workspace: Workspace) -> bool:
    return _format_of(path, workspace) is FORMATS[-1]


def load_path(path: Path, workspace: Workspace) -> Problem:
    problem: Problem = pkgutil.resolve_name(_format_of(path, workspace).load)(path, workspace)
    return problem
