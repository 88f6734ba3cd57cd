"""Find the first place where two streams of items disagree."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count
from operator import ne

from judge.checkers.splitting import Batch

# Takes a batch from the answer and one from the output, of one length but not equal.
# Returns the index of the first pair that it rejects, or None if it accepts them all.
Rule = Callable[[Batch, Batch], int | None]


def first_unequal(expected: Sequence[object], actual: Sequence[object]) -> int | None:
    """The strictest rule: items match only if they are the same text."""
    return next(compress(count(), map(ne, expected, actual)), None)


def first_mismatch(
    answer: Iterable[Batch], output: Iterable[Batch], rule: Rule = first_unequal
) -> int | None:
    """The index of the first item that `rule` rejects, or that only one side has."""
    answer, output = filter(None, answer), filter(None, output)
    expected: Batch = []
    actual: Batch = []
    matched = 0
    while True:
        expected = expected or next(answer, [])
        actual = actual or next(output, [])
        if not expected or not actual:
            return matched if expected or actual else None
        length = min(len(expected), len(actual))
        wanted, expected = _cut(expected, length)
        given, actual = _cut(actual, length)
        if wanted != given and (rejected := rule(wanted, given)) is not None:
            return matched + rejected
        matched += length


def _cut(batch: Batch, length: int) -> tuple[Batch, Batch]:
    return (batch, []) if len(batch) == length else (batch[:length], batch[length:])
