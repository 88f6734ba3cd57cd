"""Give `PlainDraft` the first turn at a plan, and keep what it makes unless that has collapsed."""

from collections.abc import Callable
from functools import cached_property, partial

from msgspec.structs import replace

from judge.inputs.errors import GenerationError, TooLargeError
from judge.inputs.generate.analysis import Analysis
from judge.inputs.generate.attempts import (
    CHEAP_VALUES,
    COLLAPSE,
    MOST_DRAFTS,
    MOST_WASTED_VALUES,
    Generated,
    written,
)
from judge.inputs.generate.drafting import Draft
from judge.inputs.generate.plain.drafting import PlainDraft
from judge.inputs.generate.plan import Plan
from judge.inputs.language.domains import Matches
from judge.inputs.language.expressions import is_arithmetic
from judge.inputs.language.structure import Grammar
from judge.inputs.stable_random import StableRandom

_FAITHFUL_DRAFTS = 8
_PLAIN_PROPERTIES = ("distinct", "sorted", "permutation", "tree", "simple_graph", "connected")


def is_plain(grammar: Grammar) -> bool:
    """Whether `PlainDraft` knows every form that the block uses."""
    domains = [variable.domain for variable in grammar.variables.values()]
    numbers = [end for domain in domains for end in (domain.low, domain.high)]
    numbers += (axis.count for axis in grammar.axes.values())
    return (
        not grammar.conditions
        and len(grammar.stated) == len(grammar.variables)
        and all(rule.kind in _PLAIN_PROPERTIES for rule in grammar.properties)
        and not any(isinstance(domain, Matches) or domain.takes_rest for domain in domains)
        and all(map(is_arithmetic, numbers))
    )


class PlainAttempts:
    """`other_draft` makes a draft of the drafter that stands in."""

    def __init__(
        self, analysis: Analysis, other_draft: Callable[[Plan, StableRandom, int], Draft]
    ) -> None:
        self._analysis = analysis
        self._grammar = analysis.grammar
        self._other_draft = other_draft

    def or_else(
        self, other: Callable[[], Generated], plan: Plan, seed: int, most_values: int
    ) -> Generated:
        limit = min(most_values, CHEAP_VALUES) if self.is_hopeless else most_values
        try:
            plain = self.attempt(plan, seed, limit)
        except GenerationError as error:
            if isinstance(error, TooLargeError) and limit == most_values:
                raise
            return other()
        if not plain.obstacle:
            return plain
        try:
            shaped = other()
        except GenerationError as error:
            if isinstance(error, TooLargeError) and self.is_hopeless:
                raise
            return plain
        has_collapsed = len(shaped.text) > COLLAPSE * len(plain.text)
        return shaped if has_collapsed else shaped._replace(text=plain.text)

    def attempt(self, plan: Plan, seed: int, most_values: int) -> Generated:
        """By `PlainDraft` alone. It has an obstacle if the sizes had to give way at all."""
        random, wasted, obstacle = StableRandom(seed), 0, ""
        for number in range(MOST_DRAFTS):
            draft = PlainDraft(self._analysis, _relaxed(plan, number), random, most_values)
            if isinstance(outcome := written(draft, self._grammar), bytes):
                return Generated(outcome, obstacle if number >= _FAITHFUL_DRAFTS else "")
            obstacle = outcome
            wasted += draft.value_count
            if wasted > MOST_WASTED_VALUES and number >= _FAITHFUL_DRAFTS:
                break
        raise GenerationError(f"found no valid input: {obstacle}")

    @cached_property
    def is_hopeless(self) -> bool:
        """Whether `PlainDraft` never meets the rules at a modest size, and the other does at once.

        Then there is no use in watching it fail at full size.
        """

        def succeeds(make: Callable[[Plan, StableRandom, int], Draft], seed: int) -> bool:
            draft = make(Plan("most", 100, "least"), StableRandom(seed), 50 * CHEAP_VALUES)
            try:
                return isinstance(written(draft, self._grammar), bytes)
            except TooLargeError:
                return True

        plain = partial(PlainDraft, self._analysis)
        if not self._grammar.properties or any(succeeds(plain, seed) for seed in range(24)):
            return False
        return all(succeeds(self._other_draft, seed) for seed in range(3))


def _relaxed(plan: Plan, attempt: int) -> Plan:
    """The rules may forbid what the plan wishes for, so later attempts wish for less."""
    if attempt >= _FAITHFUL_DRAFTS // 2:
        plan = replace(plan, pattern="random", window=None)
    if attempt >= _FAITHFUL_DRAFTS:
        cap = plan.size_cap and plan.size_cap + attempt
        # With no size to aim for, every other attempt tries the smallest.
        is_aimless = plan.sizes != "most" and not cap
        sizes = "least" if is_aimless and attempt % 2 else "random"
        plan = replace(plan, sizes=sizes, size_cap=cap, graph="random", favoured_size=None)
    return plan
