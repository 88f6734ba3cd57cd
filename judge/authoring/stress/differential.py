"""Set a solution against a trusted one, on one input at a time."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.display import KIB, head
from judge.errors import JudgeError
from judge.files.text import clean_chunks
from judge.grading.case import BuiltSolution, is_beyond_doubt, run_case
from judge.grading.execution import Execution
from judge.grading.kinds.batch import checked, execute_on, launch_on
from judge.model.job import Blob, ReadyCase
from judge.model.report import CaseResult
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Slot
from judge.sandbox.box import run_together


class Counterexample(NamedTuple):
    input: bytes
    answer: bytes
    # The start of what the solution printed.
    output: bytes
    result: CaseResult


class OracleTooSlowError(Exception):
    """The trusted solution passed a limit, as a brute force will on a large input."""


@contextlib.contextmanager
def differential_test(
    prepared: PreparedProblem, slot: Slot, solution: BuiltSolution, oracle: BuiltSolution | None
) -> Iterator["DifferentialTest"]:
    # A box is quickest when it runs the same program again, so the oracle has its own.
    with tempfile.TemporaryDirectory() as folder, prepared.runner.slot() as oracle_slot:
        yield DifferentialTest(prepared, (slot, oracle_slot), solution, oracle, Path(folder))


class DifferentialTest:
    """It belongs to one thread. An interactive problem has no `oracle`."""

    def __init__(
        self,
        prepared: PreparedProblem,
        slots: tuple[Slot, Slot],
        solution: BuiltSolution,
        oracle: BuiltSolution | None,
        folder: Path,
    ) -> None:
        self._prepared = prepared
        self._slot, self._oracle_slot = slots
        self._solution = solution
        self._oracle = oracle
        self._folder = folder

    def fails_on(self, text: bytes, *, quickly: bool = True) -> Counterexample | None:
        """Whatever is returned comes from ordinary runs on a valid input."""
        case = self._prepared.new_case("stress", self._kept("input", [text]))
        if quickly and self._passes_warm(case):
            return None
        try:
            found = self._failure(text, case)
        except (JudgeError, OracleTooSlowError) as error:
            if self._prepared.validator.complaint(self._slot, case):
                return None
            if isinstance(error, OracleTooSlowError):
                raise
            raise JudgeError(f"{error}\non this input:\n{head(text[: 4 * KIB])}") from None
        return None if found and self._prepared.validator.complaint(self._slot, case) else found

    def _failure(self, text: bytes, case: ReadyCase) -> Counterexample | None:
        if self._oracle:
            with self._prepared.runner.machine.shared():
                trusted = execute_on(self._oracle_slot, self._oracle, case)
            if failure := trusted.failure():
                if failure.verdict in (Verdict.TLE, Verdict.MLE):
                    raise OracleTooSlowError
                raise trusted.error("the trusted solution", failure.message)
            case = self._with_answer(case, trusted)
        execution, result = run_case(self._prepared.runner, self._slot, self._solution, case)
        if result.verdict is Verdict.AC and (result.share is None or result.share >= 1):
            return None
        with execution.output(self._solution.suite.files.output) as output:
            return Counterexample(
                text, Path(case.answer.path).read_bytes(), output.read(4 * KIB), result
            )

    def _passes_warm(self, case: ReadyCase) -> bool:
        if not self._oracle:
            return False
        solution, oracle = (each.warmed() or each for each in (self._solution, self._oracle))
        if solution is self._solution and oracle is self._oracle:
            return False
        with contextlib.suppress(JudgeError), self._prepared.runner.machine.shared():
            # Neither run can find anything, so they may disturb each other.
            launches = (launch_on(oracle, case), launch_on(solution, case))
            runs = run_together((self._oracle_slot.box, self._slot.box), launches)
            trusted, tried = map(
                Execution, (oracle.executable, solution.executable), launches, runs
            )
            if not trusted.failure():
                case = self._with_answer(case, trusted)
                return is_beyond_doubt(*checked(self._slot, solution, case, tried))
        return False

    def _with_answer(self, case: ReadyCase, trusted: Execution) -> ReadyCase:
        with trusted.output(self._solution.suite.files.output) as output:
            return replace(case, answer=self._kept("answer", clean_chunks(output)))

    def _kept(self, name: str, content: Iterable[bytes]) -> Blob:
        path = self._folder / name
        # Writing over a file makes ext4 flush it to disk.
        path.unlink(missing_ok=True)
        with path.open("wb") as file:
            file.writelines(content)
        return Blob("", str(path))
