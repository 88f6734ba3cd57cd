"""The marks of a class, and the spreadsheet that holds them."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from judge.model.report import SolutionResult
from judge.model.verdict import Verdict
from judge.reports.spreadsheet import inert
from judge.reports.wording import points


class Mark(NamedTuple):
    """One student's, for one problem."""

    problem: str
    result: SolutionResult | None = None
    file: str = ""
    note: str = ""
    # Something was sent, but the teacher must say what is to be judged.
    is_unclear: bool = False

    @property
    def score(self) -> float | None:
        """None where it is for the teacher to decide."""
        if self.result is None:
            return None if self.is_unclear else 0
        return None if self.result.verdict in (Verdict.JE, Verdict.SKIP) else self.result.score


class Row(NamedTuple):
    name: str
    id: str
    # Unique in the class, and fit to name a file.
    label: str
    marks: tuple[Mark, ...]
    notes: tuple[str, ...] = ()

    @property
    def total(self) -> float:
        return sum(mark.score or 0 for mark in self.marks)


def render_gradebook(problem_ids: Sequence[str], rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "id", *map(inert, problem_ids), "total", "notes"])
    for row in rows:
        scores = ("" if mark.score is None else points(mark.score) for mark in row.marks)
        notes = [*row.notes, *(f"{mark.problem}: {mark.note}" for mark in row.marks if mark.note)]
        writer.writerow(
            [inert(row.name), inert(row.id), *scores, points(row.total), inert(" | ".join(notes))]
        )
    # Without the byte-order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")
