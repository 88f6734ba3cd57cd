"""The programs in an ICPC package: validators, included files, and the language of each."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from judge.files.names import children
from judge.files.text import shown
from judge.formats.package import Package
from judge.formats.pairs import files_under
from judge.model.problem import Language, Program, Validator

_LANGUAGE_CODES = {"python3": ("python", "pypy"), "default": ("",)}
# `chmod` is refused in the sandbox, and is not needed: every file of a build is executable.
_BUILD_SCRIPT = ("bash", "-c", "chmod() { :; }; . ./build", "./build")


class Programs:
    def __init__(self, package: Package, constants: dict[str, str]) -> None:
        self._package = package
        self._constants = constants

    def solution(self, path: Path, entry: str, code: str) -> tuple[Program, str]:
        """The program, and why it cannot be judged if it cannot."""
        languages = self._package.languages
        stated = languages.get(_LANGUAGE_CODES.get(code, (code,))[0])
        language = stated or self._package.language_of(path)
        if isinstance(language, str):
            return Program(path), language
        language = self._as_the_jury_has_it(language)
        if language.name == "python" and shutil.which(languages["pypy"].run[0]):
            language = languages["pypy"]
        elif language.name == "python":
            self._package.warn(
                "PyPy is not installed, so the jury's Python runs on CPython and may be too slow"
            )
        return Program(path, (), language, entry, constants=self._constants, follow_links=True), ""

    def input_validators(self) -> Iterator[Validator]:
        for folder in ("input_validators", "input_format_validators"):
            for path in self._programs_in(self._package.folder / folder):
                tool = self._tool(path)
                if isinstance(tool, Program):
                    yield Validator(tool, (42,))
                else:
                    self._package.warn(f"{self._package.name_of(path)} is not run: {tool}")

    def output_validators(self) -> list[Program]:
        folder = self._package.folder
        paths = self._programs_in(folder / "output_validators")
        if single := children(folder / "output_validator"):
            is_wrapped = len(single) == 1 and single[0].is_dir()
            paths = single if is_wrapped else [folder / "output_validator"]
        tools = []
        for path in paths:
            if isinstance(tool := self._tool(path), str):
                raise self._package.unsupported(shown(path), f"this validator ({tool})")
            tools.append(tool)
        return tools

    def overlays(self) -> dict[str, dict[str, Path]]:
        return {
            name: {each: self._package.inside(path) for each, path in files_under(folder)}
            for folder in children(self._package.folder / "include")
            for name in _LANGUAGE_CODES.get(folder.name, (folder.name,))
        }

    def _programs_in(self, folder: Path) -> list[Path]:
        return [
            path for path in children(folder) if path.suffix not in (".h", ".hpp", ".md", ".txt")
        ]

    def _tool(self, path: Path) -> Program | str:
        if scripts := [name for name in ("build", "run") if (path / name).is_file()]:
            run, build = ("{folder}/run",), _BUILD_SCRIPT if "build" in scripts else ()
            scripted = Language("scripts", (), run, build, stated={"run": run, "build": build})
            return Program(path, (), scripted, scripts[0], constants=self._constants)
        if path.suffix in (".ctd", ".viva"):
            return f"{path.suffix} validators are not supported"
        language = self._package.language_of(path)
        if isinstance(language, str):
            return language
        return Program(path, (), self._as_the_jury_has_it(language), constants=self._constants)

    def _as_the_jury_has_it(self, language: Language) -> Language:
        return self._package.cpp_standard("gnu++2b") if language.name == "cpp" else language
