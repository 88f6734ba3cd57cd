"""Make one program of a file, a folder or a zip: its language, its files and where it starts."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from judge.display import KIB, listed, size
from judge.files.cache import Cache
from judge.files.names import children
from judge.files.text import with_constants
from judge.model.job import Source
from judge.model.problem import FIRST_LANGUAGES, Language, Program, language_of
from judge.programs import java
from judge.programs.companions import Companions
from judge.programs.entry import Entries, named, parsed_python
from judge.programs.files import MAX_FILES, MAX_SUBMISSION_BYTES, ProgramFiles
from judge.programs.files import NotAProgramError as NotAProgramError
from judge.programs.harness import (
    PYTHONS,
    called_files,
    called_sources,
    harnessed,
    is_called,
    require_served,
)

_CODING_LINE = re.compile(rb"(.*\n)?[ \t\f]*#.*?coding[:=][ \t]*(?!utf-?8)[-\w.]+", re.IGNORECASE)


def bundle(
    program: Program, languages: Mapping[str, Language], cache: Cache, *, trusted: bool
) -> Source:
    """A `trusted` program is one of the problem's own: it may hold links and bring data files."""
    try:
        source = _Bundle(_unzipped(program, cache), languages, cache, trusted).source()
        return harnessed(source, program.harness, cache)
    except OSError as error:
        name = os.path.basename(error.filename or program.path)
        raise NotAProgramError(f"cannot read {name}: {error.strerror}") from None


def _unzipped(program: Program, cache: Cache) -> Program:
    path = program.path
    if path.suffix.lower() != ".zip" or not path.is_file() or path.is_symlink():
        return program
    from judge.files.zips import UnpackError, unpacked_program

    try:
        path = unpacked_program(path, cache, MAX_FILES, MAX_SUBMISSION_BYTES)
    except UnpackError as error:
        raise NotAProgramError(f"{path.name}: {error}") from None
    # A zip of a single folder or file counts as that.
    while path.is_dir() and not path.is_symlink() and len(inner := children(path)) == 1:
        path = inner[0]
    return replace(program, path=path)


class _Bundle:
    def __init__(
        self, program: Program, languages: Mapping[str, Language], cache: Cache, trusted: bool
    ) -> None:
        self._program = program
        self._languages = languages
        self._cache = cache
        self._trusted = trusted
        self._files = ProgramFiles(program, languages, cache, trusted)

    def source(self) -> Source:
        files, program = self._files, self._program
        own = list(files.add(program.path))
        if program.most_bytes is not None and files.total_bytes > program.most_bytes:
            raise NotAProgramError(f"too large: over the code limit of {size(program.most_bytes)}")
        language = self._language(own)
        require_served(program.harness, language)
        if files.is_folder:
            own = [name for name in own if _is_source(name, language)]
        laid_over = self._lay_over(language)
        sources = list(dict.fromkeys([*own, *laid_over]))
        if not language.extensions:
            sources = [program.entry]
        main, sources = self._start(sources, laid_over, language)
        companions = Companions(files, program, language, self._trusted)
        companions.gather(sources, main)
        if language.headers:
            sources = [name for name in sources if name == main or name not in companions.included]
        sources += companions.modules
        self._fill_in(list(files.blobs), program.constants)
        for name in sources:
            _require_text(name, files.read(name), language, is_main=name == main)
        classes = java.Classes("", "")
        if "{class}" in language.run:
            classes = java.classes_in(files.read(main).decode(errors="replace"), Path(main).stem)
        rename = language.rename
        if program.language and language.extensions and not _is_source(main, language):
            # Compilers go by the extension.
            rename = rename or Path(main).stem + language.extensions[0]
        if rename and not files.is_folder and not laid_over:
            usual = "Solution" if is_called(program.harness, language) else "Main"
            renamed = rename.replace("{class}", classes.public or usual)
            files.blobs[renamed] = files.blobs.pop(main)
            main, sources = renamed, [renamed, *sources[1:]]
        main_class = classes.main or "Main"
        return Source(language, files.blobs, main, tuple(sources), main_class, files.is_folder)

    def _lay_over(self, language: Language) -> list[str]:
        """Add what the problem supplies for this language, and return the sources among it."""
        overlays = self._program.overlays
        supplied = overlays.get(language.name, overlays.get("", {}))
        for name, path in supplied.items():
            self._files.blobs[name] = self._cache.text(path)
            self._files.origins.pop(name, None)
        self._fill_in(list(supplied), self._program.overlay_constants)
        return [name for name in supplied if _is_source(name, language)]

    def _fill_in(self, names: list[str], constants: Mapping[str, str]) -> None:
        for name in names if constants else ():
            text = self._files.read(name)
            if (filled := with_constants(text, constants)) != text:
                self._files.write(name, filled)

    def _language(self, names: list[str]) -> Language:
        if self._program.language:
            return self._program.language
        found = {name: each for name in names if (each := language_of(name, self._languages))}
        candidates = {language.name: name for name, language in found.items()}
        if "cpp" in candidates:
            candidates.pop("c", None)
        if len(candidates) > 1:
            # A repository may hold other work too, or a script that runs its main file.
            meant = named(found, [self._program.meant_for.lower()])
            if not meant and len((candidates.keys() & FIRST_LANGUAGES) - {"bash"}) <= 1:
                meant = [name for name in named(found, ["main"]) if found[name].name != "bash"]
            if len(meant) != 1 or len({*meant, *named(found, ["main"])}) > 1:
                raise NotAProgramError(f"mixes several languages: {listed(candidates)}")
            candidates = {found[meant[0]].name: meant[0]}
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
        with open(self._files.blobs[name].path, "rb") as file:
            first = file.readline(200).decode(errors="replace")
        if first.startswith("#!"):
            for language in self._languages.values():
                if language.shebang and re.search(rf"[/ ]{re.escape(language.shebang)}", first):
                    return language
        return None

    def _start(
        self, sources: list[str], laid_over: list[str], language: Language
    ) -> tuple[str, list[str]]:
        """The main file, and the sources that belong with it."""
        if not sources:
            raise NotAProgramError("the folder holds no source file")
        if len(sources) == 1:
            return sources[0], sources
        program = self._program
        entries = Entries({name: self._files.read(name) for name in sources}, language)
        spellings = (program.entry, program.entry.rpartition(".")[2])
        stated = [name for name in sources if name == program.entry]
        stated += (name for name in sources if Path(name).stem in spellings)
        if program.entry and not stated:
            raise NotAProgramError(
                f"the entry point {program.entry} is not among {listed(sources)}"
            )
        if is_called(program.harness, language):
            return self._called(sources, stated, language)
        if laid_over:
            # A driver and a solution are one program, whatever either of them looks like.
            drivers = named(laid_over, ("main", "__main__"))
            fitting = stated or drivers or entries.candidates("", "")
            own = [name for name in fitting if name not in laid_over]
            return (entries.choose("", "") if len(own) > 1 and not stated else fitting[0]), sources
        main = stated[0] if stated else entries.choose(program.meant_for, program.path.name)
        apart = entries.apart_from(main)
        return main, [name for name in sources if name not in apart]

    def _called(
        self, sources: list[str], stated: list[str], language: Language
    ) -> tuple[str, list[str]]:
        """As `_start`, for a solution that is a function."""
        program, texts = self._program, {name: self._files.read(name) for name in sources}
        main, *others = stated[:1] or called_files(
            texts, program.harness, language, program.meant_for
        )
        # A compiler takes them all, so that none need be singled out.
        if others and language.name in PYTHONS:
            raise NotAProgramError(
                f"several files could hold the function: {listed([main, *others])}; "
                "name the file to judge, or leave just one called solution.py"
            )
        return main, list(dict.fromkeys((main, *called_sources(texts, program.harness, language))))


def _is_source(name: str, language: Language) -> bool:
    suffix = os.path.splitext(name)[1]
    is_borrowed = (suffix, language.name) in ((".c", "cpp"), (".py", "pypy"))
    return is_borrowed or suffix in language.extensions or suffix.lower() in language.extensions


def _require_text(name: str, text: bytes, language: Language, *, is_main: bool) -> None:
    if b"\0" in text[: 8 * KIB]:
        raise NotAProgramError(f"{name} is a binary file, not source code")
    try:
        text.decode()
    except UnicodeDecodeError as error:
        # Python lets a file declare another encoding, and overlooks the comments of a module.
        is_python = language.name in PYTHONS
        is_excused = is_python and (
            _CODING_LINE.match(text) or (not is_main and parsed_python(text))
        )
        if (is_python or language.name == "java") and not is_excused:
            line = text.count(b"\n", 0, error.start) + 1
            raise NotAProgramError(
                f"{name}:{line}: the encoding is not UTF-8 (line {line} has the byte "
                f"0x{text[error.start]:02x}); save the file as UTF-8"
            ) from None
