"""Judge a class: settle which program is meant for each problem, and then mark it."""

import itertools
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.classroom.exports import Student
from judge.classroom.gradebook import Mark, Row
from judge.classroom.matching import StudentFiles
from judge.classroom.problem_names import ProblemNames
from judge.classroom.roster import Pairing
from judge.display import listed, printable, size
from judge.errors import NotAProgramError
from judge.model.job import Job
from judge.model.language import language_of, source_name
from judge.model.program import Program, Reach, Solution
from judge.model.report import Report, all_is_well
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.files import MAX_SUBMISSION_BYTES
from judge.reports.wording import cause
from judge.running.session import Session

# The most programs of one student that are tried on the samples of one problem.
MAX_CANDIDATES = 12
_LABEL_BYTES = 150
_SO_IT_WAS = "so it was judged"


class _Question(NamedTuple):
    """Which of these programs did a student mean for a problem?"""

    row: int
    problem: str
    programs: dict[str, Solution]
    # Whether their names tie them to the problem.
    are_named: bool
    # The outcome, where the samples are not needed for it.
    mark: Mark | None = None
    # Where a name chose the program: the files that the student may have meant all the same.
    passed_over: Sequence[str] = ()


class Marker:
    def __init__(
        self,
        session: Session,
        problems: Sequence[PreparedProblem],
        names: ProblemNames,
        scratch: Path,
        submissions: Path,
    ) -> None:
        """`scratch` holds a copy of each program, under the names that its student gave it."""
        self._session = session
        self._problems = {problem.problem.id: problem for problem in problems}
        self._workspace = problems[0].problem.workspace
        self._names = names
        # No library may lead to a classmate's work.
        inside = submissions.iterdir() if submissions.is_dir() else ()
        self._reach = Reach(rivals=frozenset((scratch, submissions, *inside)))
        self._harnesses = {
            problem.problem.id: problem.problem.rules.harness for problem in problems
        }
        self._samples = {problem.problem.id: problem.problem.samples for problem in problems}
        self._folders = (scratch / str(number) for number in itertools.count())

    def mark(self, pairings: Sequence[Pairing]) -> tuple[list[Row], Report]:
        rows = _rows(pairings)
        self._session.runner.observer.status("reading submissions")
        questions = [
            question
            for number, pairing in enumerate(pairings)
            for question in self._questions(number, rows[number].label, pairing)
        ]
        marks = _settled(questions, self._passing_samples(questions))
        chosen = [n for n, mark in enumerate(marks) if mark.file]
        jobs = [
            self._problems[marks[n].problem].job(questions[n].programs[marks[n].file])
            for n in chosen
        ]
        results = tuple(self._session.judge(jobs))
        for n, result in zip(chosen, results, strict=True):
            marks[n] = marks[n]._replace(result=result)
            if (others := questions[n].passed_over) and result.verdict is not Verdict.AC:
                reason = (
                    f"{marks[n].file} gets {result.verdict}, but there is also {listed(others)}"
                )
                marks[n] = _unclear(marks[n].problem, reason)
            elif marks[n].score is None:
                marks[n] = marks[n]._replace(note=f"not judged: {cause(result)}")
        for question, mark in zip(questions, marks, strict=True):
            row = rows[question.row]
            rows[question.row] = row._replace(marks=(*row.marks, mark))
        return rows, Report(
            ok=all_is_well(results, ()),
            host=self._session.runner.host,
            results=results,
            problems=tuple(problem.summary for problem in self._problems.values()),
            root=printable(str(self._workspace.root)),
        )

    def _questions(self, row: int, label: str, pairing: Pairing) -> Iterator[_Question]:
        if (student := pairing.student) is None:
            note = "unclear: a namesake sent files" if pairing.is_in_doubt else ""
            for problem in self._problems:
                absent = Mark(problem, note=note, is_unclear=pairing.is_in_doubt)
                yield _Question(row, problem, {}, False, absent)
            return
        files = StudentFiles(student.files, self._names, self._workspace.languages)
        named = {
            problem: files.programs_for(problem, self._harnesses[problem])
            for problem in self._problems
        }
        # A file that only imports one problem's program may still be the answer to another.
        taken = {mains[0] for mains in named.values() if len(mains) == 1}
        for problem, harness in self._harnesses.items():
            mains = named[problem] or [m for m in files.unnamed_programs(harness) if m not in taken]
            mark = self._by_names(problem, mains, bool(named[problem]), student, files)
            programs = {}
            try:
                if not (mark and mark.is_unclear):
                    programs = {
                        main: self._solution(label, student, main, files.program(main, harness))
                        for main in mains
                    }
            except (OSError, NotAProgramError) as error:
                reason = error.strerror if isinstance(error, OSError) else error
                mark = _unclear(problem, f"cannot read {listed(mains)}: {reason}")
            by_name = mark.file if mark and named[problem] else ""
            others = files.passed_over(by_name, problem, harness) if by_name else ()
            yield _Question(row, problem, programs, bool(named[problem]), mark, others)

    def _by_names(
        self, problem: str, mains: list[str], are_named: bool, student: Student, files: StudentFiles
    ) -> Mark | None:
        """None if it is for the samples to say."""
        named = files.named_for(problem)
        if len(mains) > MAX_CANDIDATES:
            return _unclear(problem, f"could be any of {listed(mains)}")
        if len(mains) == 1 and are_named:
            used = files.program(mains[0], self._harnesses[problem])
            languages = self._workspace.languages
            others = [name for name in named if name not in used and language_of(name, languages)]
            note = f"judged {mains[0]}, and not {listed(others)}" if others else ""
            return Mark(problem, file=mains[0], note=note)
        if len(mains) == len(self._problems) == 1 and not named and not student.unreadable:
            return Mark(
                problem, file=mains[0], note=f"{mains[0]} is the only program, {_SO_IT_WAS}"
            )
        if mains:
            return None
        unknown = [name for name in student.files if not self._names.of_file(name)]
        if suspects := named or [name for name in unknown if files.may_hold_code(name)]:
            return _unclear(problem, f"{listed(suspects)}: not a program in a known language")
        if student.unreadable or not student.files:
            return _unclear(problem, "nothing that can be read")
        return Mark(problem, note="no file")

    def _solution(self, label: str, student: Student, main: str, names: list[str]) -> Solution:
        folder = next(self._folders)
        if sum(student.files[name].path.stat().st_size for name in names) > MAX_SUBMISSION_BYTES:
            raise NotAProgramError(f"more than the limit of {size(MAX_SUBMISSION_BYTES)}")
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(student.files[name].path, folder / name)
        # A Java file may have any name, if it comes alone.
        program = Program(folder, entry=source_name(main)) if names[1:] else Program(folder / main)
        return Solution(printable(f"{label}/{main}"), replace(program, reach=self._reach))

    def _passing_samples(self, questions: Sequence[_Question]) -> list[list[str]]:
        """For each question that is open, the programs that pass every sample."""
        trials = [
            (number, main, job)
            for number, question in enumerate(questions)
            for main, solution in question.programs.items()
            if question.mark is None and (job := self._sample_job(question.problem, solution))
        ]
        results = self._session.judge([job for *_, job in trials]) if trials else []
        passing: list[list[str]] = [[] for _ in questions]
        for (number, main, _), result in zip(trials, results, strict=True):
            if result.verdict is Verdict.AC:
                passing[number].append(main)
        return passing

    def _sample_job(self, problem: str, solution: Solution) -> Job | None:
        prepared = self._problems[problem]
        samples = tuple(
            case for case in prepared.suite.cases if case.name in self._samples[problem]
        )
        suite = replace(prepared.suite, cases=samples, groups=(), partial=True)
        return prepared.job(solution, suite) if samples else None


def _settled(questions: Sequence[_Question], passing: Sequence[list[str]]) -> list[Mark]:
    """A program is chosen if it alone passes a problem's samples, and passes no other's."""
    pairs = list(zip(questions, passing, strict=True))
    fits = Counter((question.row, main) for question, mains in pairs for main in mains)
    alone = ((question.row, mains[0]) for question, mains in pairs if len(mains) == 1)
    chosen = {program for program in alone if fits[program] == 1}
    marks = []
    for (row, problem, programs, are_named, mark, _), mains in pairs:
        left = [main for main in programs if are_named or (row, main) not in chosen]
        if mark:
            marks.append(mark)
        elif len(mains) == 1 and (row, mains[0]) in chosen:
            note = f"only {mains[0]} passes the samples, {_SO_IT_WAS}"
            marks.append(Mark(problem, file=mains[0], note=note))
        elif left:
            marks.append(_unclear(problem, f"could be {listed(mains or left)}"))
        else:
            marks.append(Mark(problem, note="no file"))
    return marks


def _unclear(problem: str, reason: str) -> Mark:
    return Mark(problem, note=f"unclear: {reason}", is_unclear=True)


def _rows(pairings: Sequence[Pairing]) -> list[Row]:
    """With no marks yet."""
    rows = []
    for enrolled, student, note, is_in_doubt in pairings:
        name, student_id = (student.name, student.id) if student else ("", "")
        if enrolled:
            name, student_id = enrolled.name, next(iter(enrolled.ids), student_id)
        remarks = (*student.notes, *student.unreadable) if student else ("no submission",)
        notes = () if is_in_doubt else tuple(filter(None, (note, *remarks)))
        rows.append(Row(name, student_id, _file_name(name), (), notes))
    # Namesakes get their id, and then a number. Some file systems ignore letter case.
    for by_id in (True, False):
        counts = Counter(row.label.casefold() for row in rows)
        for number, row in enumerate(rows):
            if counts[row.label.casefold()] > 1 and (row.id or not by_id):
                end = _file_name(row.id)[:20] if by_id else f"({number + 1})"
                rows[number] = row._replace(label=f"{row.label} {end}")
    return rows


def _file_name(name: str) -> str:
    safe = re.sub(r'[/\\:*?"<>|()]', "_", printable(name)).strip(". ")
    return safe.encode()[:_LABEL_BYTES].decode(errors="ignore") or "student"
