"""Generate valid inputs."""

import contextlib
import io
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import count, islice, product
from typing import NamedTuple, get_args

from msgspec.structs import replace

from judge.inputs.errors import ExpressionError, GenerationError, InvalidInputError, TooLargeError
from judge.inputs.generate.analysis import Analysis
from judge.inputs.generate.choosing import StuckError
from judge.inputs.generate.plain.drafting import Draft
from judge.inputs.generate.plan import Labels, Plan
from judge.inputs.generate.shaped.drafting import ShapedDraft
from judge.inputs.generate.shaped.roles import Roles
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.language.domains import Matches
from judge.inputs.language.expressions import is_arithmetic
from judge.inputs.language.structure import Grammar
from judge.inputs.rendering import render
from judge.inputs.shapes.graphs import TREES
from judge.inputs.validate import validate_file

MAX_VALUES = 20_000_000
# There are dozens of shaped cases, so each is kept smaller.
MAX_SHAPED_VALUES = 5_000_000
# Inputs up to this size cost next to nothing.
CHEAP_VALUES = 2000
# An input has collapsed if it is this many times smaller than was asked for.
COLLAPSE = 8

_ATTEMPTS = 60
_FAITHFUL_ATTEMPTS = 8
_WASTED_VALUES = 1_000_000
_TRIAL_TREE_SIZE = 20
_PLAIN_PROPERTIES = ("distinct", "sorted", "permutation", "tree", "simple_graph", "connected")


class Generated(NamedTuple):
    text: bytes
    # If it is far smaller than the plan asked for: what stood in the way.
    obstacle: str = ""
    # Whether its sizes had to be divided by COLLAPSE or more, however small they were.
    is_shrunk: bool = False


class Generator:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._analysis = Analysis(grammar)

    @cached_property
    def roles(self) -> Roles:
        return Roles(self._analysis)

    def can_follow(self, plan: Plan) -> bool:
        """Whether the block has the parts that the plan speaks of."""
        if plan.favoured_size is not None:
            return plan.favoured_size < len(self._analysis.crowded_sizes)
        return not plan.large_finale or bool(self._analysis.test_axes)

    def generate(self, plan: Plan, seed: int, most_values: int = MAX_VALUES) -> bytes:
        """Raises GenerationError after a bounded amount of work."""
        return self.attempt(plan, seed, most_values).text

    def attempt(self, plan: Plan, seed: int, most_values: int = MAX_VALUES) -> Generated:
        """Where the plan fails or collapses, another shape of tree may stand in."""
        try:
            made = self.as_planned(plan, seed, most_values)
        except TooLargeError:
            raise
        except GenerationError:
            if text := self._with_any_tree(plan, seed, most_values):
                return Generated(text)
            raise
        text = (
            self._with_any_tree(plan, seed, most_values) if made.obstacle or made.is_shrunk else b""
        )
        return Generated(text) if len(text) > COLLAPSE * len(made.text) else made

    def _with_any_tree(self, plan: Plan, seed: int, most_values: int) -> bytes:
        """Bounds such as `u: 1` allow one shape, which chance never finds. Empty if none fits."""
        random = StableRandom(seed)
        for tree, labels in self._allowed_trees:
            forced = replace(plan, is_shaped=True, forced_tree=tree, forced_labels=labels)
            for attempt in islice(loosened(forced, 2), 4):
                with contextlib.suppress(TooLargeError):
                    draft = ShapedDraft(self.roles, attempt, random, most_values)
                    if isinstance(outcome := self._written(draft), bytes):
                        return outcome
        return b""

    @cached_property
    def _allowed_trees(self) -> list[tuple[str, Labels]]:
        """Found at a small size, where a failure is cheap."""

        def fits(tree: str, labels: Labels, seed: int) -> bool:
            plan = Plan("most", _TRIAL_TREE_SIZE, "least", is_shaped=True, slack=seed)
            plan = replace(plan, forced_tree=tree, forced_labels=labels)
            draft = ShapedDraft(self.roles, plan, StableRandom(seed), MAX_SHAPED_VALUES)
            with contextlib.suppress(TooLargeError):
                return isinstance(self._written(draft), bytes)
            return False

        if not any(rule.kind == "tree" for rule in self.grammar.properties):
            return []
        # The random shapes come first, as they give each seed a case of its own.
        every = product(reversed(list(TREES)), get_args(Labels))
        return [(tree, x) for tree, x in every if any(fits(tree, x, seed) for seed in range(3))]

    def as_planned(self, plan: Plan, seed: int, most_values: int) -> Generated:
        """Locks pin what `Draft` makes, so that is kept unless it fails or collapses."""
        if plan.is_shaped or not self.is_plain:
            return self._shaped(plan, seed, most_values)
        limit = min(most_values, CHEAP_VALUES) if self.needs_construction else most_values
        try:
            plain = self.plain(plan, seed, limit)
        except GenerationError as error:
            if isinstance(error, TooLargeError) and limit == most_values:
                raise
            return self._shaped(plan, seed, most_values)
        if not plain.obstacle:
            return plain
        try:
            shaped = self._shaped(plan, seed, most_values)
        except GenerationError as error:
            if isinstance(error, TooLargeError) and self.needs_construction:
                raise
            return plain
        has_collapsed = len(shaped.text) > COLLAPSE * len(plain.text)
        return shaped if has_collapsed else shaped._replace(text=plain.text)

    def within_limit(self, plan: Plan, seed: int) -> Generated:
        """Where the bounds allow more than can be generated, smaller sizes stand in."""
        for smaller in _smaller(plan) if plan.is_shaped else ():
            with contextlib.suppress(TooLargeError):
                return self.attempt(smaller, seed, MAX_SHAPED_VALUES)
        for cap in (1_000_000, 3000, 200, 20):
            try:
                return self.attempt(plan, seed)
            except TooLargeError:
                plan = replace(plan, size_cap=cap, test_cap=cap, large_finale=False)
        return self.attempt(plan, seed)

    @cached_property
    def is_plain(self) -> bool:
        """Whether `Draft` knows every form that the block uses."""
        grammar = self.grammar
        domains = [each.domain for each in grammar.variables.values()]
        numbers = [end for domain in domains for end in (domain.low, domain.high)]
        return (
            not grammar.conditions
            and len(grammar.stated) == len(grammar.variables)
            and all(rule.kind in _PLAIN_PROPERTIES for rule in grammar.properties)
            and not any(isinstance(domain, Matches) or domain.takes_rest for domain in domains)
            and all(map(is_arithmetic, [*numbers, *(x.count for x in grammar.axes.values())]))
        )

    @cached_property
    def needs_construction(self) -> bool:
        """Whether `Draft` never meets the rules at a modest size, and `ShapedDraft` does at once.

        Then there is no use in watching `Draft` fail at full size.
        """
        plan, limit = Plan("most", 100, "least"), 50 * CHEAP_VALUES

        def succeeds(make: Callable[[StableRandom, int], Draft], seed: int) -> bool:
            try:
                return isinstance(self._written(make(StableRandom(seed), limit)), bytes)
            except TooLargeError:
                return True

        plain = partial(Draft, self._analysis, plan)
        if not self.grammar.properties or any(succeeds(plain, seed) for seed in range(24)):
            return False
        return all(succeeds(partial(ShapedDraft, self.roles, plan), seed) for seed in range(3))

    def plain(self, plan: Plan, seed: int, most_values: int = MAX_VALUES) -> Generated:
        """By `Draft` alone. It has an obstacle if the sizes had to give way at all."""
        random, wasted, obstacle = StableRandom(seed), 0, ""
        for attempt in range(_ATTEMPTS):
            draft = Draft(self._analysis, _relaxed(plan, attempt), random, most_values)
            if isinstance(outcome := self._written(draft), bytes):
                return Generated(outcome, obstacle if attempt >= _FAITHFUL_ATTEMPTS else "")
            obstacle = outcome
            wasted += draft.value_count
            if wasted > _WASTED_VALUES and attempt >= _FAITHFUL_ATTEMPTS:
                break
        raise GenerationError(f"found no valid input: {obstacle}")

    def _shaped(self, plan: Plan, seed: int, most_values: int) -> Generated:
        random, wasted, obstacle, largest = StableRandom(seed), 0, "", 0
        for attempt in islice(loosened(plan), _ATTEMPTS):
            draft = ShapedDraft(self.roles, attempt, random, most_values)
            if isinstance(outcome := self._written(draft), bytes):
                has_collapsed = largest > max(CHEAP_VALUES // 10, 2 * COLLAPSE * draft.value_count)
                is_shrunk = attempt.divisor >= COLLAPSE * plan.divisor
                return Generated(outcome, obstacle if has_collapsed else "", is_shrunk)
            obstacle, largest = outcome, max(largest, draft.value_count)
            wasted += draft.value_count
            if wasted > 20 * max(largest, _WASTED_VALUES // 10):
                break
        raise GenerationError(f"found no valid input: {obstacle}")

    def _written(self, draft: Draft) -> bytes | str:
        """The input, or else what stood in the way."""
        try:
            text = render(self.grammar, draft.write())
            validate_file(self.grammar, io.BytesIO(text))
        except StuckError as error:
            return f"cannot satisfy {error}"
        except (InvalidInputError, ExpressionError) as error:
            return f"the last try failed at {error}"
        return text


def _relaxed(plan: Plan, attempt: int) -> Plan:
    """The rules may forbid what the plan wishes for, so later attempts wish for less."""
    if attempt >= _FAITHFUL_ATTEMPTS // 2:
        plan = replace(plan, pattern="random", window=None)
    if attempt >= _FAITHFUL_ATTEMPTS:
        cap = plan.size_cap and plan.size_cap + attempt
        sizes = "random" if plan.sizes == "most" or cap else "least" if attempt % 2 else "random"
        plan = replace(plan, sizes=sizes, size_cap=cap, graph="random", favoured_size=None)
    return plan


def loosened(plan: Plan, patience: int = 3) -> Iterator[Plan]:
    """The plan; with sizes that stray a little; with random values too; then ever smaller.

    Each of the first stages lasts for `patience` attempts.
    """
    yield plan
    for attempt in count(1):
        looser = replace(plan, is_shaped=True, slack=plan.slack + attempt, large_finale=False)
        if attempt >= patience:
            looser = replace(looser, pattern="random", window=None, graph="random", shape={})
        halvings = max(0, attempt - 2 * patience + 1)
        yield replace(looser, divisor=plan.divisor << min(halvings, 64))


def _smaller(plan: Plan) -> Iterator[Plan]:
    """First fewer tests, and then smaller sizes."""
    yield plan
    for cap in (1000, 100, 10, 1):
        yield replace(plan, test_cap=cap)
    for cap in (1_000_000, 200_000, 20_000, 2000, 500, 100, 20):
        yield replace(plan, size_cap=cap, test_cap=1)
