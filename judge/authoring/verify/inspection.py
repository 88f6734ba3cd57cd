"""The checks of `verify` that look at a problem's own files and programs."""

import hashlib
import os
from collections.abc import Iterator
from functools import partial
from typing import Literal

from judge.display import counted, listed
from judge.errors import JudgeError
from judge.grading.output_checker import OutputChecker
from judge.model.input_block import BlockOutput
from judge.model.job import ReadyCase
from judge.model.problem import ProgramOutput
from judge.model.report import Finding
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Slot

_MOST_LISTED = 10


def inspect_problem(prepared: PreparedProblem) -> Iterator[Finding]:
    yield from _Inspection(prepared).findings()
    if not prepared.problem.solutions:
        yield Finding(prepared.problem.id, "warning", "there are no solutions")


class _Inspection:
    def __init__(self, prepared: PreparedProblem) -> None:
        self._prepared = prepared
        self._runner = prepared.runner
        self._problem = prepared.problem
        self._suite = prepared.suite
        self._origins = {case.name: case.input for case in self._problem.cases}

    def findings(self) -> Iterator[Finding]:
        for activity, check in (
            ("validating inputs", self._inputs),
            ("generating again", self._generators),
            ("looking for duplicates", self._duplicates),
            ("trying the checker", self._checker),
        ):
            self._runner.observer.status(f"{self._problem.id}: {activity}")
            yield from check()

    def _finding(self, level: Literal["fault", "warning", "advice", "note"], text: str) -> Finding:
        return Finding(self._problem.id, level, text)

    def _inputs(self) -> Iterator[Finding]:
        problem, cases = self._problem, self._suite.cases
        if not problem.input_block and not problem.validators:
            yield self._finding(
                "advice", "inputs are not validated: there is no input block or validator"
            )
            return
        validator = self._prepared.validator
        complaints = self._runner.map(validator.complaint, cases)
        invalid = [(case.name, why) for case, why in zip(cases, complaints, strict=True) if why]
        for name, why in invalid[:_MOST_LISTED]:
            yield self._finding("fault", f"{name} is invalid: {why}")
        if more := [name for name, _ in invalid[_MOST_LISTED:]]:
            yield self._finding("fault", f"also invalid: {listed(more)}")
        if not self._suite.partial and (unreached := validator.unreached_bounds()):
            yield self._finding("advice", f"no case reaches {listed(unreached, 20)}")

    def _generators(self) -> Iterator[Finding]:

        def varies(slot: Slot, case: ReadyCase) -> bool:
            origin = self._origins[case.name]
            if not isinstance(origin, ProgramOutput):
                return False
            digest = hashlib.sha256()
            for chunk in self._prepared.maker.make_input(slot, origin, case.name):
                digest.update(chunk)
            return digest.hexdigest() != case.input.digest

        cases = self._suite.cases
        flags = self._runner.map(varies, cases)
        if varying := [case.name for case, flag in zip(cases, flags, strict=True) if flag]:
            cause = "the generator is not deterministic; take all randomness from {seed}"
            yield self._finding("fault", f"the output varies for {listed(varying)}: {cause}")
        if mismatch := self._prepared.lock_mismatch():
            is_locked = self._problem.lock_file and self._problem.lock_file.exists()
            yield self._finding("fault" if is_locked else "warning", mismatch)

    def _duplicates(self) -> Iterator[Finding]:
        by_digest: dict[str, dict[str, str]] = {}
        for case in self._suite.cases:
            origin = self._origins[case.name]
            if isinstance(origin, BlockOutput) and origin.edge is not None:
                continue  # The author cannot choose these, and they are often among the samples.
            # Links to one file are how packages share a case between groups.
            twins = by_digest.setdefault(case.input.digest, {})
            twins.setdefault(os.path.realpath(case.input.path), case.name)
        sets = [list(twins.values()) for twins in by_digest.values() if len(twins) > 1]
        harmless = []
        for names in sets:
            if entry := self._entry_that_ignores_its_seed(names):
                cause = f"every case of {entry} is the same; its generator ignores its seed"
                yield self._finding("fault", f"duplicate cases: {listed(names)}: {cause}")
            else:
                harmless.append(" = ".join(names[:4]))
        if harmless:
            yield self._finding("warning", f"duplicate cases: {listed(harmless)}")

    def _entry_that_ignores_its_seed(self, twins: list[str]) -> str | None:
        entries: dict[str, set[str]] = {}
        for name, origin in self._origins.items():
            if isinstance(origin, ProgramOutput) and name.startswith("generated/"):
                entries.setdefault(name.rpartition("-")[0], set()).add(name)
        return next(
            (e for e, names in entries.items() if len(names) > 1 and names <= set(twins)), None
        )

    def _checker(self) -> Iterator[Finding]:
        if not self._prepared.kind.COMPARES_OUTPUTS:
            cause = f"the problem is {self._problem.kind}, so it has no answers to check"
            yield self._finding("note", cause)
            return
        if not self._suite.checkers:
            return
        with self._runner.slot() as slot:
            checker = OutputChecker(self._runner, slot, self._suite)
        level: Literal["fault", "warning"] = (
            "warning" if self._problem.answers_may_be_hints else "fault"
        )
        cases = self._suite.cases
        doubts = list(zip(cases, self._runner.map(partial(_doubts, checker), cases), strict=True))
        if rejected := [(case.name, why) for case, (why, _) in doubts if why]:
            names = listed(name for name, _ in rejected)
            yield self._finding(
                level, f"the checker rejects the stored answer of {names}: {rejected[0][1]}"
            )
        if lenient := [case.name for case, (_, takes_nothing) in doubts if takes_nothing]:
            where = f"{counted(len(lenient), 'case')}: {listed(lenient)}"
            yield self._finding(level, f"the checker accepts an empty output on {where}")


def _doubts(checker: OutputChecker, slot: Slot, case: ReadyCase) -> tuple[str, bool]:
    """Why the checker rejects the answer itself, and whether it takes nothing for an answer."""
    own = checker.check(slot, case, case.answer.path)
    with open(case.answer.path, "rb") as answer:
        has_answer = bool(answer.read(4096).strip())
    try:
        takes_nothing = has_answer and checker.check(slot, case, os.devnull).verdict is Verdict.AC
    except JudgeError:
        # A solution that prints nothing will show this as JE; here only leniency matters.
        takes_nothing = False
    return "" if own.verdict is Verdict.AC else own.message, takes_nothing
