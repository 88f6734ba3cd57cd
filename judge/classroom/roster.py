"""Read a class list as spreadsheets save it, and find its students in an export."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.classroom.exports import Student
from judge.display import MIB
from judge.errors import UsageError
from judge.files.places import shown
from judge.files.text import read_text

MAX_ROSTER_BYTES = 16 * MIB
# Headings, as `_folded` spells them.
_FULL_NAME = ("student", "name", "fullname", "studentname")
_FIRST_NAME = ("firstname", "givenname", "first")
_LAST_NAME = ("lastname", "surname", "familyname", "last")
# The first of these that a student has goes into the gradebook.
_IDS = (
    *("id", "studentid", "idnumber", "studentnumber", "userid", "identifier", "sisuserid"),
    *("login", "username", "githubusername", "github", "sisloginid", "email", "emailaddress"),
)
# Canvas puts these among the students of its gradebook.
_NOT_STUDENTS = ("pointspossible", "studenttest")


class Enrolled(NamedTuple):
    name: str
    # Numbers, logins and addresses.
    ids: tuple[str, ...]


class Pairing(NamedTuple):
    """One row of the gradebook. It has at least one of the two."""

    enrolled: Enrolled | None
    student: Student | None
    note: str = ""
    # It sent nothing under its own id, but a namesake's files could be its own.
    is_in_doubt: bool = False


def read_roster(path: Path) -> list[Enrolled]:
    text = read_text(path, MAX_ROSTER_BYTES)
    try:
        tables = [list(csv.reader(io.StringIO(text), delimiter=delimiter)) for delimiter in ",;\t"]
    except csv.Error as error:
        raise UsageError(f"{shown(path)}: not a CSV file: {error}") from None
    # A title may hold a heading too, so the header is the row with the most of them.
    starts = [(table, start) for table in tables for start in range(min(len(table), 50))]
    table, start = max(starts, key=lambda at: _heading_count(at[0][at[1]]), default=([[]], 0))
    if not _heading_count(table[start]):
        raise UsageError(f"{shown(path)}: no header; it needs a column called 'name' or 'id'")
    header = list(map(_folded, table[start]))
    cleaned = ([" ".join(cell.split()) for cell in row] for row in table[start + 1 :])
    rows = (dict(zip(header, row, strict=False)) for row in cleaned)
    if roster := list(dict.fromkeys(filter(None, map(_enrolled, rows)))):
        return roster
    raise UsageError(f"{shown(path)}: no students below the header")


def _heading_count(row: list[str]) -> int:
    return sum(_folded(cell) in (*_FULL_NAME, *_FIRST_NAME, *_LAST_NAME, *_IDS) for cell in row)


def _enrolled(row: dict[str, str]) -> Enrolled | None:
    def cells(headings: Iterable[str]) -> list[str]:
        return [row[heading] for heading in headings if row.get(heading)]

    # Moodle's grading worksheet says "Participant 123456", and a spreadsheet may say "123456.0".
    ids = tuple(re.sub(r"^(?:Participant )?(\d+)(?:\.0+)?$", r"\1", cell) for cell in cells(_IDS))
    first, last, full = cells(_FIRST_NAME)[:1], cells(_LAST_NAME)[:1], cells(_FULL_NAME)[:1]
    # Beside only one of the two parts, "name" is the other.
    parts = [*first, *last] if first and last else [*first, *full, *last]
    name = " ".join(parts or ids[:1])
    return Enrolled(name, ids) if _folded(name) not in ("", *_NOT_STUDENTS) else None


def _folded(text: str) -> str:
    """Without accents, spaces and punctuation, in lower case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _name_keys(enrolled: Enrolled) -> set[str]:
    """The family name may come first, and have several words."""
    words = re.split(r"[\s,]+", enrolled.name)
    return {_folded("".join(words[n:] + words[:n])) for n in range(len(words))} - {""}


def _id_keys(enrolled: Enrolled) -> set[str]:
    """A spreadsheet drops leading zeros. An address also stands for its login."""
    return {_id_key(key) for stated in enrolled.ids for key in (stated, stated.partition("@")[0])}


def _id_key(text: str) -> str:
    return text.casefold().lstrip("0")


def _logins(student: Student) -> list[str]:
    """GitHub Classroom puts the name of the assignment before the login."""
    words = [] if student.id else student.name.split("-")
    return [_id_key("-".join(words[n:])) for n in range(1, len(words))]


def pair(roster: Sequence[Enrolled], students: Sequence[Student]) -> list[Pairing]:
    """The roster in its order, then those who are not on it."""
    by_name, by_id = _index(roster, _name_keys), _index(roster, _id_keys)

    def named(student: Student) -> set[int]:
        return by_name.get(_folded(student.name), set())

    def numbered(student: Student) -> set[int]:
        return by_id.get(_id_key(student.id or student.name), set())

    # The surest first. Moodle's number is not the student's id, so a name outranks it.
    rules: tuple[Callable[[Student], set[int]], ...] = (
        lambda student: named(student) & numbered(student),
        named,
        lambda student: set() if named(student) else numbered(student),
        lambda student: next((by_id[key] for key in _logins(student) if key in by_id), set()),
    )
    found: dict[int, Student] = {}
    left = list(students)
    for rule in rules:
        options = [[row for row in rule(student) if row not in found] for student in left]
        claims = Counter(row for rows in options for row in rows)
        waiting, left = left, []
        for student, rows in zip(waiting, options, strict=True):
            if len(rows) == 1 and claims[rows[0]] == 1:
                found[rows[0]] = student
            else:
                left.append(student)
    doubtful = {row for student in left for row in named(student)} - found.keys()
    pairings = []
    for row, enrolled in enumerate(roster):
        sender, note = found.get(row), ""
        if sender and sender.id and row not in named(sender) and enrolled.name not in enrolled.ids:
            note = f"matched by id alone: the export says {sender.name}"
        pairings.append(Pairing(enrolled, sender, note, row in doubtful))
    for student in left:
        note = "shares a name on the roster" if named(student) & doubtful else "not on the roster"
        pairings.append(Pairing(None, student, note))
    return pairings


def _index(roster: Sequence[Enrolled], keys: Callable[[Enrolled], set[str]]) -> dict[str, set[int]]:
    rows: dict[str, set[int]] = {}
    for row, enrolled in enumerate(roster):
        for key in keys(enrolled):
            rows.setdefault(key, set()).add(row)
    return rows
