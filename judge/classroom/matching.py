"""Find, by their names, which of a student's files are meant for which problem."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from judge.classroom.exports import SentFile
from judge.display import KIB
from judge.model.problem import Harness, Language, language_of, source_name
from judge.programs.entry import Entries, is_test
from judge.programs.harness import called_files, called_sources, is_called

# Enough of a source to see what it imports, and whether it has a main function.
_READ_BYTES = 256 * KIB
_NO_HARNESS = Harness()
_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".jar")
_COMMENT = re.compile(rb"(?m)^[ \t]*(#|//).*")
_JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([A-Z]\w*)")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


def _words(name: str) -> list[str]:
    """`TwoSum_01` gives two, sum, 1."""
    return [word.lstrip("0").casefold() or "0" for word in _WORDS.findall(name)]


def _spelling(words: Iterable[str]) -> str:
    """The same for `two-sum` and `twosum`, but not for `p1-1` and `p11`."""
    return "".join(f"<{word}>" if word.isdigit() else word for word in words)


def _by_unique_end(ids: Iterable[str]) -> dict[str, str]:
    """An id that is a path is also known by any end of it that tells it from the others."""
    found: dict[str, list[str]] = {}
    for each in ids:
        for slash in re.finditer("/", each):
            found.setdefault(_spelling(_words(each[slash.end() :])), []).append(each)
    return {end: owners[0] for end, owners in found.items() if len(owners) == 1}


class ProblemNames:
    def __init__(
        self,
        ids: Iterable[str],
        *,
        globs: Mapping[str, Sequence[str]] | None = None,
        marked: Iterable[str] = (),
    ) -> None:
        """A problem that has `globs` is known by those, and not by a part of a name."""
        self._globs = {problem: own for problem, own in (globs or {}).items() if own}
        every = list(ids)
        whole = {_spelling(_words(each)): each for each in every}
        self._ids = _by_unique_end(every) | _by_unique_end(marked) | whole

    def exactly(self, name: str) -> str | None:
        return self._ids.get(_spelling(_words(name)))

    def within(self, name: str) -> str | None:
        """`ana_p1_final` is for p1; `p10` is not. Of `sum` and `two-sum`, the longer wins."""
        words = _words(name)
        for length in range(len(words), 0, -1):
            runs = (_spelling(words[n : n + length]) for n in range(len(words) - length + 1))
            if found := {self._ids[run] for run in runs if run in self._ids}:
                return found.pop() if len(found) == 1 else None
        return None

    def of_file(self, name: str) -> str | None:
        """A file's own name outranks its folders, and a whole name outranks a part of one."""
        path = PurePosixPath(source_name(name))
        places = (path.stem, *reversed(path.parts[:-1]))
        found = (find(place) for find in (self.exactly, self.within) for place in places)
        by_id = [problem for problem in found if problem]
        matched = self._matching(PurePosixPath(path.name)) or self._matching(path)
        # A glob outranks all but another problem's very name. Ids settle a tie between globs.
        if len(matched) == 1 and self.exactly(path.stem) in (None, *self._globs):
            return matched[0]
        fitting = (each for each in by_id if each in matched or each not in self._globs)
        return next(fitting, None)

    def _matching(self, path: PurePosixPath) -> list[str]:
        return [problem for problem, globs in self._globs.items() if _matches(path, globs)]


def _matches(path: PurePosixPath, globs: Sequence[str]) -> bool:
    """A glob may fit any run of the path's parts, with or without the extension, in any case."""
    parts = str(path).casefold().split("/")
    runs = {"/".join(parts[a:b]) for b in range(len(parts) + 1) for a in range(b)}
    runs.add(path.stem.casefold())
    return any(fnmatchcase(run, glob.casefold().strip("/")) for run in runs for glob in globs)


class StudentFiles:
    def __init__(
        self, files: Mapping[str, SentFile], names: ProblemNames, languages: Mapping[str, Language]
    ) -> None:
        self._files = files
        self._problem_of = {name: names.of_file(name) for name in files}
        self._language_of = {name: each for name in files if (each := language_of(name, languages))}
        self._known_as = {name: {_stem(name)} for name in self._language_of}
        for name in filter(lambda name: name.endswith(".java"), self._language_of):
            self._known_as[name].update(
                _JAVA_TYPE.findall(self._text(name).decode(errors="replace"))
            )

    def named_for(self, problem_id: str) -> list[str]:
        """Files of any kind."""
        return [name for name, problem in self._problem_of.items() if problem == problem_id]

    def may_hold_code(self, name: str) -> bool:
        """Whether it could be a program in a form that cannot be judged, such as a PDF or a RAR."""
        is_lone = not self._language_of
        return name not in self._language_of and (is_lone or name.lower().endswith(_ARCHIVES))

    def programs_for(self, problem_id: str, harness: Harness = _NO_HARNESS) -> list[str]:
        """The main files that the names leave as candidates."""
        named = [name for name in self.named_for(problem_id) if name in self._language_of]
        # What is named like the problem may be only a module of the program.
        users = [
            name
            for name in self._unnamed()
            if self._mentioned(name, named) and not is_called(harness, self._language_of[name])
        ]
        mains = self._mains([*named, *users], problem_id, harness)
        if len({_stem(name).lower() for name in mains}) == 1:
            latest = max(self._files[name].upload for name in mains)
            return [name for name in mains if self._files[name].upload == latest]
        return mains

    def unnamed_programs(self, harness: Harness = _NO_HARNESS) -> list[str]:
        """The main files that no name ties to a problem, and that no named program uses."""
        named = [name for name in self._language_of if self._problem_of[name]]
        unnamed = self._unnamed()
        functions = [name for name in unnamed if is_called(harness, self._language_of[name])]
        functions = [f for f in functions if not any(self._mentioned(n, [f]) for n in named)]
        unnamed = [name for name in unnamed if not is_called(harness, self._language_of[name])]
        mains = [name for name in unnamed if _stem(name).lower() == "main"]
        used = {each for name in (*named, *mains) for each in self._mentioned(name, unnamed)}
        # Among other files, one called `main` or `solution` would be taken for the only program.
        preferred = [name for name in unnamed if _stem(name).lower() in ("main", "solution", "sol")]
        others = [name for name in unnamed if name not in used and name not in preferred]
        return [*preferred, *self._mains([*others, *functions], "", harness)]

    def program(self, main: str, harness: Harness = _NO_HARNESS) -> list[str]:
        """The main file with its helpers, and without the programs for other problems."""
        language, problem = self._language_of[main], self._problem_of[main]
        # Beside `p1.ipynb`, a `p1.py` would run in its place.
        twins = {name for name in self._files if source_name(name) == source_name(main)} - {main}
        sources = [
            name
            for name, each in self._language_of.items()
            if each is language and name not in twins
        ]
        stems = {_stem(name) for name in sources if self._problem_of[name] == problem}
        own = [
            name
            for name in sources
            if self._problem_of[name] in (None, problem)
            or (_stem(name) not in stems and self._is_imported(name, main))
        ]
        reached = [main]
        for user in reached:
            reached += self._mentioned(user, [name for name in own if name not in reached])
        # A linker finds a C file that is never mentioned, but then no other program mentions it.
        others = [name for name in sources if name not in own]
        theirs = {each for user in others for each in self._mentioned(user, own)}
        is_by_name = main.endswith(".java")
        own = [name for name in own if name in reached or not (is_by_name or name in theirs)]
        if is_called(harness, language):
            # Any other file of Python's may be another answer, and so is no part of this one.
            linked = called_sources(self._texts(own), harness, language) if language.headers else ()
            apart = {source_name(name) for name in own if name not in reached} - set(linked)
        else:
            apart = self._entries(own).apart_from(source_name(main))
        headers = [name for name in self._files if name.endswith(language.headers)]
        return [name for name in dict.fromkeys((*own, *headers)) if source_name(name) not in apart]

    def passed_over(self, main: str, problem_id: str, harness: Harness = _NO_HARNESS) -> list[str]:
        """Files no older than this program, that could be meant in place of it or of a part."""
        used = self.program(main, harness)
        is_blank = not _COMMENT.sub(b"", self._text(main)).strip()
        problems = (problem_id, None) if is_blank else (problem_id,)

        def is_rival(name: str) -> bool:
            is_as_new = self._files[name].upload >= self._files[main].upload
            return is_as_new and name not in used and self._problem_of[name] in problems

        def is_newer_part(name: str) -> bool:
            namesakes = (each for each in used if _stem(each).lower() == _stem(name).lower())
            return self._problem_of[name] is None and any(
                self._files[each].upload < self._files[name].upload
                and self._language_of.get(each) is self._language_of[name]
                for each in namesakes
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
        for own in by_language.values():
            if is_called(harness, language := self._language_of[own[0]]):
                chosen.update(called_files(self._texts(own), harness, language, problem_id))
            else:
                chosen.update(self._entries(own).candidates(problem_id, ""))
        return [name for name in names if source_name(name) in chosen]

    def _entries(self, names: Sequence[str]) -> Entries:
        return Entries(self._texts(names), self._language_of[names[0]])

    def _texts(self, names: Sequence[str]) -> dict[str, bytes]:
        return {source_name(name): self._text(name) for name in names}

    def _mentioned(self, user: str, names: Sequence[str]) -> list[str]:
        """Those of the names that `user` refers to. Every program may say `main`."""
        words = set(re.findall(r"[\w-]+", self._text(user).decode(errors="replace")))
        words -= {"main", "Main", *self._known_as[user]}
        language = self._language_of[user]
        return [
            name
            for name in names
            if self._language_of[name] is language and not words.isdisjoint(self._known_as[name])
        ]

    def _is_imported(self, name: str, main: str) -> bool:
        stem = re.escape(_stem(name).encode(errors="replace"))
        pattern = rb"\b(import|from|include|require|mod|new)\b.{0,200}\b%s\b|\b%s\.\w+\(" % (
            stem,
            stem,
        )
        return re.search(pattern, self._text(main)) is not None

    def _text(self, name: str) -> bytes:
        # If it is chosen, copying it will say what is wrong.
        with contextlib.suppress(OSError), self._files[name].path.open("rb") as file:
            return file.read(_READ_BYTES)
        return b""


def _stem(name: str) -> str:
    return PurePosixPath(source_name(name)).stem
