"""The whole of `judge grade`, from the exports to the folder of marks."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from judge.classroom import account
from judge.classroom.choosing import Chooser
from judge.classroom.exports import Delivery, Export, read_export
from judge.classroom.feedback import render_feedback
from judge.classroom.gradebook import (
    GRADEBOOK_FILE,
    Gradebook,
    Mark,
    cell,
    render_gradebook,
    unclear,
)
from judge.classroom.layouts import Clues, Pattern, Sender
from judge.classroom.marking import PROGRAMS_FOLDER, Entry, Marker
from judge.classroom.misreading import Suspicions
from judge.classroom.overrides import OVERRIDES_FILE, Decision, Decisions, Overrides
from judge.classroom.page import render_page
from judge.classroom.problem_names import ProblemNames
from judge.classroom.record import (
    RECORD_FILE,
    REPORT_FILE,
    Batch,
    Record,
    Work,
    merged,
    name_of,
    read_record,
)
from judge.classroom.register import Register
from judge.classroom.roster import Roster, parse_roster
from judge.classroom.rows import export_name, latest_marks, make_gradebook, works_of
from judge.classroom.saving import FEEDBACK_FOLDER, PAGE_FILE, UPLOAD_FOLDER, Saving, saving_to
from judge.classroom.seating import Seating, file_name, seat
from judge.classroom.sheets import MAX_SHEET_BYTES
from judge.classroom.upload import Target, feedback_zip, filled_roster, find_target, scale_of
from judge.display import printable
from judge.errors import UsageError
from judge.files.places import shown
from judge.files.roles import Role, may_hold_code, role_of
from judge.files.text import read_text
from judge.formats.table import load_path
from judge.model.language import language_of
from judge.model.problem import Problem
from judge.model.report import Report, all_is_well
from judge.running.session import Session
from judge.spec.workspace import folders_by_id


class Request(NamedTuple):
    # The latest last.
    exports: Sequence[Path]
    out: Path
    roster: Path | None = None
    pattern: Pattern | None = None
    canvas_column: str = ""


class Marks(NamedTuple):
    book: Gradebook
    report: Report
    # For the teacher, on what was saved.
    remarks: list[str]


def grade(session: Session, problems: Sequence[Problem], request: Request) -> Marks:
    with saving_to(request.out) as saving:
        return _Grading(session, problems, request, saving).run()


class _Grading:
    def __init__(
        self, session: Session, problems: Sequence[Problem], request: Request, saving: Saving
    ) -> None:
        self._session = session
        self._observer = session.runner.observer
        self._problems = problems
        self._rules = {problem.id: problem.rules for problem in problems}
        self._languages = session.workspace.languages
        self._names = _problem_names(problems)
        self._request = request
        self._saving = saving
        self._earlier = read_record(request.out)
        self._roster_text, self._roster = self._read_roster()

    def run(self) -> Marks:
        self._observer.status("reading submissions")
        exports = self._read_exports()
        fresh = [self._unmarked(export) for export in exports]
        seating = self._seat(merged(self._earlier.batches, fresh, exports))
        for line in account.reading(exports, self._roster, seating):
            self._observer.note(line)
        for warning in account.left_out(exports, self._roster, seating):
            self._observer.warning(warning)
        target = find_target(self._roster, self._canvas_column(), self._observer.warning)

        with tempfile.TemporaryDirectory(prefix="judge-class-") as scratch:
            marker = self._marker(Path(scratch).resolve())
            columns = {column.id: column for column in self._earlier.columns} | marker.columns
            overrides = Overrides(
                self._request.out, seating.seats, list(columns.values()), self._observer.warning
            )
            overrides.adopt_typed_marks(self._earlier)
            choosers = self._choosers(exports, seating, overrides.decisions)
            labels = _labels(seating)
            marker.settle(
                [(c, labels[sender]) for (_, sender), c in choosers.items()], Path(scratch)
            )
        fresh = [_with_choices(batch, choosers) for batch in fresh]
        batches = self._marked(
            merged(self._earlier.batches, fresh, exports), seating, choosers, marker
        )

        book = make_gradebook(list(columns.values()), seating.seats, batches, overrides.decisions)
        for warning in account.after_marking(
            book, self._earlier, overrides.decisions, batches, fresh
        ):
            self._observer.warning(warning)
        return self._save(book, batches, seating, overrides, target)

    def _read_roster(self) -> tuple[str, Roster | None]:
        """Without one, that of the earlier run stands."""
        text, name = self._earlier.roster, "the earlier run's roster"
        if path := self._request.roster:
            text, name = read_text(path, MAX_SHEET_BYTES), shown(path)
        return text, parse_roster(text, name) if text or path else None

    def _canvas_column(self) -> str:
        is_same_roster = self._roster_text == self._earlier.roster
        return self._request.canvas_column or (
            self._earlier.canvas_column if is_same_roster else ""
        )

    def _read_exports(self) -> list[Export]:
        register = Register(self._roster.students if self._roster else [])
        clues = Clues(
            is_problem=lambda name: self._names.exactly(name) is not None,
            is_source=lambda name: language_of(name, self._languages) is not None,
            is_enrolled=lambda name: bool(register.known_as(name)),
        )
        pattern, cache = self._request.pattern, self._session.runner.cache
        exports = [read_export(path, pattern, clues, cache) for path in self._request.exports]
        seats = self._seat([self._unmarked(export) for export in exports]).seats
        confirmed = {sender for place in seats if place.enrolled for sender in place.senders}
        suspicions = Suspicions(clues, self._names, register, lambda d: self._chooser(d).rivals())
        return [suspicions.checked(export, confirmed) for export in exports]

    def _unmarked(self, export: Export) -> Batch:
        works = (
            Work(delivery.sender, delivery.entry, notes=(*delivery.notes, *delivery.unreadable))
            for delivery in export.deliveries
        )
        strays = (name for name in export.strays if may_hold_code(name, self._languages))
        return Batch(name_of(export), tuple(self._rules), tuple(works), tuple(strays))

    def _seat(self, batches: Sequence[Batch]) -> Seating:
        senders: dict[str, dict[Sender, None]] = {}
        for batch in batches:
            senders.setdefault(batch.export, {}).update((work.sender, None) for work in batch.works)
        strays = [name for batch in batches for name in batch.strays]
        # A document among the students' folders is nearly always the teacher's or the site's.
        programs = [
            name
            for name in strays
            if role_of(name, self._languages) not in (Role.DOCUMENT, Role.DATA)
            or name.endswith("/")
        ]
        return seat(self._roster, [list(found) for found in senders.values()], strays, programs)

    def _marker(self, scratch: Path) -> Marker:
        prepared = [self._session.prepare(problem) for problem in self._problems]
        for mismatch in filter(None, (ready.lock_mismatch() for ready in prepared)):
            self._observer.warning(mismatch)
        programs = (self._request.out.resolve() / PROGRAMS_FOLDER, self._saving.staging)
        private = [scratch, *programs, *(path.resolve() for path in self._request.exports)]
        self._session.runner.sandbox.hide(private)
        return Marker(self._session, prepared, private)

    def _chooser(self, delivery: Delivery) -> Chooser:
        return Chooser(delivery, self._rules, self._names, self._languages)

    def _choosers(
        self, exports: Sequence[Export], seating: Seating, decisions: Decisions
    ) -> dict[tuple[str, Sender], Chooser]:
        """By export and sender."""
        choosers = {
            (name, delivery.sender): self._chooser(delivery)
            for export in exports
            for name in [name_of(export)]
            for delivery in export.deliveries
        }
        keys_of: dict[Sender, list[tuple[str, Sender]]] = {}
        for key in choosers:
            keys_of.setdefault(key[1], []).append(key)
        chosen_before = {
            (work.sender, problem)
            for batch in self._earlier.batches
            for work in batch.works
            for problem, mark in work.marks.items()
            if mark.is_by_choice and (batch.export, work.sender) not in choosers
        }
        for (place, problem), decision in decisions.items():
            senders = seating.seats[place].senders
            if decision.file and problem in self._rules:
                own = [choosers[key] for sender in senders for key in keys_of.get(sender, ())]
                is_settled = any((sender, problem) in chosen_before for sender in senders)
                _apply_choice(decision, problem, own, is_settled)
        for chooser in choosers.values():
            chooser.choose_by_names()
        return choosers

    def _marked(
        self,
        batches: Sequence[Batch],
        seating: Seating,
        choosers: dict[tuple[str, Sender], Chooser],
        marker: Marker,
    ) -> Sequence[Batch]:
        """Judge the new programs that count. Any mark that a later work has replaced is emptied."""
        counting = {
            (id(work), problem)
            for works in works_of(seating.seats, batches)
            for problem, (_, _, work) in latest_marks(works).items()
        }
        waiting, taken = [], set()
        for batch in batches:
            for work in batch.works:
                for problem, mark in work.marks.items():
                    if (id(work), problem) not in counting:
                        work.marks[problem] = unclear(f"grade {export_name(batch.export)} again")
                    elif mark is _WAITING:
                        waiting.append((work, problem, choosers[batch.export, work.sender]))
                    elif mark.folder:
                        self._saving.keep(mark.folder)
                        taken.add(mark.folder.casefold())
        labels, entries = _labels(seating), []
        for work, problem, chooser in waiting:
            entry = Entry(problem, chooser.chosen[problem], labels[work.sender])
            while entry.folder.casefold() in taken:
                entry = entry._replace(label=f"{entry.label}+")
            taken.add(entry.folder.casefold())
            entries.append(entry)
        marks = marker.mark(entries, self._saving.staging, self._request.out)
        for (work, problem, _), mark in zip(waiting, marks, strict=True):
            work.marks[problem] = mark
        return batches

    def _save(
        self,
        book: Gradebook,
        batches: Sequence[Batch],
        seating: Seating,
        overrides: Overrides,
        target: Target | None,
    ) -> Marks:
        self._observer.status("saving")
        saving, report, remarks = self._saving, self._report(book), []
        warn, upload = self._observer.warning, self._request.out / UPLOAD_FOLDER
        saving.write(GRADEBOOK_FILE, render_gradebook(book))
        saving.write(REPORT_FILE, report.to_json().encode())
        saving.write(PAGE_FILE, render_page(book, report, saving.staging))
        for row in book.rows:
            text = render_feedback(book, row, row.seat.name)
            saving.write(f"{FEEDBACK_FOLDER}/{row.seat.label}.md", text)
        if target:
            saving.write(f"{UPLOAD_FOLDER}/grades.csv", filled_roster(target, book, warn))
            remarks.append(f"Upload {upload / 'grades.csv'}: {scale_of(target, book)}.")
        if packed := feedback_zip(book, self._roster, seating.teams, warn):
            saving.write(f"{UPLOAD_FOLDER}/feedback.zip", packed)
            remarks.append(
                f"After the grades, Moodle takes the feedback in {upload / 'feedback.zip'}."
            )
        saving.write(RECORD_FILE, msgspec.json.encode(self._record(book, batches)))
        if rewritten := overrides.rewritten(book):
            saving.write(OVERRIDES_FILE, rewritten)
        for warning in saving.commit():
            warn(warning)
        return Marks(book, report, remarks)

    def _report(self, book: Gradebook) -> Report:
        results = tuple(mark.result for mark in book.programs() if mark.result)
        return Report(
            ok=all_is_well(results, ()),
            host=self._session.runner.host,
            results=results,
            problems=tuple(column.summary for column in book.columns if column.summary),
            root=printable(str(self._session.workspace.root)),
        )

    def _record(self, book: Gradebook, batches: Sequence[Batch]) -> Record:
        lines = (
            (seat.label, seat.name, seat.id, ",".join(cell(mark.score) for mark in marks))
            for seat, marks, *_ in book.rows
        )
        return Record(
            columns=tuple(book.columns),
            batches=tuple(batches),
            roster=self._roster_text,
            canvas_column=self._canvas_column(),
            lines=tuple(lines),
        )


# It stands for a program that is chosen, until that is judged.
_WAITING = Mark(is_unclear=True)


def _apply_choice(
    decision: Decision, problem: str, choosers: Sequence[Chooser], is_settled: bool
) -> None:
    """It stands against a student's other exports. It `is_settled` if an earlier run judged it."""
    having = [chooser for chooser in choosers if chooser.has_file(decision.file)]
    deciding = (having if having or is_settled else choosers)[-1:]
    for chooser in choosers:
        if chooser in deciding:
            chooser.decide(problem, decision)
        else:
            chooser.pass_over(problem)


def _with_choices(batch: Batch, choosers: dict[tuple[str, Sender], Chooser]) -> Batch:
    works = []
    for work in batch.works:
        chooser = choosers[batch.export, work.sender]
        marks = chooser.unmarked | dict.fromkeys(chooser.chosen, _WAITING)
        works.append(replace(work, marks=marks, unused=tuple(chooser.unused())))
    return replace(batch, works=tuple(works))


def _labels(seating: Seating) -> dict[Sender, str]:
    """A team's program is kept once, under the team's name."""
    return {
        sender: file_name(sender.name) if sender in seating.teams else place.label
        for place in seating.seats
        for sender in place.senders
    }


def _problem_names(problems: Sequence[Problem]) -> ProblemNames:
    """A file named for a problem that is not being marked is no candidate for the others."""
    workspace = problems[0].workspace
    globs = {problem.id: problem.rules.match for problem in problems}
    for name, folder in folders_by_id(workspace).items():
        if name not in globs:
            globs[name] = ()
            # It may be next week's, and unfinished.
            with contextlib.suppress(UsageError):
                globs[name] = load_path(folder, workspace).rules.match
    return ProblemNames(reversed(globs), globs=globs, marked=(problem.id for problem in problems))
