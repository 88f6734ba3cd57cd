"""The tests of an ICPC package: a tree of folders whose settings are inherited."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.display import printable
from judge.errors import UsageError
from judge.files.names import children
from judge.files.text import shown
from judge.formats.icpc.keys import GroupSettings, IcpcSpec, laid_over, words
from judge.formats.package import Package
from judge.formats.pairs import files_under
from judge.model.checking import Comparison, Tolerance
from judge.model.problem import Case, CaseSettings
from judge.spec.document import Document

_MAX_DEPTH = 16
_SETTINGS_FILES = ("test_group.yaml", "testdata.yaml")


class Folder(NamedTuple):
    # Such as "secret/g1"; empty for `data` itself.
    name: str
    # The file that holds its own settings, for messages; empty if it has none.
    source: str
    own: GroupSettings
    settings: GroupSettings
    cases: list[Case]
    folders: "list[Folder]"

    def walk(self) -> "Iterator[Folder]":
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def all_cases(self) -> list[Case]:
        cases = (case for folder in self.walk() for case in folder.cases)
        return sorted(cases, key=lambda case: case.name.split("/"))


class DataReader:
    def __init__(
        self, package: Package, spec: IcpcSpec, constants: Mapping[str, str], is_custom: bool
    ) -> None:
        self._package = package
        self._spec = spec
        self._constants = constants
        self._is_custom = is_custom

    def read(self) -> Folder:
        return self._folder(self._package.folder / "data", "", GroupSettings())

    def _folder(self, path: Path, name: str, inherited: GroupSettings) -> Folder:
        if name.count("/") > _MAX_DEPTH:
            raise UsageError(f"{shown(path)}: nested deeper than the limit of {_MAX_DEPTH} folders")
        source = next((path / each for each in _SETTINGS_FILES if (path / each).exists()), None)
        own = self._settings(source) if source else GroupSettings()
        settings = laid_over(own, inherited)
        folder = Folder(name, shown(source) if source else "", own, settings, [], [])
        for child in sorted(each for each in children(path) if not each.name.startswith("-")):
            child_name = f"{name}/{printable(child.name)}".lstrip("/")
            if child.is_dir():
                if child.suffix != ".files" and (name or child.name in ("sample", "secret")):
                    inner = self._folder(self._package.inside(child), child_name, settings)
                    folder.folders.extend([inner] if inner.all_cases() else [])
            elif name and child.suffix.lower() == ".in":
                folder.cases.append(self._case(child, child_name[:-3], settings))
            elif name and child.suffix == ".ans" and not _sibling(child, ".in").exists():
                raise UsageError(f"{shown(child)}: an answer with no input")
        return folder

    def _settings(self, path: Path) -> GroupSettings:
        return Document(self._package.inside(path), self._constants).read(GroupSettings)

    def _case(self, given: Path, name: str, settings: GroupSettings) -> Case:
        answer = _sibling(given, ".ans")
        if not given.exists() or not (answer.exists() or "interactive" in self._spec.traits):
            missing = answer if given.exists() else given
            raise UsageError(f"{shown(missing)}: missing, or a link to a missing file")
        if (own := given.with_suffix(".yaml")).exists():
            settings = laid_over(self._settings(own), settings)
        flags = settings.output_validator_flags
        flags = flags.get("flags") if isinstance(flags, dict) else flags
        checker_args = (
            *words(self._spec.validator_flags),
            *words(settings.output_validator_args or flags),
        )
        inside = self._package.inside
        return Case(
            name,
            inside(given),
            inside(answer) if answer.exists() else None,
            CaseSettings(
                args=words(settings.args),
                comparison=None
                if self._is_custom
                else default_validator(checker_args, shown(given)),
                checker_args=checker_args if self._is_custom else (),
                validator_args=_validator_args(settings),
            ),
            {each: inside(path) for each, path in files_under(given.with_suffix(".files"))},
        )


def _sibling(path: Path, suffix: str) -> Path:
    upper = path.with_suffix(suffix.upper())
    return upper if upper.exists() else path.with_suffix(suffix)


def _validator_args(settings: GroupSettings) -> dict[str, tuple[str, ...]]:
    stated = settings.input_validator_args or settings.input_validator_flags
    if not isinstance(stated, dict):
        return {"": words(stated)} if stated else {}
    if "flags" in stated:
        return {str(stated.get("name", "")): words(stated["flags"])}
    return {Path(name).stem: words(value) for name, value in stated.items()}


def default_validator(flags: tuple[str, ...], where: str) -> Comparison:
    switches = {"case_sensitive": False, "space_change_sensitive": False}
    tolerances: dict[str, float] = {}
    remaining = iter(flags)
    for flag in remaining:
        if flag in switches:
            switches[flag] = True
        elif flag in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
            kinds = ("absolute", "relative") if flag == "float_tolerance" else flag.split("_")[1:2]
            tolerances |= dict.fromkeys(kinds, _tolerance(next(remaining, ""), flag, where))
        else:
            raise UsageError(f"{where}: the default output validator has no flag '{flag}'")
    absolute, relative = (tolerances.get(kind, 0.0) for kind in ("absolute", "relative"))
    return Comparison(
        ignore_case=not switches["case_sensitive"],
        tolerance=Tolerance(absolute, relative, "binary") if tolerances else None,
        space_sensitive=switches["space_change_sensitive"],
    )


def _tolerance(text: str, flag: str, where: str) -> float:
    try:
        if 0 <= (tolerance := float(text)) < math.inf:
            return tolerance
    except ValueError:
        pass
    raise UsageError(f"{where}: the validator flag {flag} needs a number, got '{text}'")
