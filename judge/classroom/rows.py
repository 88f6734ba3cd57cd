"""From the marks of senders to the rows of students."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.classroom.gradebook import Column, Gradebook, Mark, Row, cell, unclear
from judge.classroom.layouts import Sender
from judge.classroom.overrides import Decision, Decisions
from judge.classroom.record import Batch, Work
from judge.classroom.seating import Seat
from judge.display import listed

# A work with its batch, and the place of that among all batches.
Placed = tuple[int, Batch, Work]
_NOTHING_SENT = Mark()
_NO_FILE = Mark(note="no file")


def works_of(seats: Sequence[Seat], batches: Sequence[Batch]) -> list[list[Placed]]:
    """For each seat, the latest last."""
    by_sender: dict[Sender, list[Placed]] = {}
    for number, batch in enumerate(batches):
        for work in batch.works:
            by_sender.setdefault(work.sender, []).append((number, batch, work))
    return [
        sorted((p for sender in seat.senders for p in by_sender[sender]), key=lambda p: p[0])
        for seat in seats
    ]


def latest_marks(works: Sequence[Placed]) -> dict[str, Placed]:
    """For each problem, the last work that has anything for it."""
    return {problem: placed for placed in works for problem in placed[2].marks}


def make_gradebook(
    columns: Sequence[Column],
    seats: Sequence[Seat],
    batches: Sequence[Batch],
    decisions: Decisions,
) -> Gradebook:
    every_work = works_of(seats, batches)
    twins = _twins(every_work)
    rows = []
    for place, (seat, works) in enumerate(zip(seats, every_work, strict=True)):
        latest, ungraded = latest_marks(works), _ungraded(works, columns)
        otherwise = unclear(seat.doubt) if seat.doubt else _NO_FILE if works else _NOTHING_SENT
        if not works and seat.doubt:
            otherwise = replace(otherwise, note="")
        marks = []
        for column in columns:
            mark = ungraded.get(column.id, otherwise)
            if column.id in latest:
                mark = _annotated(latest[column.id][2].marks[column.id], column, twins)
            if decision := decisions.get((place, column.id)):
                mark = _overridden(mark, decision)
            marks.append(mark)
        comment = decisions.get((place, ""), Decision()).comment
        rows.append(Row(seat, tuple(marks), tuple(_notes(seat, works, marks)), comment))
    return Gradebook(columns, rows)


def _ungraded(works: Sequence[Placed], columns: Sequence[Column]) -> dict[str, Mark]:
    """An export that was graded for some problems says nothing of the others."""
    graded: dict[str, list[Batch]] = {}
    for _, batch, _ in works:
        graded.setdefault(batch.export, []).append(batch)
    marks: dict[str, Mark] = {}
    for export, batches in graded.items():
        if len(batches[0].problems) < len(columns):
            problems = {problem for batch in batches for problem in batch.problems}
            mark = unclear(f"{export_name(export)} was not graded for this problem")
            marks |= {column.id: mark for column in columns if column.id not in problems}
    return marks


def export_name(path: str) -> str:
    return path.rpartition("/")[2] or "the earlier export"


def _twins(every_work: Sequence[Sequence[Placed]]) -> dict[tuple[str, str], list[str]]:
    """By problem and digest, the labels of the programs that have it."""
    found: dict[tuple[str, str], dict[str, None]] = {}
    for works in every_work:
        for problem, (_, _, work) in latest_marks(works).items():
            if (mark := work.marks[problem]).digest:
                found.setdefault((problem, mark.digest), {})[_label_of(mark)] = None
    return {key: list(labels) for key, labels in found.items() if len(labels) > 1}


def _label_of(mark: Mark) -> str:
    return mark.folder.rpartition("/")[2]


def _annotated(mark: Mark, column: Column, twins: dict[tuple[str, str], list[str]]) -> Mark:
    notes = [mark.note]
    if mark.version and mark.version != column.version:
        notes.append("judged before the problem changed")
    if labels := twins.get((column.id, mark.digest)):
        others = [label for label in labels[:4] if label != _label_of(mark)][:3]
        more = len(labels) - 1 - len(others)
        notes.append(
            f"identical to that of {listed(others)}" + (f" and {more} more" if more else "")
        )
    return replace(mark, note="; ".join(filter(None, notes))) if notes[1:] else mark


def _overridden(mark: Mark, decision: Decision) -> Mark:
    mark = replace(mark, comment=decision.comment)
    if decision.mark is None:
        return mark
    judged = "" if mark.score is None else f", in place of {cell(mark.score)}"
    note = "; ".join(filter(None, (f"marked by hand{judged}", mark.note)))
    return replace(mark, by_hand=decision.mark, note=note)


def _notes(seat: Seat, works: Sequence[Placed], marks: Sequence[Mark]) -> Iterator[str]:
    yield from dict.fromkeys((*seat.notes, *(note for *_, work in works for note in work.notes)))
    if not works:
        yield f"unclear: {seat.doubt}" if seat.doubt else "no submission"
    elif seat.doubt and all(seat.doubt not in mark.note for mark in marks):
        yield seat.doubt
    exports = Counter(export_name(batch.export) for _, batch, _ in works if batch.export)
    if len(exports) > 1:
        yield f"in {listed(exports)}: for each problem, the last that has a file counts"
    mains = {mark.file for mark in marks}
    if unused := dict.fromkeys(n for *_, work in works for n in work.unused if n not in mains):
        yield f"not used: {listed(unused, 20)}"
