"""Set a solution against a trusted one, on one input at a time."""

import io
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from judge.authoring.validity import Validity
from judge.authoring.warm import MAX_INPUT_BYTES, WarmProgram, can_run_warm
from judge.checkers.builtin import compare
from judge.display import KIB, head
from judge.errors import JudgeError
from judge.judging.case import judge_case
from judge.judging.engine import Engine, Slot
from judge.judging.entrant import Entrant
from judge.judging.execution import Execution, execute, with_input
from judge.model.job import Blob, ReadyCase
from judge.model.report import CaseResult
from judge.model.verdict import Verdict


class Counterexample(NamedTuple):
    input: bytes
    answer: bytes
    # The start of what the solution printed.
    output: bytes
    result: CaseResult


class OracleTooSlowError(Exception):
    """The trusted solution passed a limit, as a brute force will on a large input."""


class Duel:
    """It belongs to one thread. An interactive problem has no `oracle`."""

    def __init__(
        self,
        engine: Engine,
        slot: Slot,
        entrant: Entrant,
        oracle: Entrant | None,
        validity: Validity,
    ) -> None:
        self._engine = engine
        self._slot = slot
        self._entrant = entrant
        self._oracle = oracle
        self._validity = validity
        self._folder = tempfile.TemporaryDirectory()
        files = entrant.suite.files
        self._warm = {
            id(each): WarmProgram(
                engine.sandbox.new_box(), each.executable, each.launch.limits, files
            )
            for each in ((entrant, oracle) if oracle else ())
            if can_run_warm(each.executable)
        }

    def close(self) -> None:
        for program in self._warm.values():
            program.close()
        self._folder.cleanup()

    def fails_on(self, text: bytes, *, quickly: bool = True) -> Counterexample | None:
        """Whatever is returned comes from ordinary runs on a valid input."""
        if quickly and self._warm and len(text) <= MAX_INPUT_BYTES and self._seems_right(text):
            return None
        given = self._file("input", text)
        answer = b""
        if self._oracle:
            execution = self._execute(self._oracle, given)
            if failure := execution.failure():
                error = execution.error("the trusted solution", failure.message)
                if self._validity.complaint(self._slot, ReadyCase("stress", given, given)):
                    return None
                if failure.verdict in (Verdict.TLE, Verdict.MLE):
                    raise OracleTooSlowError
                raise JudgeError(f"{error}\non this input:\n{head(text[: 4 * KIB])}")
            answer = self._output_of(execution)
        case = ReadyCase("stress", given, self._file("answer", answer))
        result = judge_case(self._engine, self._slot, self._entrant, case)
        if result.verdict is Verdict.AC and (result.share is None or result.share >= 1):
            return None
        output = b"" if result.verdict is Verdict.JE else self._latest_output()
        if self._validity.complaint(self._slot, case):
            return None
        if result.verdict is Verdict.JE:
            raise JudgeError(f"{result.message}\non this input:\n{head(text[: 4 * KIB])}")
        return Counterexample(text, answer, output, result)

    def _seems_right(self, text: bytes) -> bool:
        answer = self._quick_output(self._oracle, text) if self._oracle else None
        output = None if answer is None else self._quick_output(self._entrant, text)
        if answer is None or output is None or output == answer:
            return output is not None
        jury = self._entrant.jury
        if not jury.checkers:
            return compare(jury.suite.comparison, io.BytesIO(answer), io.BytesIO(output)) is None
        case = ReadyCase("stress", self._file("input", text), self._file("answer", answer))
        try:
            outcome = jury.check(self._slot, case, self._file("output", output).path)
        except JudgeError:
            return False
        return outcome.verdict is Verdict.AC and outcome.share is None

    def _quick_output(self, entrant: Entrant, text: bytes) -> bytes | None:
        if warm := self._warm.get(id(entrant)):
            return warm.output(text)
        execution = self._execute(entrant, self._file("input", text))
        return None if execution.failure() else self._output_of(execution)

    def _execute(self, entrant: Entrant, given: Blob) -> Execution:
        launch = with_input(entrant.launch, given.path, entrant.suite.files)
        with self._engine.turns.shared():
            return execute(self._slot.box, entrant.executable, launch)

    def _output_of(self, execution: Execution) -> bytes:
        with execution.output(self._entrant.suite.files.output) as output:
            return output.read()

    def _latest_output(self) -> bytes:
        with open(
            self._slot.box.scratch.output_path(self._entrant.suite.files.output), "rb"
        ) as file:
            return file.read(4 * KIB)

    def _file(self, name: str, content: bytes) -> Blob:
        path = Path(self._folder.name, name)
        # Writing over a file makes ext4 flush it to disk.
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        return Blob("", os.fspath(path))
