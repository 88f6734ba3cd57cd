import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from judge.classroom.exports import read_export
from judge.classroom.feedback import render_feedback
from judge.classroom.gradebook import Row, render_gradebook
from judge.classroom.marking import Marker
from judge.classroom.problem_names import ProblemNames
from judge.classroom.roster import Pairing, pair, read_roster
from judge.classroom.saving import save_marks
from judge.cli import console
from judge.cli.parameters import judging_options
from judge.display import counted, listed, printable
from judge.errors import UsageError
from judge.formats.table import load_path
from judge.model.options import Options
from judge.model.problem import Problem
from judge.model.report import Report
from judge.reports import text, wording
from judge.reports.html import render_html
from judge.running.scope import scope_of
from judge.running.selection import Selection, load_problems
from judge.running.session import Session
from judge.spec.workspace import folders_by_id

_MOST_UNMARKED = 20
# These options of `run` would leave some marks out, or change nothing.
_NOT_FOR_MARKS = ("all_cases", "case_globs", "changed_since", "shard")


@click.command("grade")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the gradebook, the feedback and the report go.",
)
@click.option(
    "--problem", "words", multiple=True, metavar="ID", help="Repeatable. Default: every problem."
)
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="CSV",
    help="The class list, so that those who sent nothing get a row.",
)
@judging_options
def command(
    submissions: Path,
    out: Path,
    words: tuple[str, ...],
    roster: Path | None,
    root: Path | None,
    **arguments: Any,
) -> int:
    """Mark a class, and write each student's feedback.

    SUBMISSIONS is a zip or a folder: an export of Moodle or Canvas, or a folder a student.
    The sandbox is strict unless --sandbox says otherwise.
    """
    options = Options(sandbox=arguments.pop("sandbox") or "strict", all_cases=True, **arguments)
    _require_apart(out, submissions, roster, options.journal)
    problems = load_problems(words, root)
    scope_of([Selection(problem, ()) for problem in problems], options)
    ids, workspace = [problem.id for problem in problems], problems[0].workspace
    if len(set(ids)) < len(ids):
        raise UsageError(f"two problems have the same id: {listed(ids)}")
    names = _names(problems)
    enrolled = read_roster(roster) if roster else None
    with (
        tempfile.TemporaryDirectory(prefix="judge-class-") as scratch,
        console.progress() as observer,
        Session(workspace, options, observer) as session,
    ):
        students, strays = read_export(
            submissions, lambda name: names.exactly(name) is not None, session.runner.cache
        )
        pairings = pair(enrolled, students) if enrolled else [Pairing(None, s) for s in students]
        (out / "feedback").mkdir(parents=True, exist_ok=True)
        for warning in _doubts(strays, pairings if enrolled else ()):
            observer.warning(warning)
        prepared = [session.prepare(problem) for problem in problems]
        for mismatch in filter(None, (ready.lock_mismatch() for ready in prepared)):
            observer.warning(mismatch)
        marker = Marker(session, prepared, names, Path(scratch).resolve(), submissions.resolve())
        rows, report = marker.mark(pairings)
        for warning in save_marks(out, _files(problems, rows, report)):
            observer.warning(warning)
    console.say(_summary(rows, report, out))
    return 3 if report.exit_status == 3 else 0


command.params = [option for option in command.params if option.name not in _NOT_FOR_MARKS]


def _doubts(strays: Sequence[str], pairings: Sequence[Pairing]) -> Iterator[str]:
    if strays:
        yield f"these belong to no student, and were left out: {listed(strays)}"
    if unknown := [
        pairing.student.name for pairing in pairings if pairing.student and not pairing.enrolled
    ]:
        yield f"not found on the roster, so in rows of their own: {listed(unknown)}"
    if unsure := [
        pairing.enrolled.name for pairing in pairings if pairing.enrolled and pairing.note
    ]:
        yield f"matched by id alone, since the export gives another name: {listed(unsure)}"


def _files(
    problems: Sequence[Problem], rows: Sequence[Row], report: Report
) -> Iterator[tuple[str, bytes]]:
    yield "gradebook.csv", render_gradebook([problem.id for problem in problems], rows)
    yield "report.json", report.to_json().encode()
    yield "report.html", render_html(report)
    samples = {problem.id: problem.samples for problem in problems}
    yield from ((f"feedback/{row.label}.md", render_feedback(row, samples)) for row in rows)


def _names(problems: Sequence[Problem]) -> ProblemNames:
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


def _require_apart(out: Path, submissions: Path, *inputs: Path | None) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise UsageError(f"--out {out}: lies among the submissions; choose another folder")
    written = [out / name for name in ("gradebook.csv", "report.json", "report.html", "feedback")]
    for given in filter(None, (submissions, *inputs)):
        if any(given.resolve().is_relative_to(output.resolve()) for output in written):
            raise UsageError(f"--out {out}: would overwrite {given}; choose another folder")


def _summary(rows: Sequence[Row], report: Report, out: Path) -> Iterator[str]:
    for problem, results in wording.by_problem(report):
        yield f"{text.heading(problem, results)}: {wording.tally(results)}"
        yield from text.commonest_causes(results, console.terminal_width())
        yield ""
    unmarked = [(row, mark) for row in rows for mark in row.marks if mark.score is None]
    if unmarked:
        yield click.style(f"{counted(len(unmarked), 'mark')} left empty:", fg="yellow", bold=True)
        for row, mark in unmarked[:_MOST_UNMARKED]:
            yield printable(f"  {row.label}, {mark.problem}: {mark.note}")
        if len(unmarked) > _MOST_UNMARKED:
            yield "  … and more, in the gradebook's notes"
        yield ""
    yield printable(f"{counted(len(rows), 'student')} in {out / 'gradebook.csv'}")
    yield printable(f"Hand out {out / 'feedback'}/ only: the reports show the hidden cases.")
