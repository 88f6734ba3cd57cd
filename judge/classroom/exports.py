"""Read who sent which files: from Moodle, from Canvas, or from a folder a student."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.errors import UsageError
from judge.files import zips
from judge.files.cache import Cache
from judge.files.names import children, natural_key
from judge.files.places import shown
from judge.files.roles import is_litter, is_tool_folder
from judge.programs.files import MAX_FILES, MAX_SUBMISSION_BYTES

# The most zips that are opened for one student, those inside others included.
MAX_ZIPS = 20
# The number is that of the participant or the group. Moodle's default group has none.
_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.S)
# Anonymous grading leaves out the name. Typed text and links have no file id.
_CANVAS = re.compile(
    r"((?P<name>.*?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+)_"
    r"((?P<upload>\d{1,30})_|(?=(text|link)\.html$))(?P<file>.+)",
    re.S,
)
# Canvas numbers a file whose name the student has used before.
_REPEAT = re.compile(r"-\d{1,3}(?=\.\w+$)")
_PROJECT_FOLDERS = ("src", "test", "tests")

# Whether a name, without its extension, is that of a problem.
IsProblem = Callable[[str], bool]


class SentFile(NamedTuple):
    path: Path
    # Higher is later. Only Canvas tells.
    upload: int = 0


class Student(NamedTuple):
    name: str
    id: str
    # By the student's own names for them. A zip stands as a folder.
    files: dict[str, SentFile]
    notes: tuple[str, ...] = ()
    # What was sent but cannot be read, each with the cause.
    unreadable: tuple[str, ...] = ()


class Export(NamedTuple):
    students: list[Student]
    # The files that belong to nobody.
    strays: list[str]


class _Part(NamedTuple):
    """One entry at the top of an export. A student's whole folder has an empty name."""

    name: str
    file: SentFile
    is_late: bool = False


def read_export(path: Path, is_problem: IsProblem, cache: Cache) -> Export:
    try:
        opened = (
            zips.Salvaged(path, {}, []) if path.is_dir() else zips.unpacked_in_part(path, cache)
        )
    except zips.UnpackError as error:
        raise UsageError(f"{shown(path)}: {error}") from None
    top = _inside_wrappers(opened.folder, is_problem)
    parts: dict[tuple[str, str], list[_Part]] = {}
    strays = list(opened.outside)
    # Not `children`: a student who sent only litter, such as a class file, still gets a row.
    for entry in sorted(top.iterdir(), key=lambda child: natural_key(child.name)):
        if owned := _owned(entry):
            parts.setdefault(owned[0], []).append(owned[1])
        elif not is_litter(entry.name):
            strays.append(entry.name)
    if not parts:
        raise UsageError(
            f"{shown(path)}: no submissions; expected an export of Moodle or Canvas, "
            "or a folder for each student"
        )
    students = [
        _student(*who, sent, is_problem, _Gathered(cache, opened.refused))
        for who, sent in parts.items()
    ]
    return Export(students, strays)


def _inside_wrappers(top: Path, is_problem: IsProblem) -> Path:
    """A lone folder holds the class, unless it looks like the work of one student."""
    inner = children(top)
    if len(inner) != 1 or not _is_folder(inner[0]) or _MOODLE.fullmatch(inner[0].name):
        return top
    below = _inside_wrappers(inner[0], is_problem)
    entries = children(below)
    names = [entry.stem for entry in entries if _owned(entry)]
    is_export = any(_MOODLE.match(entry.name) or _CANVAS.match(entry.name) for entry in entries)
    is_project = any(name in _PROJECT_FOLDERS or is_problem(name) for name in names)
    return below if is_export or (len(names) > 1 and not is_project) else top


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _owned(entry: Path) -> tuple[tuple[str, str], _Part] | None:
    """Its student's name and id, and what it is to them."""
    name = unicodedata.normalize("NFC", entry.name)
    if name.startswith("."):
        return None
    if match := _MOODLE.fullmatch(name):
        return (match["name"], match["id"] or ""), _Part(match["file"], SentFile(entry))
    if not entry.is_dir() and (match := _CANVAS.fullmatch(name)):
        part = _Part(match["file"], SentFile(entry, int(match["upload"] or 0)), bool(match["late"]))
        return (match["name"] or match["id"], match["id"]), part
    if entry.is_dir() and not is_litter(name):
        return (name, ""), _Part("", SentFile(entry))
    if name.lower().endswith(".zip"):
        return (name[:-4], ""), _Part("", SentFile(entry))
    return None


def _student(
    name: str, student_id: str, parts: list[_Part], is_problem: IsProblem, gathered: "_Gathered"
) -> Student:
    notes = ["late"] if any(part.is_late for part in parts) else []
    for own_name, versions in _versions(parts, is_problem).items():
        is_resent = len(versions) > 1 and versions[-1].file.upload
        if is_resent:
            notes.append(f"{own_name}: the latest of {len(versions)} versions counts")
        for part in versions[-1:] if is_resent else versions:
            gathered.add(own_name, part.file)
    return Student(name, student_id, gathered.files, tuple(notes), tuple(gathered.unreadable))


def _versions(parts: list[_Part], is_problem: IsProblem) -> dict[str, list[_Part]]:
    """By the name that the student gave the file, the latest last."""
    bases = [_REPEAT.sub("", part.name) if part.file.upload else part.name for part in parts]
    counts, names = Counter(bases), {part.name for part in parts}
    versions: dict[str, list[_Part]] = {}
    for part, base in sorted(zip(parts, bases, strict=True), key=lambda pair: pair[0].file.upload):
        # The numbers of `task-1.py` and `task-2.py` are the student's own.
        is_series = counts[base] > 1 and base not in names and not is_problem(Path(base).stem)
        is_own = is_series or is_problem(Path(part.name).stem)
        versions.setdefault(part.name if is_own else base, []).append(part)
    return versions


class _Gathered:
    """One student's files, with their zips opened."""

    def __init__(self, cache: Cache, refused: dict[Path, str]) -> None:
        self._cache = cache
        self._refused = refused
        self.files: dict[str, SentFile] = {}
        self.unreadable: list[str] = []
        self._zips = 0

    def add(self, name: str, file: SentFile) -> None:
        for inner_name, path in self._walk(name, file.path):
            if len(self.files) >= MAX_FILES:
                self.unreadable.append(f"more than the limit of {MAX_FILES:,} files")
                return
            while inner_name in self.files:
                inner_name = f"another/{inner_name}"
            self.files[inner_name] = file._replace(path=path)

    def _walk(self, name: str, path: Path) -> Iterator[tuple[str, Path]]:
        try:
            if path in self._refused:
                raise zips.UnpackError(self._refused[path])
            if path.is_symlink():
                raise zips.UnpackError("a symbolic link")
            if name.count("/") > zips.MAX_DEPTH or name in (".", ".."):
                raise zips.UnpackError("nested too deep, or badly named")
            if path.is_dir():
                for child in children(path):
                    if not is_tool_folder(child):
                        yield from self._walk(os.path.join(name, child.name), child)
            elif path.suffix.lower() == ".zip" and path.is_file():
                yield from self._walk(name[:-4].strip("."), self._opened(path))
            elif path.is_file():
                yield name or path.name, path
        except (zips.UnpackError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.unreadable.append(f"{name or path.name}: {cause}")

    def _opened(self, archive: Path) -> Path:
        self._zips += 1
        if self._zips > MAX_ZIPS:
            raise zips.UnpackError(f"more than the limit of {MAX_ZIPS} zips")
        return zips.unpacked_program(archive, self._cache, MAX_FILES, MAX_SUBMISSION_BYTES)
