"""What a folder of marks remembers, so that grading into it again loses nothing.

It keeps each sender's marks, and not the rows: those are made anew from the roster on every run.
Users store this file. Only ever add to it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.classroom.exports import Export
from judge.classroom.gradebook import GRADEBOOK_FILE, Column, Mark, cell, unclear
from judge.classroom.layouts import Sender
from judge.classroom.seating import labels_for
from judge.classroom.sheets import MAX_SHEET_BYTES, Sheet, parse_sheet, sheet_bytes
from judge.display import printable
from judge.errors import UsageError
from judge.files.places import shown
from judge.files.text import read_text
from judge.model.problem import SAMPLE_FOLDERS
from judge.model.report import ProblemSummary, Report, SolutionResult
from judge.reports.spreadsheet import original

RECORD_FILE = ".marks.json"
REPORT_FILE = "report.json"
_FORMAT = 1
_SENT_NOTHING = re.compile(r"^no submission|^unclear: |unclear: a namesake sent files")
# The report has no result under the student's own name, as with a team's program.
_UNTRACED = unclear("the earlier result is lost; grade its export again")


class Work(Struct, frozen=True, omit_defaults=True):
    """A delivery, once it is marked."""

    sender: Sender
    entry: str = ""
    # By problem. There is none where nothing was sent that could be a program for it.
    marks: dict[str, Mark] = {}
    notes: tuple[str, ...] = ()
    # The files that are no part of any program.
    unused: tuple[str, ...] = ()
    # Those that its files are named for, but that were not being marked.
    other_problems: tuple[str, ...] = ()


class Batch(Struct, frozen=True, omit_defaults=True):
    """Works from one export that were marked together."""

    # Its real path.
    export: str
    problems: tuple[str, ...]
    works: tuple[Work, ...]
    # The entries that belong to nobody, and that could hold a program.
    strays: tuple[str, ...] = ()


class Record(Struct, frozen=True):
    format: int = _FORMAT
    columns: tuple[Column, ...] = ()
    # The latest last.
    batches: tuple[Batch, ...] = ()
    # The text of the roster, and the options that went with it.
    roster: str = ""
    canvas_column: str = ""
    # The gradebook's marks as the judge wrote them, by which a teacher's edits are found.
    # Each line has a label, a name, an id and the marks, which are joined by commas.
    lines: tuple[tuple[str, str, str, str], ...] = ()


def name_of(export: Export) -> str:
    return printable(str(export.path.resolve()))


def merged(
    earlier: Sequence[Batch], fresh: Sequence[Batch], exports: Sequence[Export]
) -> list[Batch]:
    """An export that is graded again keeps its place among the others.

    Where several are, they fill those places in the order in which this run names them.
    """
    by_name = {name_of(export): export for export in exports}
    names = dict.fromkeys(batch.export for batch in (*earlier, *fresh))
    in_turn = iter(fresh)
    batches: list[Batch] = []
    for name in names:
        if name in by_name:
            batch = next(in_turn)
            for old in earlier:
                if old.export == batch.export:
                    batches += _outlasting(old, by_name[batch.export], batch.problems)
            batches.append(batch)
        else:
            batches += (old for old in earlier if old.export == name)
    return [batch for batch in batches if batch.works]


def _outlasting(old: Batch, export: Export, problems: Collection[str]) -> Iterator[Batch]:
    """A new download may have the old one's name, so whoever is no longer in it keeps their marks.

    One whose entry is now another sender's was only misread, and is dropped.
    """
    senders = {delivery.sender: delivery.files for delivery in export.deliveries}
    gone = (w for w in old.works if w.sender not in senders and w.entry not in export.entries)
    yield Batch(old.export, old.problems, tuple(gone))
    if others := tuple(problem for problem in old.problems if problem not in problems):
        works = (
            Work(w.sender, w.entry, {p: mark for p, mark in w.marks.items() if p not in problems})
            for w in old.works
            if w.sender in senders
        )
        yield Batch(old.export, others, tuple(works))
    lacking = []
    for work in old.works:
        marks = {
            problem: replace(mark, note=f"the latest download lacks {mark.file}; its mark is kept")
            for problem, mark in work.marks.items()
            if mark.result and problem in problems and work.sender in senders
            if mark.file not in senders[work.sender] and not mark.chosen_as
        }
        if marks:
            lacking.append(Work(work.sender, work.entry, marks))
    yield Batch(old.export, old.problems, tuple(lacking))


def without_problems(record: Record, problems: Collection[str]) -> tuple[Batch, ...]:
    """Its batches, with no marks for these."""
    batches = []
    for batch in record.batches:
        works = (
            replace(work, marks={p: mark for p, mark in work.marks.items() if p not in problems})
            for work in batch.works
        )
        kept = tuple(problem for problem in batch.problems if problem not in problems)
        batches.append(replace(batch, problems=kept, works=tuple(works)))
    return tuple(batches)


def read_record(out: Path) -> Record:
    path = out / RECORD_FILE
    if not path.exists():
        return _rebuilt(out)
    try:
        record = msgspec.json.decode(path.read_bytes(), type=Record)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        cause = f"it is damaged ({error}); remove it, and the gradebook is read in its place"
        raise UsageError(f"{shown(path)}: {cause}") from None
    if record.format != _FORMAT:
        raise UsageError(f"{shown(path)}: a later release wrote it; upgrade, or name another --out")
    return record


def read_gradebook(out: Path) -> Sheet | None:
    """As the teacher has left it. None if it has gone, or is no longer a gradebook."""
    path = out / GRADEBOOK_FILE
    if not path.is_file():
        return None
    text = read_text(path, 8 * MAX_SHEET_BYTES)
    sheet = parse_sheet(text, shown(path), ("student", "id", "total", "notes"))
    return sheet if {"student", "id"}.issubset(sheet.header) else None


def _rebuilt(out: Path) -> Record:
    """Release 1.1.0 kept no record. Its gradebook has the students, and its report the results."""
    try:
        report = msgspec.json.decode((out / REPORT_FILE).read_bytes(), type=Report)
    except (FileNotFoundError, msgspec.DecodeError, ValueError):
        return Record()
    if (sheet := read_gradebook(out)) is None:
        return Record()
    columns = tuple(_column_of(problem, report) for problem in report.problems)
    results = {(r.solution.partition("/")[0], r.problem): r for r in report.results}
    rows = [
        dict(zip(sheet.header, map(original, line.cells), strict=False)) for line in sheet.lines
    ]
    works, lines = [], []
    labels = labels_for([(row["student"], row["id"]) for row in rows])
    for row, label in zip(rows, labels, strict=True):
        work = _work_of(row, {column.id: results.get((label, column.id)) for column in columns})
        if not _SENT_NOTHING.search(row.get("notes", "")):
            works.append(work)
        cells = (_cell_as_written(row, work, column.id) for column in columns)
        lines.append((label, row["student"], row["id"], ",".join(cells)))
    batch = Batch("", tuple(column.id for column in columns), tuple(works))
    return Record(columns=columns, batches=(batch,), roster=_roster_of(rows), lines=tuple(lines))


def _cell_as_written(row: dict[str, str], work: Work, problem: str) -> str:
    mark = work.marks.get(problem, Mark())
    return row.get(problem, "") if mark == _UNTRACED else cell(mark.score)


def _roster_of(rows: Sequence[dict[str, str]]) -> str:
    """Only a roster gives a row to one who sent nothing."""
    if not any(row.get("notes", "").startswith("no submission") for row in rows):
        return ""
    enrolled = (row for row in rows if "not on the roster" not in row.get("notes", ""))
    lines = [("name", "id"), *((row["student"], row["id"]) for row in enrolled)]
    return sheet_bytes(lines).decode("utf-8-sig")


def _column_of(problem: ProblemSummary, report: Report) -> Column:
    results = [result for result in report.results if result.problem == problem.id]
    cases = (case.name for result in results[:1] for case in result.cases)
    samples = frozenset(name for name in cases if name.startswith(SAMPLE_FOLDERS))
    # Only a result says what a problem is worth. Without one, the usual figure stands in.
    return Column(problem.id, results[0].max_score if results else 100, samples, summary=problem)


def _work_of(row: dict[str, str], results: dict[str, SolutionResult | None]) -> Work:
    notes, marks = list(filter(None, row.get("notes", "").split(" | "))), {}
    is_absent = _SENT_NOTHING.search(row.get("notes", ""))
    for problem, result in results.items():
        stated = next((note for note in notes if note.startswith(f"{problem}: ")), "")
        notes = [note for note in notes if note != stated]
        note = stated.removeprefix(f"{problem}: ")
        mark = Mark(note=note, is_unclear=note.startswith("unclear: ") or row.get(problem) == "")
        if result:
            marks[problem] = replace(mark, file=result.solution.partition("/")[2], result=result)
        elif mark.is_unclear:
            marks[problem] = mark
        elif row.get(problem, "0") != "0" and not note and not is_absent:
            marks[problem] = _UNTRACED
    kept = (note for note in notes if "roster" not in note and "by id alone" not in note)
    return Work(Sender("gradebook", row["student"], row["id"]), marks=marks, notes=tuple(kept))
