"""Add the files that a program includes or imports: headers below it, and those of libraries.

They are copied into the build, so a program is never let into the folders that they come from.
Only source and headers are taken, and never a case, a problem's own program or another submission.
"""

import filecmp
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.display import KIB
from judge.files.names import children
from judge.files.text import shown
from judge.model.problem import Language, Program
from judge.programs.files import NotAProgramError, ProgramFiles
from judge.programs.imports import Import, imports_in

_NEVER_COMPANIONS = ("generated", "generated.lock", "problem.yaml", "statement.md")
_LINE_OF_C = re.compile(rb"^[ \t]*#[ \t]*(include|define|pragma|if)|[;}][ \t\r]*$", re.MULTILINE)


class Companions:
    def __init__(
        self, files: ProgramFiles, program: Program, language: Language, trusted: bool
    ) -> None:
        self._files = files
        self._program = program
        self._reach = program.reach
        self._language = language
        self._takes_neighbours = trusted and not files.is_folder
        # A header may have no extension, as `atcoder/all` has none.
        self._headers = (*language.headers, "") if language.headers else ()
        self._code = (*language.extensions, *self._headers, *[".py"] * (language.name == "pypy"))
        self._names = {path: name for name, path in files.origins.items()}
        # The sources that another one takes in whole, so that they are not compiled by themselves.
        self.included: set[str] = set()
        self.modules: list[str] = []

    def gather(self, names: list[str], main: str) -> None:
        if not (self._headers or self._reach.libraries or self._takes_neighbours):
            return
        pending = list(names)
        if self._takes_neighbours:
            self._add_neighbours(os.fsencode(" ".join(self._program.args)))
        while pending:
            name = pending.pop()
            if name in self._files.origins:
                pending += self._follow_imports(name, os.path.dirname(main))
            if self._takes_neighbours:
                added = self._add_neighbours(self._files.read(name))
                pending += [
                    each for each in added if each.endswith(tuple(filter(None, self._code)))
                ]

    def _add_neighbours(self, text: bytes) -> list[str]:
        paths = mentioned_neighbours(text, self._files.top, self._language)
        return [name for path in paths for name in self._files.add(path)]

    def _follow_imports(self, name: str, root: str) -> list[str]:
        """Returns the names of the files that are new. `root` is where modules are sought."""
        text = original = self._files.read(name).decode(errors="surrogateescape")
        known, here = set(self._files.blobs), os.path.dirname(name)
        wanted = list(imports_in(text, self._language))
        for each in wanted:
            if each.span is None:
                self._add_module(each, name, root)
        # From the end, so that a change moves no span that is yet to come.
        for each in reversed(wanted):
            if each.span and (found := self._add_spelled(each, name)):
                spelled, place = found
                self.included.add(place)
                reachable = (os.path.join(here, spelled), *[spelled] * bool(self._headers))
                if place not in map(os.path.normpath, reachable) or not self._leads_there(spelled):
                    path = os.path.join(".", os.path.relpath(f"/{place}", f"/{here}"))
                    text = text[: each.span[0]] + path + text[each.span[1] :]
        if text != original:
            self._files.write(name, text.encode(errors="surrogateescape"))
        return [each for each in self._files.blobs if each not in known]

    def _leads_there(self, spelled: str) -> bool:
        """A compiler also finds a path from the top of the build; a runtime wants `./` first."""
        return bool(self._headers) or spelled.startswith(".")

    def _add_spelled(self, wanted: Import, importer: str) -> tuple[str, str] | None:
        """The spelling that was found, and the file's name in the build."""
        files = self._files
        passed: list[Path] = []
        for base in (files.origins[importer].parent, files.top, *self._library_roots()):
            for spelled in wanted.paths:
                path = Path(os.path.normpath(base / spelled))
                if path not in self._names and (name := self._name_for(path)):
                    if files.origins.get(name) != path:
                        files.add_text(name, path)
                    self._names[path] = name
                if path in self._names:
                    self._require_no_substitute(path, passed)
                    return spelled, self._names[path]
                passed.append(path)
        return None

    def _name_for(self, path: Path) -> str | None:
        """What the file is called in the build, if it may go there."""
        top = self._files.top
        is_header = path.suffix in self._headers and path.is_relative_to(top)
        if is_header and _is_code(path) and path.resolve() == path and self._is_open(path):
            return str(path.relative_to(top))
        if (library := self._library_of(path)) is None:
            return None
        name = str(path.relative_to(top if path.is_relative_to(top) else library))
        if name in self._files.blobs or (not path.is_relative_to(top) and (top / name).exists()):
            return f"library-{self._reach.libraries.index(library) + 1}/{name}"
        return name

    def _add_module(self, wanted: Import, importer: str, root: str) -> None:
        files, here = self._files, os.path.dirname(importer)
        # Each folder on disk, with the folder of the build that stands for it.
        beside = (files.origins[importer].parent, here)
        folders = [(files.top / root, root), *((each, root) for each in self._library_roots())]
        if wanted.is_relative:
            folders = [beside]
        elif not importer.endswith(".py"):
            folders.insert(0, beside)
        passed: list[Path] = []
        for (folder, place), spelled in itertools.product(folders, wanted.paths):
            paths = sorted(folder.glob(spelled)) if "*" in spelled else [folder / spelled]
            names = (os.path.join(place, os.path.relpath(path, folder)) for path in paths)
            if sum(map(self._take_module, paths, map(os.path.normpath, names))):
                self._require_no_substitute(paths[0], passed)
                return
            if self._takes_neighbours and folder == files.top and (folder / spelled).is_file():
                return  # It comes with the neighbours.
            passed += paths

    def _require_no_substitute(self, taken: Path, passed: list[Path]) -> None:
        """Run by hand, the program would get the first that exists, even if it is not shared."""
        for path in passed:
            is_meant = path.suffix in self._code and path not in self._reach.rivals
            if not is_meant or not _is_code(path) or not taken.is_file():
                continue
            if not filecmp.cmp(path, taken, shallow=False):
                cure = "rename or remove one"
                if path.parent == self._files.top and self._is_open(path, path.parent):
                    cure = f"add --library {shown(path.parent)}, or {cure}"
                cause = f"{shown(path)} is not shared, and {shown(taken)} would take its place"
                raise NotAProgramError(f"{cause}; {cure}")

    def _take_module(self, path: Path, name: str) -> bool:
        """Whether the build now has it."""
        path = Path(os.path.normpath(path))
        # A Java class is known by what it declares, so it may not come twice.
        if name in self._files.blobs or (path.suffix == ".java" and path in self._names):
            return True
        if name.startswith("..") or self._library_of(path) is None:
            return False
        self._files.add_text(name, path)
        self._names[path] = name
        self.modules.append(name)
        return True

    def _library_roots(self) -> tuple[Path, ...]:
        """A name may start inside a library, or with the library's own name."""
        return (*self._reach.libraries, *(each.parent for each in self._reach.libraries))

    def _library_of(self, path: Path) -> Path | None:
        if path.suffix not in self._code or not _is_code(path):
            return None
        real = path.resolve()
        for library in self._reach.libraries:
            is_inside = path.is_relative_to(library) and real.is_relative_to(library)
            if is_inside and real.suffix in self._code and self._is_open(real, library):
                return library
        return None

    def _is_open(self, path: Path, library: Path | None = None) -> bool:
        """Whether a file may be had through this library, or else as a header below the program."""
        reach, top = self._reach, self._files.top
        if any(part.startswith(".") for part in path.relative_to(library or top).parts):
            return False
        # What holds the program itself, or holds the library and more, does not shut it out.
        around = library.parents if library else (top, *top.parents)
        is_own = path.is_relative_to(top) and top.parent in reach.private_folders
        is_header = path.suffix in self._language.headers
        for place in (path, *path.parents):
            if place in around:
                return True
            if place in reach.private_folders:
                return False
            if place != library:
                # A header that a glob swept up is nobody's submission.
                is_rival = place in reach.rivals and not (place == path and is_header)
                if is_rival or (place in reach.private_files and not (is_own and is_header)):
                    return False
        return True


def _is_code(path: Path) -> bool:
    """A header may have no extension, but so may another problem's case, or any private file."""
    if path.suffix or not os.path.isfile(path):
        return os.path.isfile(path)
    with path.open("rb") as file:
        return _LINE_OF_C.search(file.read(64 * KIB)) is not None


def mentioned_neighbours(text: bytes, top: Path, language: Language) -> Iterator[Path]:
    """The files and folders in `top` that one of the problem's own programs names."""
    for path in children(top):
        if path.name in _NEVER_COMPANIONS:
            continue
        name, stem = re.escape(os.fsencode(path.name)), re.escape(os.fsencode(path.stem))
        as_module = rb"\b(?:import|from|mod)\s+(?:\w+\s*,\s*)*%s\b|[\"']\./%s[\"']" % (stem, stem)
        if path.is_dir():
            pattern = rb"(?<![\w-])%s/|[\"']%s[\"']|%s" % (name, name, as_module)
        elif path.suffix in language.extensions:
            pattern = rb"[\"'/]%s[\"']|\b(?:source|\.) +%s|%s" % (name, name, as_module)
        else:
            pattern = rb"(?<![\w.-])%s(?![\w-])" % name
        if re.search(pattern, text):
            yield path
