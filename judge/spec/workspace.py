"""Find a workspace and read its `judge.yaml`, with the languages that it adds or changes."""

import glob
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from judge.display import printable
from judge.errors import UsageError, did_you_mean
from judge.files.names import children, is_litter, is_tool_folder, natural_key, saved_as
from judge.model.problem import (
    DEFAULT_LIMITS,
    FIRST_LANGUAGES,
    PLACEHOLDERS,
    Language,
    Limits,
    Workspace,
)
from judge.spec.document import Document
from judge.spec.keys import LanguageSpec, LimitsSpec, WorkspaceSpec
from judge.spec.scalars import CommandLine, Scalar

CONFIG_FILE = "judge.yaml"
SPEC_FILE = "problem.yaml"
CASE_FOLDERS = ("samples", "cases", "generated")
# Where other tools put a problem's cases, beside its solutions.
TEST_FOLDERS = ("test", "tests")
# In a language's `debug` command, this stands for the words of its `build`.
BUILD_PLACEHOLDER = "{build}"
# A wildcard in `problems` never stands for these, which have a meaning of their own.
_OWN_FOLDERS = ("problems", "solutions")


def find_root(start: Path) -> Path | None:
    """The nearest folder at or above `start` with a `judge.yaml`, or else with `problems/`."""
    folders = (start, *start.parents)
    configured = (folder for folder in folders if saved_as(folder / CONFIG_FILE).is_file())
    plain = (folder for folder in folders if (folder / "problems").is_dir())
    return next(configured, None) or next(plain, None)


def load_workspace(root: Path | None = None) -> Workspace:
    """The workspace at `root`, or around the current folder. It may have no problems."""
    if root is not None and not root.is_dir():
        raise UsageError(f"{root}: no such folder")
    root = root.resolve() if root else find_root(Path.cwd()) or Path.cwd()
    document = spec_document(root / CONFIG_FILE)
    spec = document.read(WorkspaceSpec)
    return Workspace(
        root=root,
        limits=limits_over(DEFAULT_LIMITS, spec.defaults),
        languages=load_languages(spec.languages, document),
        jobs=int(spec.jobs or 0) or None,
        sandbox=spec.sandbox,
        libraries=tuple(_libraries(spec.libraries, root, document)),
        problem_globs=tuple(_problem_globs(spec.problems, document)),
    )


def _problem_globs(stated: str | list[str], document: Document) -> Iterator[str]:
    for text in [stated] if isinstance(stated, str) else stated:
        path = PurePosixPath(text.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise document.error(("problems",), f"'{text}' does not lie below the workspace")
        if "**" in text:
            cause = f"'{text}': give one * for each level of folders, as in 'atcoder/*/*'"
            raise document.error(("problems",), cause)
        yield str(path)


def _libraries(stated: str | list[str], root: Path, document: Document) -> Iterator[Path]:
    for name in [stated] if isinstance(stated, str) else stated:
        folder = root / os.path.expanduser(name)
        if not folder.is_dir():
            raise document.error(("libraries",), f"'{name}' is not a folder")
        yield folder.resolve()


def limits_over(base: Limits, stated: LimitsSpec | None) -> Limits:
    stated = stated or LimitsSpec()
    return Limits(
        time_s=float(stated.time_limit or base.time_s),
        memory_bytes=int(stated.memory_limit or base.memory_bytes),
        output_bytes=int(stated.output_limit or base.output_bytes),
    )


def spec_document(path: Path) -> Document:
    """A spec is optional, so one under a near-miss name would be ignored without a word."""
    found = saved_as(path)
    if not found.exists() and (misnamed := saved_as(path.with_suffix(".yml"))).exists():
        raise UsageError(f"{misnamed}: rename it to {path.name}")
    if found == path and (twin := path.with_name(f"{path.name}.txt")).exists():
        raise UsageError(f"{twin}: {path.name} lies beside it; remove one")
    return Document(found)


def problem_folders(workspace: Workspace) -> list[Path]:
    """Those in `problems/`, and then those that the key `problems` lists."""
    root, listed = workspace.root, set[Path]()
    for pattern in workspace.problem_globs:
        paths = (root / name for name in glob.iglob(f"{pattern}/", root_dir=root))
        if not (found := [path for path in paths if is_listed(path, workspace)]):
            document = spec_document(root / CONFIG_FILE)
            raise document.error(("problems",), f"'{pattern}' matches no folder")
        places = {each for path in found for each in (path, *path.parents)} - {root, *root.parents}
        tools = set(filter(is_tool_folder, places))
        listed.update(path for path in found if tools.isdisjoint((path, *path.parents)))
    # A folder that holds listed problems, as a contest does, is not one itself.
    holders = {above for path in listed for above in path.parents}
    own = [path for path in children(root / "problems") if path.is_dir() and path not in listed]
    every = (*own, *sorted(listed, key=lambda path: natural_key(str(path))))
    return [path for path in every if path not in holders]


def is_listed(folder: Path, workspace: Workspace) -> bool:
    """Whether the key `problems` covers this path. No folder is read."""
    if not workspace.problem_globs or not folder.is_relative_to(workspace.root):
        return False
    parts = folder.parts[len(workspace.root.parts) :]
    if any(map(is_litter, parts)) or any(map(folder.is_relative_to, workspace.libraries)):
        return False
    return any(
        len(parts) == len(pattern)
        and all(map(fnmatchcase, parts, pattern))
        and (parts[0] not in _OWN_FOLDERS or parts[0] == pattern[0])
        for pattern in (each.split("/") for each in workspace.problem_globs)
    )


def problem_id(folder: Path, workspace: Workspace) -> str:
    """A listed problem is known by its path, and any other by its folder's name."""
    if is_listed(folder, workspace) and folder.parent != workspace.root / "problems":
        return printable(str(folder.relative_to(workspace.root)))
    return folder.name


def folders_by_id(workspace: Workspace) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for folder in problem_folders(workspace):
        if (other := found.setdefault(problem_id(folder, workspace), folder)) != folder:
            raise UsageError(f"{other} and {folder} would have the same id; rename one")
    return found


def load_languages(overrides: dict[str, LanguageSpec], document: Document) -> dict[str, Language]:
    """The workspace's own come first, so that they win an extension from a built-in one."""
    specs = Document(Path(__file__).with_name("languages.yaml")).read(dict[str, LanguageSpec])
    built_in = {name: _stated(spec) for name, spec in specs.items()}
    merged: dict[str, dict[str, Any]] = {}
    for name, spec in overrides.items():
        base, own = built_in.get(name, {}), _stated(spec)
        is_complete = {"extensions", "run"} <= own.keys()
        # A workspace may have defined it before it was built in, and must not inherit from it.
        if is_complete and name not in FIRST_LANGUAGES:
            base = {}
        if not base and not is_complete:
            hint = did_you_mean(name, built_in).removeprefix(";")
            cause = f"a new language needs 'extensions' and 'run'; to change a built-in one,{hint}"
            raise document.error(("languages", name), cause)
        _check_placeholders(name, spec, document)
        env = base.get("env", {}) | own.get("env", {})
        merged[name] = base | own | {"env": env, "stated": own}
    merged |= {name: keys for name, keys in built_in.items() if name not in merged}
    return {name: Language(name=name, **keys) for name, keys in merged.items()}


def _stated(spec: LanguageSpec) -> dict[str, Any]:
    stated = msgspec.structs.asdict(spec)
    for key in ("extensions", "headers"):
        stated[key] = stated[key] and ["." + suffix.lstrip("*.") for suffix in stated[key]]
    return {key: _plain(value) for key, value in stated.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, CommandLine):
        return value.words()
    if isinstance(value, Scalar):
        return float(value) if isinstance(value, float) else str(value)
    return tuple(value) if isinstance(value, list) else value


def _check_placeholders(name: str, spec: LanguageSpec, document: Document) -> None:
    debug = (spec.debug or "").replace(BUILD_PLACEHOLDER, "")
    for key, command in (("run", spec.run), ("build", spec.build), ("debug", debug)):
        for placeholder in re.findall(r"(?<!\$)\{(\w+)\}", command or ""):
            if placeholder not in PLACEHOLDERS:
                hint = did_you_mean(placeholder, PLACEHOLDERS)
                cause = f"unknown placeholder {{{placeholder}}}{hint}"
                raise document.error(("languages", name, key), cause)
