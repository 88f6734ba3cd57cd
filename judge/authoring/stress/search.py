"""Search for an input on which a solution fails, and shrink it."""

import contextlib
import io
import math
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from judge.authoring.stress.differential import (
    Counterexample,
    DifferentialTest,
    OracleTooSlowError,
    differential_test,
)
from judge.authoring.stress.inputs import BlockInputs, Recipe, program_recipes
from judge.display import counted
from judge.errors import JudgeError, UsageError
from judge.files.cache import NOTHING
from judge.files.text import shown
from judge.grading.case import BuiltSolution
from judge.inputs.errors import InvalidInputError
from judge.inputs.language.compiler import compile_block
from judge.inputs.shrink import Shrinker
from judge.inputs.validate import is_valid, validate_file
from judge.model.input_block import InputBlock
from judge.model.problem import Program, Solution
from judge.model.verdict import Verdict
from judge.prepare.problem import PreparedProblem
from judge.programs.runner import Slot
from judge.running.scheduler import build_solution

_SHRINK_S = 15
# A search in which more than this share of the inputs is invalid says little.
_MOSTLY = 0.8


class Search(NamedTuple):
    solution: Solution
    # None for an interactive problem, where the interactor decides alone.
    oracle: Solution | None
    seconds: float
    seed: int
    # In place of the input block and the problem's own generators.
    generator: Program | None = None
    # In place of the problem's own: the same, with tighter bounds.
    block: InputBlock | None = None


class SearchResult(NamedTuple):
    counterexample: Counterexample | None
    iterations: int
    # Of the search alone.
    seconds: float
    # Inputs that were made, but not tried. They are not among the iterations.
    invalid: int


class Stress:
    def __init__(self, prepared: PreparedProblem, search: Search) -> None:
        block = search.block or prepared.problem.input_block
        self._prepared = prepared
        self._runner = prepared.runner
        self._observer = prepared.runner.observer
        self._seconds = search.seconds
        self._grammar = compile_block(block) if block else None
        self._recipes = enumerate(self._recipe_source(search))
        self._solution = self._build(search.solution)
        self._oracle = self._build(search.oracle) if search.oracle else None
        self._lock = threading.Lock()
        self._found: dict[int, Counterexample] = {}
        self._iterations = 0
        # Of the first two different inputs that were tried.
        self._hashes: set[int] = set()
        self._checks_block = search.generator is not None
        # The numbers of the invalid inputs, and what was said of the first.
        self._invalid: list[int] = []
        self._refusal = ""
        self._settings = prepared.new_case("", NOTHING).settings
        self._deadline = 0.0
        self._size_ceiling = math.inf

    def run(self) -> SearchResult:
        started = time.monotonic()
        self._deadline = started + self._seconds
        self._runner.map(self._search, range(self._runner.jobs))
        seconds = time.monotonic() - started
        if not self._found:
            self._require_inputs()
            return SearchResult(None, self._iterations, seconds, len(self._invalid))
        # Inputs are taken in order, so the first failure is the same at any number of jobs.
        first = min(self._found)
        invalid = sum(number < first for number in self._invalid)
        return SearchResult(self._shrink(self._found[first]), first + 1 - invalid, seconds, invalid)

    def _require_inputs(self) -> None:
        invalid, made = len(self._invalid), len(self._invalid) + self._iterations
        if invalid and not self._iterations:
            raise UsageError(f"none of {counted(made, 'input')} was valid: {self._refusal}")
        if not self._iterations:
            raise UsageError("no input was tried: the trusted solution passes its limits on all")
        if invalid > _MOSTLY * made:
            cause = f"only {self._iterations:,} of {made:,} inputs were valid: {self._refusal}"
            self._observer.warning(cause)
        if self._iterations > 1 and len(self._hashes) == 1:
            self._observer.warning(
                f"all {self._iterations:,} inputs were the same, so only one was tried; "
                "a generator must take a seed and use it, as in --generator 'gen.py 10 {seed}'"
            )

    def _recipe_source(self, search: Search) -> Iterator[Recipe]:
        problem = self._prepared.problem
        if self._grammar and not search.generator:
            spec_name = shown(problem.folder / "problem.yaml")
            return BlockInputs(self._grammar, search.seed, spec_name).recipes()
        if generators := [search.generator] if search.generator else problem.generators:
            return program_recipes(self._prepared.maker, generators, search.seed)
        raise UsageError(
            f"{problem.id} has no source of inputs; add an 'input' block or a generator that takes "
            "{seed} to its spec, or give --generator"
        )

    def _build(self, solution: Solution) -> BuiltSolution:
        plain = Solution(solution.name, solution.program)
        job = self._prepared.job(plain, self._prepared.tools.trial_suite())
        with self._runner.slot() as slot:
            built = build_solution(self._runner, slot, job)
        if isinstance(built, BuiltSolution):
            return built
        if built.verdict is Verdict.CE:
            raise UsageError(f"{solution.name} does not compile:\n{built.message}")
        raise JudgeError(f"{solution.name}: {built.message}")

    def _search(self, slot: Slot, _: int) -> None:
        try:
            with differential_test(self._prepared, slot, self._solution, self._oracle) as test:
                while turn := self._next_turn():
                    self._play(slot, test, turn[0], turn[1](slot))
        finally:
            self._deadline = 0.0

    def _next_turn(self) -> tuple[int, Recipe] | None:
        with self._lock:
            is_over = self._found or time.monotonic() > self._deadline
            return None if is_over else next(self._recipes)

    def _complaint(self, slot: Slot, text: bytes) -> str:
        if self._grammar and self._checks_block:
            try:
                validate_file(self._grammar, io.BytesIO(text))
            except InvalidInputError as error:
                return str(error)
        return self._prepared.validator.programs.complaint_about(slot, text, self._settings)

    def _play(self, slot: Slot, test: DifferentialTest, number: int, text: bytes | None) -> None:
        if text is None or len(text) >= self._size_ceiling:
            return
        if complaint := self._complaint(slot, text):
            self._invalid.append(number)
            self._refusal = self._refusal or complaint
            return
        try:
            counterexample = test.fails_on(text)
        except OracleTooSlowError:
            self._size_ceiling = min(self._size_ceiling, len(text) / 2)
            return
        with self._lock:
            self._iterations += 1
            if len(self._hashes) < 2:
                self._hashes.add(hash(text))
            if counterexample:
                self._found[number] = counterexample
        self._observer.status(f"{self._iterations:,} inputs tried")

    def _shrink(self, found: Counterexample) -> Counterexample:
        if self._grammar is None or not is_valid(self._grammar, found.input):
            return found
        smallest, verdict = found, found.result.verdict
        solution = self._solution
        if verdict is Verdict.TLE:
            # What is left must be clearly too slow, not just at the limit.
            limits = solution.launch.limits
            solution = solution.launched(limits=replace(limits, time_s=limits.time_s * 1.3))
        deadline = time.monotonic() + _SHRINK_S
        with (
            self._runner.slot() as slot,
            differential_test(self._prepared, slot, solution, self._oracle) as test,
        ):

            def still_fails(text: bytes) -> bool:
                nonlocal smallest
                self._observer.status(f"{verdict} found; shrinking: {len(smallest.input):,} bytes")
                if self._complaint(slot, text):
                    return False
                with contextlib.suppress(OracleTooSlowError):
                    again = test.fails_on(text, quickly=verdict not in (Verdict.TLE, Verdict.MLE))
                    if again and again.result.verdict is verdict:
                        smallest = again
                        return True
                return False

            Shrinker(
                self._grammar, found.input, still_fails, lambda: time.monotonic() < deadline
            ).shrink()
        if verdict is Verdict.TLE:
            return smallest._replace(result=replace(smallest.result, message=found.result.message))
        return smallest
