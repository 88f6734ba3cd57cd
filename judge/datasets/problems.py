"""The problems of a data set. All are checked at the start, and each is read again when needed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from judge.datasets.rows import MalformedError, Place, Row, Rows
from judge.datasets.shapes import ID_KEYS, Task, shape_of
from judge.display import MIB, counted, listed
from judge.errors import UsageError, did_you_mean
from judge.model.problem import Problem

_MOST_KEPT_BYTES = 8 * MIB
# What a problem takes in memory, besides its texts.
_BYTES_FOR_A_CASE = 2000
_USES_NUMPY = re.compile(r"\bnp\.\w")


class Entry(NamedTuple):
    # As the row has it. One that has none is known by its number, from 0.
    id: str | int
    place: Place
    digest: bytes
    has_cases: bool
    solution_count: int


class ProblemSet:
    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.entries: dict[str, Entry] = {}
        self._shapes = Counter[str]()
        self._unused: dict[str, None] = {}
        # By line, the latest last.
        self._kept: dict[int, tuple[Task, dict[bool, Problem], int]] = {}
        self._kept_bytes = 0
        for row in rows:
            with rows.blaming(row.place):
                self._add(row)
        if not self.entries:
            raise UsageError(f"{rows.name}: no problems")

    def _add(self, row: Row) -> None:
        shape = shape_of(row.fields)
        try:
            task, stated = shape.read(row.fields), id_in(row.fields)
        except MalformedError as error:
            raise MalformedError(f"{error}, in a row that was taken for {shape.name}'s") from None
        task_id = len(self.entries) if stated is None else stated
        if first := self.entries.get(str(task_id)):
            raise MalformedError(f"the id '{task_id}' is that of line {first.place.line} too")
        if task.tests:
            task.problem(with_numpy=False)
        entry = Entry(task_id, row.place, row.digest, not task.is_empty, len(task.solutions))
        self.entries[str(task_id)] = entry
        self._shapes[shape.name] += 1
        used = (*shape.keys.split(), *ID_KEYS)
        self._unused.update((k, None) for k, value in row.fields.items() if value and k not in used)

    def account(self) -> str:
        shapes = " and ".join(f"{name}'s" for name in self._shapes)
        unused = f"; fields not used: {listed(self._unused, 20)}" if self._unused else ""
        return f"{self.rows.name}: {counted(len(self.entries), 'problem')} like {shapes}{unused}"

    def entry_for(self, sample: dict[str, Any]) -> Entry:
        if (task_id := id_in(sample)) is None:
            raise MalformedError("a sample needs a 'task_id'")
        if (entry := self.entries.get(str(task_id))) is None:
            hint = did_you_mean(str(task_id), self.entries)
            raise MalformedError(f"{self.rows.name} has no task_id '{task_id}'{hint}")
        if not entry.has_cases:
            raise MalformedError(f"its problem, {self.rows.name}:{entry.place.line}, has no tests")
        return entry

    def task(self, entry: Entry) -> Task:
        if kept := self._kept.pop(entry.place.line, None):
            self._kept[entry.place.line] = kept
            return kept[0]
        fields = self.rows.at(entry.place).fields
        task = shape_of(fields).read(fields)
        weight = sum(map(len, _texts_of(task))) + _BYTES_FOR_A_CASE * (len(task.pairs) + 1)
        while self._kept and self._kept_bytes + weight > _MOST_KEPT_BYTES:
            self._kept_bytes -= self._kept.pop(next(iter(self._kept)))[2]
        self._kept[entry.place.line] = (task, {}, weight)
        self._kept_bytes += weight
        return task

    def problem(self, entry: Entry, program: str) -> Problem:
        task = self.task(entry)
        made = self._kept[entry.place.line][1]
        with_numpy = task.offers_numpy and _USES_NUMPY.search(program) is not None
        with_numpy &= re.search(r"\bnp *=|\bas np\b", program) is None
        if with_numpy not in made:
            with self.rows.blaming(entry.place):
                made[with_numpy] = task.problem(with_numpy=with_numpy)
        return made[with_numpy]


def id_in(fields: dict[str, Any]) -> str | int | None:
    for key in ID_KEYS:
        if (value := fields.get(key)) is not None:
            if type(value) not in (str, int):
                raise MalformedError(f"'{key}' must be a string or a whole number")
            return value  # type: ignore[no-any-return]
    return None


def _texts_of(task: Task) -> Iterator[str]:
    yield from (task.tests or "", task.prelude, *task.solutions)
    for given, answers in task.pairs:
        yield from (given, *answers)
