"""Generate valid inputs."""

from msgspec.structs import replace

from judge.inputs.errors import ExpressionError, GenerationError, InvalidInputError, TooLargeError
from judge.inputs.generate.analysis import Analysis
from judge.inputs.generate.choosing import StuckError
from judge.inputs.generate.drafting import Draft
from judge.inputs.generate.plan import Plan
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.structure import Grammar
from judge.inputs.text import render
from judge.inputs.validate import validate

MAX_VALUES = 20_000_000

_ATTEMPTS = 60
_FAITHFUL_ATTEMPTS = 8
_WASTED_VALUES = 1_000_000


class Generator:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._analysis = Analysis(grammar)

    def can_follow(self, plan: Plan) -> bool:
        """Whether the block has the parts that the plan speaks of."""
        if plan.favoured_size is not None:
            return plan.favoured_size < len(self._analysis.crowded_sizes)
        return not plan.large_finale or bool(self._analysis.test_axes)

    def generate(self, plan: Plan, seed: int, most_values: int = MAX_VALUES) -> bytes:
        """Raises GenerationError after a bounded amount of work."""
        random, wasted = StableRandom(seed), 0
        for attempt in range(_ATTEMPTS):
            draft = Draft(self._analysis, _relaxed(plan, attempt), random, most_values)
            try:
                text = render(self.grammar, draft.write())
                validate(self.grammar, text)
            except StuckError as error:
                obstacle = f"cannot satisfy {error}"
            except (InvalidInputError, ExpressionError) as error:
                obstacle = f"the last try failed at {error}"
            else:
                return text
            wasted += draft.value_count
            if wasted > _WASTED_VALUES and attempt >= _FAITHFUL_ATTEMPTS:
                break
        raise GenerationError(f"found no valid input: {obstacle}")

    def generate_within_limit(self, plan: Plan, seed: int) -> bytes:
        """Where the bounds allow more than can be generated, smaller sizes stand in."""
        for cap in (1_000_000, 3000, 200, 20):
            try:
                return self.generate(plan, seed)
            except TooLargeError:
                plan = replace(plan, size_cap=cap, test_cap=cap, large_finale=False)
        return self.generate(plan, seed)


def _relaxed(plan: Plan, attempt: int) -> Plan:
    """The rules may forbid what the plan wishes for, so later attempts wish for less."""
    if attempt >= _FAITHFUL_ATTEMPTS // 2:
        plan = replace(plan, pattern="random", window=None)
    if attempt >= _FAITHFUL_ATTEMPTS:
        cap = plan.size_cap and plan.size_cap + attempt
        sizes = "random" if plan.sizes == "most" or cap else "least" if attempt % 2 else "random"
        plan = replace(plan, sizes=sizes, size_cap=cap, graph="random", favoured_size=None)
    return plan
