"""Where `stress` gets its inputs. Input n depends only on the seed and on n."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle

from judge.errors import UsageError
from judge.grammar.dice import StableRandom
from judge.grammar.errors import GenerationError, TooLargeError
from judge.grammar.generation import Generator
from judge.grammar.plan import Plan
from judge.grammar.sampling import growing_plans
from judge.grammar.structure import Grammar
from judge.judging.maker import CaseMaker
from judge.judging.runner import Slot
from judge.model.problem import Program, ProgramOutput

# Makes an input, or None to pass its turn. Making is left to the slot that takes it.
Recipe = Callable[[Slot], bytes | None]

_MAX_SEED = 2**31 - 1
_MAX_VALUES = 5_000_000


class BlockInputs:
    def __init__(self, grammar: Grammar, seed: int, spec_name: str) -> None:
        self._generator = Generator(grammar)
        self._dice = StableRandom(seed)
        self._spec_name = spec_name
        self._has_succeeded = False

    def recipes(self) -> Iterator[Recipe]:
        for plan in growing_plans(self._dice):
            yield partial(self._make, plan, self._dice.between(0, _MAX_SEED))

    def _make(self, plan: Plan, seed: int, _: Slot) -> bytes | None:
        try:
            text = self._generator.generate(plan, seed, _MAX_VALUES)
        except GenerationError as error:
            if self._has_succeeded or (isinstance(error, TooLargeError) and plan.sizes == "most"):
                return None
            raise UsageError(f"{self._spec_name}: input: {error}") from None
        self._has_succeeded = True
        return text


def program_recipes(maker: CaseMaker, generators: Sequence[Program], seed: int) -> Iterator[Recipe]:
    def make(program: Program, slot: Slot) -> bytes:
        return b"".join(maker.make_input(slot, ProgramOutput(program), "stress"))

    dice = StableRandom(seed)
    for generator in cycle(generators):
        yield partial(make, generator.with_seed(dice.between(0, _MAX_SEED)))
