"""Gather the files of a program and work out its language and where it starts."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from judge.display import KIB, MIB, listed, size
from judge.files.cache import Cache, blob_at
from judge.files.names import children
from judge.files.text import with_constants
from judge.model.job import Blob, Source
from judge.model.problem import Language, Program, language_of
from judge.programs import java

MAX_FILES = 1000
MAX_SUBMISSION_BYTES = 16 * MIB
MAX_TOOL_BYTES = 512 * MIB


class NotAProgramError(Exception):
    """The message says why these files cannot be built."""


def bundle(
    program: Program, languages: Mapping[str, Language], cache: Cache, *, trusted: bool
) -> Source:
    """A `trusted` program is one of the problem's own: it may hold links and bring data files."""
    try:
        return _Bundle(program, languages, cache, trusted).source()
    except OSError as error:
        name = os.path.basename(error.filename or program.path)
        raise NotAProgramError(f"cannot read {name}: {error.strerror}") from None


class _Bundle:
    def __init__(
        self, program: Program, languages: Mapping[str, Language], cache: Cache, trusted: bool
    ) -> None:
        self._program = program
        self._languages = languages
        self._cache = cache
        self._trusted = trusted
        self._files: dict[str, Blob] = {}
        self._room_bytes = MAX_TOOL_BYTES if trusted else MAX_SUBMISSION_BYTES
        self._room_entries = MAX_FILES
        self._is_folder = program.path.is_dir()
        self._top = program.path if self._is_folder else program.path.parent

    def source(self) -> Source:
        own = list(self._add(self._program.path))
        language = self._language(own)
        sources = own
        if self._is_folder:
            sources = [name for name in own if _is_source(name, language)]
        else:
            self._add_companions(own, language)
        laid_over = self._lay_over(language)
        sources = list(dict.fromkeys([*sources, *laid_over]))
        if not language.extensions:
            sources = [self._program.entry]
        self._fill_in_constants()
        for name in sources:
            if b"\0" in self._read(name)[: 8 * KIB]:
                raise NotAProgramError(f"{name} is a binary file, not source code")
        main = self._main(sources)
        classes = java.Classes("", "")
        if "{class}" in language.run:
            classes = java.classes_in(self._read(main).decode(errors="replace"))
        rename = language.rename
        if self._program.language and language.extensions and not _is_source(main, language):
            # Compilers go by the extension.
            rename = rename or Path(main).stem + language.extensions[0]
        if rename and not self._is_folder and not laid_over:
            renamed = rename.replace("{class}", classes.public or "Main")
            self._files[renamed] = self._files.pop(main)
            main, sources = renamed, [renamed]
        main_class = classes.main or "Main"
        return Source(language, self._files, main, tuple(sources), main_class, self._is_folder)

    def _add(self, path: Path) -> Iterator[str]:
        """Add a file or a folder, and yield the names that are new."""
        info = path.stat() if self._trusted or self._program.follow_links else path.lstat()
        self._room_entries -= 1
        if self._room_entries < 0:
            raise NotAProgramError(f"more than the limit of {MAX_FILES:,} files")
        if stat.S_ISDIR(info.st_mode):
            for child in children(path):
                yield from self._add(child)
            return
        name = str(path.relative_to(self._top))
        if stat.S_ISLNK(info.st_mode):
            raise NotAProgramError(f"{name} is a symbolic link; submit the file itself")
        if not stat.S_ISREG(info.st_mode) or _is_undecodable(name):
            raise NotAProgramError(f"{name} is not a regular file with a UTF-8 name")
        if name not in self._files:
            self._room_bytes -= info.st_size
            if self._room_bytes < 0:
                most = MAX_TOOL_BYTES if self._trusted else MAX_SUBMISSION_BYTES
                raise NotAProgramError(f"too large: more than the limit of {size(most)}")
            is_code = not self._is_folder or language_of(name, self._languages)
            self._files[name] = self._cache.text(path) if is_code else blob_at(path)
            yield name

    def _add_companions(self, names: list[str], language: Language) -> None:
        pending = list(names)
        if self._trusted:
            arguments = os.fsencode(" ".join(self._program.args))
            for path in mentioned_neighbours(arguments, self._top, language):
                list(self._add(path))
        while pending:
            name = pending.pop()
            text = self._read(name)
            paths = list(included_headers(self._top / name, text, self._top, language))
            if self._trusted:
                paths += mentioned_neighbours(text, self._top, language)
            added = [each for path in paths for each in self._add(path)]
            code = (*language.extensions, *language.headers)
            pending += [each for each in added if each.endswith(code)]

    def _lay_over(self, language: Language) -> list[str]:
        """Add what the problem supplies for this language, and return the sources among it."""
        overlays = self._program.overlays
        files = overlays.get(language.name, overlays.get("", {}))
        self._files |= {name: self._cache.text(path) for name, path in files.items()}
        return [name for name in files if _is_source(name, language)]

    def _fill_in_constants(self) -> None:
        for name in self._files if self._program.constants else ():
            text = self._read(name)
            if (filled := with_constants(text, self._program.constants)) != text:
                self._files[name] = self._cache.store([filled])

    def _language(self, names: list[str]) -> Language:
        if self._program.language:
            return self._program.language
        found = {name: language_of(name, self._languages) for name in names}
        candidates = {language.name: name for name, language in found.items() if language}
        if "cpp" in candidates:
            candidates.pop("c", None)
        if len(candidates) > 1:
            raise NotAProgramError(f"mixes several languages: {listed(candidates)}")
        for language_name, name in candidates.items():
            by_extension = self._languages[language_name]
            by_shebang = self._shebang_language(name)
            # A shebang only chooses between implementations of a language, such as PyPy.
            same_syntax = by_shebang and by_shebang.build == by_extension.build
            return by_shebang if by_shebang and same_syntax else by_extension
        if len(names) == 1 and (by_shebang := self._shebang_language(names[0])):
            return by_shebang
        raise NotAProgramError(f"unknown language: {listed(names) or 'the folder is empty'}")

    def _shebang_language(self, name: str) -> Language | None:
        with open(self._files[name].path, "rb") as file:
            first = file.readline(200).decode(errors="replace")
        if first.startswith("#!"):
            for language in self._languages.values():
                if language.shebang and re.search(rf"[/ ]{re.escape(language.shebang)}", first):
                    return language
        return None

    def _main(self, sources: list[str]) -> str:
        if not sources:
            raise NotAProgramError("the folder holds no source file")
        if len(sources) == 1:
            return sources[0]
        texts = {name: self._read(name) for name in sources}

        def rank(name: str) -> tuple[bool, ...]:
            stem = Path(name).stem
            mention = re.compile(rb"\b%s\b" % re.escape(stem.encode()))
            return (
                self._program.entry not in (name, stem),
                "/" in name,
                stem.lower() not in ("main", "__main__"),
                re.search(rb"\bmain\s*\(|__main__", texts[name]) is None,
                any(mention.search(text) for other, text in texts.items() if other != name),
            )

        return min(sources, key=rank)

    def _read(self, name: str) -> bytes:
        return Path(self._files[name].path).read_bytes()


def _is_source(name: str, language: Language) -> bool:
    suffix = os.path.splitext(name)[1]
    is_borrowed = (suffix, language.name) in ((".c", "cpp"), (".py", "pypy"))
    return is_borrowed or suffix in language.extensions or suffix.lower() in language.extensions


def _is_undecodable(name: str) -> bool:
    return any("\udc80" <= character <= "\udcff" for character in name)


_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,200})[">]', re.MULTILINE)
_NEVER_COMPANIONS = ("generated", "generated.lock", "problem.yaml", "statement.md")


def included_headers(path: Path, text: bytes, top: Path, language: Language) -> Iterator[Path]:
    """The headers that a stranger's file includes, as long as they lie plainly under `top`.

    Any other file stays out, so that `#include` cannot fetch an answer or another solution.
    """
    for match in _INCLUDE.finditer(text) if language.headers else ():
        for base in (path.parent, top):
            header = Path(os.path.normpath(base / os.fsdecode(match[1])))
            is_header = header.suffix in language.headers and header.is_relative_to(top)
            if is_header and os.path.isfile(header) and header.resolve() == header:
                yield header
                break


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
