"""The whole of `judge eval`: check both files, then judge each sample, and write its line."""

import contextlib
import gzip
import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from judge.datasets.problems import Entry, ProblemSet
from judge.datasets.rows import Rows, open_rows
from judge.datasets.samples import Sample, program_for, sample_of
from judge.datasets.scores import Scores
from judge.display import counted, listed
from judge.errors import UsageError
from judge.files.atomic import writing_to
from judge.formats.strings import default_workspace, program_of
from judge.model.options import Options
from judge.model.program import Solution
from judge.model.report import SolutionResult
from judge.model.verdict import Verdict
from judge.programs.runner import Observer
from judge.running.journal import journal_file
from judge.running.stream import Work, judge_stream

_JOURNAL_HEADER = b'{"journal":"judge eval","format":1}\n'


class Request(NamedTuple):
    problems: Path
    # Without them, each problem's own solutions are judged.
    samples: Path | None
    out: Path


class _Attempt(NamedTuple):
    entry: Entry
    sample: Sample
    # What its line of the results starts with.
    fields: dict[str, Any]


class _Recorded(msgspec.Struct, frozen=True, gc=False):
    """A line of the journal. Users store it: only ever add to it."""

    key: str
    verdict: Verdict
    message: str = ""


def evaluate(request: Request, options: Options, observer: Observer) -> Scores:
    with contextlib.ExitStack() as held:
        observer.status(f"reading {request.problems}")
        problems = ProblemSet(held.enter_context(open_rows(request.problems)))
        observer.note(problems.account())
        samples = held.enter_context(open_rows(request.samples)) if request.samples else None
        evaluation = _Evaluation(problems, samples, options, observer)
        evaluation.check()
        if options.journal:
            evaluation.resume(held.enter_context(journal_file(options.journal, _JOURNAL_HEADER)))
        return evaluation.run(held.enter_context(_writer_of(request.out)))


class _Evaluation:
    def __init__(
        self, problems: ProblemSet, samples: Rows | None, options: Options, observer: Observer
    ) -> None:
        self._problems = problems
        self._samples = samples
        self._options = options
        self._observer = observer
        self._workspace = default_workspace()
        self._count = 0
        self._journal: IO[bytes] | None = None
        # By key, where its line starts in the journal.
        self._recorded: dict[str, int] = {}

    def check(self) -> None:
        """A bad row is refused before anything is judged."""
        tried = set()
        for attempt in self._attempts():
            self._count += 1
            tried.add(attempt.entry.id)
        if not self._count and self._samples:
            raise UsageError(f"{self._samples.name}: no samples")
        if not self._count:
            raise UsageError(f"{self._problems.rows.name}: no solutions of its own; name SAMPLES")
        if others := [str(e.id) for e in self._problems.entries.values() if e.id not in tried]:
            lack = "no sample" if self._samples else "no solution or no tests"
            count = counted(len(others), "problem")
            self._observer.warning(f"pass@k leaves out {count} with {lack}: {listed(others, 3)}")

    def resume(self, journal: IO[bytes]) -> None:
        self._journal, start, line = journal, journal.tell(), b"\n"
        for line in journal:
            # A kill may have cut a line short.
            with contextlib.suppress(ValueError, msgspec.DecodeError):
                self._recorded[msgspec.json.decode(line, type=_Recorded).key] = start
            start += len(line)
        if not line.endswith(b"\n"):
            journal.write(b"\n")
        kept = sum(
            self._key(n, attempt) in self._recorded for n, attempt in enumerate(self._attempts())
        )
        self._observer.note(
            f"kept {kept:,} of {counted(self._count, 'result')} from {self._options.journal}"
        )
        self._count -= kept

    def run(self, write: Callable[[dict[str, Any]], None]) -> Scores:
        scores, fenced = Scores(), 0
        self._observer.planned(self._count)
        self._observer.status("judging")
        results = judge_stream(self._work(), self._workspace, self._options, self._observer)
        with contextlib.closing(results):
            for (attempt, key), result in results:
                verdict, message = self._outcome(key, result)
                scores.add(attempt.entry.id, verdict)
                added = {"passed": verdict is Verdict.AC, "verdict": verdict, "message": message}
                write(attempt.fields | added)
                fenced += verdict is Verdict.CE and "```" in attempt.sample.text
        if fenced:
            self._observer.warning(
                f"{counted(fenced, 'sample')} with a Markdown fence got CE; a fence is opened only "
                "if it has lines of its own, and not in a 'completion' that continues a prompt"
            )
        return scores

    def _attempts(self) -> Iterator[_Attempt]:
        if self._samples:
            for row in self._samples:
                with self._samples.blaming(row.place):
                    entry = self._problems.entry_for(row.fields)
                    sample = sample_of(row.fields, self._workspace.languages)
                yield _Attempt(entry, sample, row.fields)
            return
        for entry in self._problems.entries.values():
            if entry.has_cases and entry.solution_count:
                for text in self._problems.task(entry).solutions:
                    fields = {"task_id": entry.id, "solution": text}
                    yield _Attempt(entry, Sample(text, is_whole=True), fields)

    def _work(self) -> Iterator[tuple[tuple[_Attempt, str], Work | None]]:
        for number, attempt in enumerate(self._attempts()):
            key, work = self._key(number, attempt), None
            if key not in self._recorded:
                task = self._problems.task(attempt.entry)
                text, language = program_for(attempt.sample, task, self._workspace.languages)
                program = program_of(text, language, "solution")
                problem = self._problems.problem(attempt.entry, text)
                work = Work(problem, Solution(program.path.name, program))
            yield (attempt, key), work

    def _key(self, number: int, attempt: _Attempt) -> str:
        """The encoding is frozen. Equal samples have a key each, as each is a draw of its own."""
        options, sample = self._options, attempt.sample
        parts = [
            *(number, attempt.entry.digest.hex(), sample.text, sample.is_whole),
            sample.language and sample.language.name,
            *(options.time_limit_s, options.memory_limit_bytes, options.time_factor),
            options.sandbox != "off",
        ]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]

    def _outcome(self, key: str, result: SolutionResult | None) -> tuple[Verdict, str]:
        """With no result, it is in the journal."""
        if result is None:
            assert self._journal is not None
            self._journal.seek(self._recorded[key])
            found = msgspec.json.decode(self._journal.readline(), type=_Recorded)
            return found.verdict, found.message
        failures = (case for case in result.cases if case.verdict is result.verdict)
        message = result.message
        if result.verdict is not Verdict.AC and (case := next(failures, None)):
            where = f"case {case.name}: " if case.name.isdigit() else ""
            message = "\n".join(filter(None, (message, where + case.message)))
        if self._journal and result.verdict is not Verdict.JE:
            self._journal.write(
                msgspec.json.encode(_Recorded(key, result.verdict, message)) + b"\n"
            )
            self._journal.flush()
        return result.verdict, message


@contextlib.contextmanager
def _writer_of(path: Path) -> Iterator[Callable[[dict[str, Any]], None]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    is_packed = path.suffix == ".gz"
    with writing_to(path), gzip.open(path, "wb") if is_packed else path.open("wb") as file:

        def write(fields: dict[str, Any]) -> None:
            file.write(json.dumps(fields).encode() + b"\n")
            if not is_packed:
                file.flush()

        yield write
