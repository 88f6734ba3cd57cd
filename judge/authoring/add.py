"""Add a case to a problem."""

import itertools
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import UsageError
from judge.files.atomic import replacing
from judge.files.cache import write_partial
from judge.files.names import is_litter
from judge.files.text import shown
from judge.formats.pairing import pair_names
from judge.grading.output_checker import OutputChecker
from judge.model.job import Blob, ReadyCase
from judge.model.problem import CaseNaming, Problem
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Slot


class NewCase(NamedTuple):
    # Such as "cases/tie".
    name: str
    input: bytes
    answer: bytes | None
    # What to call the input in a message.
    origin: str


def tidy(text: bytes) -> bytes:
    """Without blanks at the ends of lines or empty lines at the end, and with a final newline."""
    lines = text.rstrip().split(b"\n")
    return b"\n".join(map(bytes.rstrip, lines)) + b"\n" if text.strip() else b""


def case_name(problem: Problem, folder: str, wanted: str | None, stem: str = "") -> str:
    """The name that was asked for, or else the first free one made of `stem` and a number."""
    taken = {case.name.lower() for case in problem.cases}
    naming = _naming(problem, folder)
    if wanted is None:
        names = (naming.case.replace("{}", label) for label in _labels(naming, taken, stem))
        return next(name for name in names if name.lower() not in taken)
    wanted = wanted.removesuffix(".in")
    if not _is_plain(wanted):
        raise UsageError(f"cannot name a case '{wanted}'; use letters, digits, - and _")
    if (name := naming.case.replace("{}", wanted)).lower() in taken:
        raise UsageError(f"{problem.id} already has a case {name}; choose another --name")
    return name


def _naming(problem: Problem, folder: str) -> CaseNaming:
    """A plain folder has its own, and no folder for samples."""
    name = folder + "/{}"
    return problem.naming or CaseNaming(name, f"{name}.in", f"{name}.out", digits=0)


def _labels(naming: CaseNaming, taken: set[str], stem: str) -> Iterator[str]:
    if naming.digits:
        start = re.escape(naming.case.partition("{}")[0].lower())
        numbers = (int(found[1]) for name in taken if (found := re.match(rf"{start}(\d+)", name)))
        following = itertools.count(max(numbers, default=0) + 1)
        return (str(number).zfill(naming.digits) for number in following)
    stem = stem if _is_plain(stem) else ""
    numbered = (f"{stem}-{number}".lstrip("-") for number in itertools.count(1))
    return filter(None, itertools.chain([stem], numbered))


def case_files(problem: Problem, name: str) -> tuple[Path, Path]:
    """Where the input and the answer of a new case go."""
    naming = _naming(problem, name.partition("/")[0])
    start, _, end = naming.case.partition("{}")
    label = name.removeprefix(start).removesuffix(end)
    given, wanted = (each.replace("{}", label) for each in (naming.input, naming.answer))
    if [match.inputs[0].name for match in pair_names([given, wanted]).matches] != [given]:
        raise UsageError(f"{given} would not pair with {wanted}; choose another --name")
    return problem.folder / given, problem.folder / wanted


def _is_plain(name: str) -> bool:
    return re.fullmatch(r"\w[\w .+-]{0,60}", name) is not None and not is_litter(name)


def add_case(prepared: PreparedProblem, new: NewCase) -> ReadyCase:
    """Nothing is written unless the input is valid and new, and its answer is right."""
    problem, runner = prepared.problem, prepared.runner
    if not problem.is_writable:
        raise UsageError(f"{problem.id} is a package, and the judge never writes into one")
    paths = case_files(problem, new.name)
    if duplicate := _duplicate_of(new, prepared):
        raise UsageError(f"{new.origin}: a duplicate: {duplicate} has the same input")
    with tempfile.TemporaryDirectory() as folder, runner.slot() as slot:
        given = write_partial(Path(folder), [new.input])
        if complaint := prepared.validator.complaint(slot, prepared.new_case(new.name, given)):
            raise UsageError(f"{new.origin}: {complaint}")
        answer = _answer(prepared, slot, new, given)
    for path in filter(os.path.lexists, paths):
        raise UsageError(f"{shown(path)}: it exists already; choose another --name")
    # The input lands first: alone it is still a case, while an answer alone is an error.
    with replacing(paths[1]) as answer_file, replacing(paths[0]) as input_file:
        answer_file.write(answer)
        answer_file.flush()
        input_file.write(new.input)
    return prepared.new_case(new.name, *map(runner.cache.text, paths))


def _duplicate_of(new: NewCase, prepared: PreparedProblem) -> str | None:
    # A sample is there to be shown, so it may well equal a generated case.
    text, is_sample = new.input, new.name.startswith("samples/")
    # Only inputs matter here, so none needs the reference to write its answer.
    cases = [
        replace(each, answer=each.answer or Path(os.devnull))
        for each in prepared.problem.cases
        if not (is_sample and each.is_generated)
    ]
    for case in prepared.cases(cases):
        is_close = len(text) - 1 <= os.stat(case.input.path).st_size <= 2 * len(text) + 100
        if is_close and tidy(Path(case.input.path).read_bytes()) == tidy(text):
            return case.name
    return None


def _answer(prepared: PreparedProblem, slot: Slot, new: NewCase, given: Blob) -> bytes:
    problem = prepared.problem
    if not prepared.kind.needs_answers(problem) or (
        problem.reference is None and new.answer is not None
    ):
        return new.answer or b""
    if problem.naming:
        raise UsageError("no answer: a plain folder has no reference, so give --answer FILE")
    if problem.reference is None:
        spec = shown(problem.folder / "problem.yaml")
        raise UsageError(f"no answer: give --answer FILE, or set 'reference' in {spec}")
    written = b"".join(prepared.maker.make_answer(slot, given, new.origin))
    if new.answer is None:
        return written
    folder = Path(given.path).parent
    case = prepared.new_case(new.name, given, write_partial(folder, [written]))
    checker = OutputChecker(prepared.runner, slot, prepared.tools.trial_suite(case))
    outcome = checker.check(slot, case, write_partial(folder, [new.answer]).path)
    if outcome.verdict is not Verdict.AC:
        raise UsageError(f"the given answer disagrees with the reference: {outcome.message}")
    return new.answer
