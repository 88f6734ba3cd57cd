"""What the default validator of ICPC packages does differently from the `float` checker."""

import math
import re

from judge.checkers.ordered import first_mismatch
from judge.checkers.source import Text
from judge.checkers.splitting import Batch, token_batches
from judge.model.checking import Difference

_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
# The bound is inclusive, which parsing and subtracting in binary must not undo.
_ROUNDING_ERROR = 4e-16
# SharedExclusiveLock each run of whitespace into a token, and each token into whitespace.
_INSIDE_OUT = bytes(0x80 + byte if bytes([byte]).isspace() else ord(" ") for byte in range(256))


def first_outside(absolute: float, relative: float, expected: Batch, actual: Batch) -> int | None:
    """With the tolerances bound, a `Rule`. Integers are numbers like any other here."""
    for index, (wanted_text, given_text) in enumerate(zip(expected, actual, strict=True)):
        if wanted_text == given_text:
            continue
        if not (_NUMBER.fullmatch(wanted_text) and _NUMBER.fullmatch(given_text)):
            return index
        wanted, given = float(wanted_text), float(given_text)
        allowed = max(absolute, relative * abs(wanted))
        slack = min(allowed, _ROUNDING_ERROR * abs(wanted) + _ROUNDING_ERROR * allowed)
        if not (math.isfinite(wanted) and abs(given - wanted) <= allowed + slack):
            return index
    return None


def spacing_difference(answer: Text, output: Text) -> Difference | None:
    """For two texts whose tokens match."""
    runs = (token_batches(source._replace(table=_INSIDE_OUT)) for source in (answer, output))
    starts_alike = answer.read(0, 1).isspace() == output.read(0, 1).isspace()
    if starts_alike and first_mismatch(next(runs), next(runs)) is None:
        return None
    return Difference("only whitespace differs")
