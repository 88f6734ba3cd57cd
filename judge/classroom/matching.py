"""Which of a student's files make up the program for a problem, by names and by imports."""

import contextlib
import itertools
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath

from judge.classroom.exports import SentFile
from judge.classroom.problem_names import ProblemNames
from judge.display import KIB
from judge.errors import NotAProgramError
from judge.files.roles import Role, is_test, role_of
from judge.files.text import clean_text
from judge.model.language import Language, language_of, source_name
from judge.model.program import Harness
from judge.programs.files import MAX_SUBMISSION_BYTES
from judge.programs.harness import called_files, called_sources, is_called
from judge.sources.entry import SOLUTION_STEMS, Entries
from judge.sources.graph import ImportGraph
from judge.sources.notebook import notebook_code

# Enough of a source to see what it imports, and whether it has a main function.
_READ_BYTES = 256 * KIB
_NO_HARNESS = Harness()
_COMMENT = re.compile(rb"(?m)^[ \t]*(#|//).*")


class StudentFiles:
    def __init__(
        self, files: Mapping[str, SentFile], names: ProblemNames, languages: Mapping[str, Language]
    ) -> None:
        self._files = files
        self._problem_of = {name: names.of_file(name) for name in files}
        self._role_of = {name: role_of(name, languages) for name in files}
        self._language_of = {
            name: known for name in files if (known := language_of(name, languages))
        }
        self._text = cache(self._read)
        self._graphs: dict[str, ImportGraph] = {}

    def named_for(self, problem_id: str) -> list[str]:
        """Files of any kind."""
        return [name for name, problem in self._problem_of.items() if problem == problem_id]

    def may_hold_code(self, name: str) -> bool:
        """Whether it could be a program in a form that cannot be judged, such as a PDF or a RAR."""
        return not self._language_of or self._role_of[name] is Role.ARCHIVE

    def programs_for(self, problem_id: str, harness: Harness = _NO_HARNESS) -> list[str]:
        """The main files that the names leave as candidates."""
        named = [name for name in self.named_for(problem_id) if name in self._language_of]
        if not named:
            return []
        # What is named like the problem may be only a module of the program.
        users = [
            name
            for name in self._unnamed()
            if self._used_by([name]).intersection(named)
            and not is_called(harness, self._language_of[name])
        ]
        mains = self._mains([*named, *users], problem_id, harness)
        if len({_stem(name).lower() for name in mains}) == 1:
            latest = max(self._files[name].upload for name in mains)
            return [name for name in mains if self._files[name].upload == latest]
        return mains

    def unnamed_programs(self, harness: Harness = _NO_HARNESS) -> list[str]:
        """The main files that no name ties to a problem, and that no named program uses."""
        unnamed = self._unnamed()
        functions = [name for name in unnamed if is_called(harness, self._language_of[name])]
        scripts = [name for name in unnamed if name not in functions]
        # Among other files, one called `main` or `solution` would be taken for the only program.
        preferred = [name for name in scripts if _stem(name).lower() in ("main", *SOLUTION_STEMS)]
        named = [name for name in self._language_of if self._problem_of[name]]
        used = self._used_by([*named, *(name for name in scripts if _stem(name).lower() == "main")])
        others = [name for name in unnamed if name not in used and name not in preferred]
        return [*preferred, *self._mains(others, "", harness)]

    def program(self, main: str, harness: Harness = _NO_HARNESS) -> list[str]:
        """The main file with its helpers, and without the programs for other problems."""
        language, problem = self._language_of[main], self._problem_of[main]
        # Beside `p1.ipynb`, a `p1.py` would run in its place.
        twins = {name for name in self._files if source_name(name) == source_name(main)} - {main}
        sources = [name for name in self._sources_in(language) if name not in twins]
        reached = set(self._graph(language).reached_from(main))
        foreign = [name for name in sources if self._problem_of[name] not in (None, problem)]
        theirs = self._used_by(foreign).union(foreign)
        mentioned = set(self._graph(language).mentioned_from(main)).difference(foreign)
        # A linker finds a C file that nothing includes, unless another problem's program does.
        is_linked = not language.conventions.allows_second_main
        needed = reached | mentioned
        parts = [name for name in sources if name in needed or (is_linked and name not in theirs)]
        if is_called(harness, language):
            # Any other file of Python's may be another answer, and so is no part of this one.
            linked = (
                called_sources(self._texts(parts), harness, language) if language.headers else ()
            )
            apart = {source_name(name) for name in parts if name not in reached} - set(linked)
        else:
            apart = self._entries(parts).apart_from(source_name(main))
        if not language.conventions.main_function:
            # A script may load a file in ways that no scanner knows, and a spare one does no harm.
            apart.difference_update(map(source_name, mentioned.intersection(self._unnamed())))
        module_file = language.conventions.module_file
        parts += self._headers_of(language)
        parts += (name for name in self._files if os.path.basename(name) == module_file)
        return [name for name in parts if source_name(name) not in apart]

    def passed_over(self, main: str, problem_id: str, harness: Harness = _NO_HARNESS) -> list[str]:
        """Files no older than this program, that could be meant in place of it or of a part."""
        used = self.program(main, harness)
        is_blank = not _COMMENT.sub(b"", self._text(main)).strip()
        problems = (problem_id, None) if is_blank else (problem_id,)

        def is_rival(name: str) -> bool:
            is_as_new = self._files[name].upload >= self._files[main].upload
            return is_as_new and name not in used and self._problem_of[name] in problems

        def is_newer_part(name: str) -> bool:
            namesakes = (part for part in used if _stem(part).lower() == _stem(name).lower())
            return self._problem_of[name] is None and any(
                self._files[namesake].upload < self._files[name].upload
                and self._language_of.get(namesake) is self._language_of[name]
                for namesake in namesakes
            )

        sources = itertools.filterfalse(is_test, self._language_of)
        return [name for name in sources if is_rival(name) or is_newer_part(name)]

    def _unnamed(self) -> list[str]:
        return [name for name in self._language_of if self._problem_of[name] is None]

    def _mains(self, names: Sequence[str], problem_id: str, harness: Harness) -> list[str]:
        by_language: dict[str, list[str]] = {}
        for name in names:
            by_language.setdefault(self._language_of[name].name, []).append(name)
        chosen = set()
        for sources in by_language.values():
            if is_called(harness, language := self._language_of[sources[0]]):
                chosen.update(called_files(self._texts(sources), harness, language, problem_id))
            else:
                chosen.update(self._entries(sources).candidates(problem_id, ""))
        return [name for name in names if source_name(name) in chosen]

    def _entries(self, names: Sequence[str]) -> Entries:
        return Entries(self._texts(names), self._language_of[names[0]])

    def _texts(self, names: Sequence[str]) -> dict[str, bytes]:
        return {source_name(name): self._text(name) for name in names}

    def _sources_in(self, language: Language) -> list[str]:
        return [name for name, known in self._language_of.items() if known is language]

    def _headers_of(self, language: Language) -> list[str]:
        return [name for name in self._files if name.endswith(language.headers)]

    def _graph(self, language: Language) -> ImportGraph:
        if language.name not in self._graphs:
            names = (*self._sources_in(language), *self._headers_of(language))
            texts = {name: self._text(name) for name in names}
            self._graphs[language.name] = ImportGraph(texts, language)
        return self._graphs[language.name]

    def _used_by(self, importers: Sequence[str]) -> set[str]:
        """What these sources import, directly or not."""
        reached = (self._graph(self._language_of[name]).reached_from(name) for name in importers)
        return {used for names in reached for used in names[1:]}

    def _read(self, name: str) -> bytes:
        # If the file is chosen, building it will say what is wrong.
        with (
            contextlib.suppress(OSError, NotAProgramError),
            self._files[name].path.open("rb") as file,
        ):
            if name.lower().endswith(".ipynb"):
                return notebook_code(name, clean_text(file.read(MAX_SUBMISSION_BYTES)))
            return clean_text(file.read(_READ_BYTES))
        return b""


def _stem(name: str) -> str:
    return PurePosixPath(source_name(name)).stem
