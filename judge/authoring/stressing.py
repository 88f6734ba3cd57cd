"""Hunt for an input on which a solution fails, and shrink it."""

import contextlib
import math
import threading
import time
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from judge.authoring.duel import Counterexample, Duel, OracleTooSlowError
from judge.authoring.stress_inputs import BlockInputs, Recipe, program_recipes
from judge.authoring.validity import Validity
from judge.errors import JudgeError, UsageError
from judge.files.text import shown
from judge.grammar.compiler import compile_block
from judge.grammar.shrinking import Shrinker
from judge.grammar.validation import is_valid
from judge.judging.engine import Engine, Slot
from judge.judging.entrant import Entrant
from judge.judging.makers import Makers
from judge.judging.observer import Observer
from judge.judging.options import Options
from judge.judging.planning import submission_of
from judge.judging.schedule import enter
from judge.judging.tools import ungrouped_suite
from judge.model.job import Job
from judge.model.problem import Problem, Program, Solution
from judge.model.verdict import Verdict

_SHRINK_S = 15


class Hunt(NamedTuple):
    solution: Solution
    # None for an interactive problem, where the interactor decides alone.
    oracle: Solution | None
    seconds: float
    seed: int
    # In place of the input block and the problem's own generators.
    generator: Program | None = None


class HuntResult(NamedTuple):
    counterexample: Counterexample | None
    iterations: int
    # Of the search alone.
    seconds: float


class Stress:
    def __init__(
        self, engine: Engine, problem: Problem, hunt: Hunt, options: Options, observer: Observer
    ) -> None:
        self._engine = engine
        self._problem = problem
        self._hunt = hunt
        self._options = options
        self._observer = observer
        self._grammar = compile_block(problem.input_block) if problem.input_block else None
        self._recipes = enumerate(self._recipe_source())
        self._validity = Validity(engine, problem)
        self._entrant = self._enter(hunt.solution)
        self._oracle = self._enter(hunt.oracle) if hunt.oracle else None
        self._lock = threading.Lock()
        self._found: dict[int, Counterexample] = {}
        self._iterations = 0
        self._deadline = 0.0
        self._size_ceiling = math.inf

    def run(self) -> HuntResult:
        started = time.monotonic()
        self._deadline = started + self._hunt.seconds
        self._engine.map(self._search, range(self._engine.jobs))
        seconds = time.monotonic() - started
        if not self._found:
            if not self._iterations:
                raise UsageError(
                    "no input was tried: the trusted solution passes its limits on all"
                )
            return HuntResult(None, self._iterations, seconds)
        # Inputs are taken in order, so the first failure is the same at any number of jobs.
        first = min(self._found)
        return HuntResult(self._shrink(self._found[first]), first + 1, seconds)

    def _recipe_source(self) -> Iterator[Recipe]:
        problem, hunt = self._problem, self._hunt
        if self._grammar and not hunt.generator:
            spec_name = shown(problem.folder / "problem.yaml")
            return BlockInputs(self._grammar, hunt.seed, spec_name).recipes()
        if generators := [hunt.generator] if hunt.generator else problem.generators:
            return program_recipes(Makers(self._engine, problem), generators, hunt.seed)
        raise UsageError(
            f"{problem.id} has no source of inputs; add an 'input' block or a generator that takes "
            "{seed} to its spec, or give --generator"
        )

    def _enter(self, solution: Solution) -> Entrant:
        engine, problem = self._engine, self._problem
        plain = Solution(solution.name, solution.program)
        submission = submission_of(plain, problem, self._options, engine.cache)
        with engine.slot() as slot:
            entrant = enter(
                engine, slot, Job(ungrouped_suite(engine.cache, problem, ()), submission)
            )
        if isinstance(entrant, Entrant):
            return entrant
        if entrant.verdict is Verdict.CE:
            raise UsageError(f"{solution.name} does not compile:\n{entrant.message}")
        raise JudgeError(f"{solution.name}: {entrant.message}")

    def _duel(self, slot: Slot, entrant: Entrant) -> contextlib.closing[Duel]:
        return contextlib.closing(Duel(self._engine, slot, entrant, self._oracle, self._validity))

    def _search(self, slot: Slot, _: int) -> None:
        try:
            with self._duel(slot, self._entrant) as duel:
                while turn := self._next_turn():
                    self._play(duel, turn[0], turn[1](slot))
        finally:
            self._deadline = 0.0

    def _next_turn(self) -> tuple[int, Recipe] | None:
        with self._lock:
            is_over = self._found or time.monotonic() > self._deadline
            return None if is_over else next(self._recipes)

    def _play(self, duel: Duel, number: int, text: bytes | None) -> None:
        if text is None or len(text) >= self._size_ceiling:
            return
        try:
            counterexample = duel.fails_on(text)
        except OracleTooSlowError:
            self._size_ceiling = min(self._size_ceiling, len(text) / 2)
            return
        with self._lock:
            self._iterations += 1
            if counterexample:
                self._found[number] = counterexample
        self._observer.status(f"{self._iterations:,} inputs tried")

    def _shrink(self, found: Counterexample) -> Counterexample:
        if self._grammar is None or not is_valid(self._grammar, found.input):
            return found
        smallest, verdict = found, found.result.verdict
        entrant = self._entrant
        if verdict is Verdict.TLE:
            # What is left must be clearly too slow, not just at the limit.
            limits = replace(entrant.launch.limits, time_s=entrant.launch.limits.time_s * 1.3)
            entrant = entrant._replace(launch=replace(entrant.launch, limits=limits))
        deadline = time.monotonic() + _SHRINK_S
        with self._engine.slot() as slot, self._duel(slot, entrant) as duel:

            def still_fails(text: bytes) -> bool:
                nonlocal smallest
                self._observer.status(f"{verdict} found; shrinking: {len(smallest.input):,} bytes")
                with contextlib.suppress(OracleTooSlowError):
                    again = duel.fails_on(text, quickly=verdict not in (Verdict.TLE, Verdict.MLE))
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
