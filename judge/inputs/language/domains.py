"""The values that one variable may take.

Each domain numbers its values in order with integer *codes*, so that one set of patterns serves
them all. A string's code is its length.
"""

import math
import re
from fractions import Fraction
from typing import Any

from msgspec import Struct

from judge.display import listed, printable, shortened
from judge.inputs.language.expressions import Constant, Expression, Number, Values

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_REAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_MAX_DIGITS = 4000


class Domain(Struct, frozen=True):
    """Integers from `low` to `high`; the other domains refine this."""

    low: Expression
    high: Expression

    @property
    def is_numeric(self) -> bool:
        return True

    def codes(self, values: Values) -> tuple[int, int]:
        return math.ceil(self.low.value(values)), math.floor(self.high.value(values))

    def value(self, code: int) -> Any:
        return code

    def code(self, value: Any) -> int:
        return int(value)

    def measure(self, code: int) -> Number:
        """What expressions see of the value with this code."""
        return code

    def text(self, value: Any) -> str:
        return str(value)

    def parse(self, token: str) -> Any:
        """The value, whatever the bounds. Raises ValueError with words that follow "x = token"."""
        if len(token) > _MAX_DIGITS:
            raise ValueError(f"is longer than the limit of {_MAX_DIGITS:,} digits")
        if not _INTEGER.fullmatch(token):
            is_padded = re.fullmatch(r"[-+]?[0-9]+", token)
            raise ValueError("has a needless sign or zero" if is_padded else "is not an integer")
        return int(token)

    def complaint(self, code: int, low: int, high: int) -> str:
        side, bound = ("below the minimum", low) if code < low else ("above the maximum", high)
        return f"is {side} {self.text(self.value(bound))}"


class Reals(Domain, frozen=True):
    digits: int

    def codes(self, values: Values) -> tuple[int, int]:
        scale = 10**self.digits
        return math.ceil(self.low.value(values) * scale), math.floor(
            self.high.value(values) * scale
        )

    def value(self, code: int) -> Fraction:
        return Fraction(code, 10**self.digits)

    def code(self, value: Fraction) -> int:
        return int(value.numerator * 10**self.digits // value.denominator)

    def measure(self, code: int) -> Number:
        return self.value(code)

    def text(self, value: Fraction) -> str:
        whole, part = divmod(abs(self.code(value)), 10**self.digits)
        return f"{'-' * (value < 0)}{whole}" + (f".{part:0{self.digits}}" if self.digits else "")

    def parse(self, token: str) -> Fraction:
        if len(token) > _MAX_DIGITS or not (match := _REAL.fullmatch(token)):
            raise ValueError("is not a decimal number")
        if len(match[1] or "") > self.digits:
            raise ValueError(f"has more than {self.digits} digits after the point")
        return Fraction(token)


class Choices(Domain, frozen=True):
    # Integers in ascending order, or words.
    options: tuple[Any, ...]

    @classmethod
    def of(cls, texts: tuple[str, ...]) -> "Choices":
        if all(len(text) < _MAX_DIGITS and _INTEGER.fullmatch(text) for text in texts):
            numbers = sorted(set(map(int, texts)))
            return cls(Constant(numbers[0]), Constant(numbers[-1]), tuple(numbers))
        words = tuple(dict.fromkeys(texts))
        return cls(Constant(0), Constant(len(words) - 1), words)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.options[0], int)

    def codes(self, values: Values) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def value(self, code: int) -> Any:
        return self.options[code]

    def code(self, value: Any) -> int:
        return self.options.index(value)

    def measure(self, code: int) -> Number:
        return int(self.options[code]) if self.is_numeric else code

    def parse(self, token: str) -> Any:
        value = Domain.parse(self, token) if self.is_numeric else token
        if value not in self.options:
            raise ValueError(f"is not one of {listed(map(str, self.options))}")
        return value


class Strings(Domain, frozen=True):
    """`low` and `high` bound the length."""

    alphabet: str

    @property
    def is_numeric(self) -> bool:
        return False

    def code(self, value: str) -> int:
        return len(value)

    def parse(self, token: str) -> str:
        if rest := token.lstrip(self.alphabet):
            place = len(token) - len(rest) + 1
            allowed = shortened(self.alphabet, 40)
            raise ValueError(
                f"has '{printable(rest[0])}' at position {place}, not one of {allowed}"
            )
        return token

    def complaint(self, code: int, low: int, high: int) -> str:
        return f"has length {code}, which {Domain.complaint(self, code, low, high)}"


def alphabet_of(text: str) -> str:
    """`a-z0-9_`: ranges and single characters. A `-` at either end stands for itself."""
    letters: list[str] = []
    for first, last, single in re.findall(r"(.)-(.)|(.)", text, re.DOTALL):
        if last and not 0 <= ord(last) - ord(first) <= 1000:
            raise ValueError(f"'{first}-{last}' is not a range of up to 1,000 characters")
        letters += single or map(chr, range(ord(first), ord(last) + 1))
    if any(letter.isspace() or not letter.isprintable() for letter in letters):
        raise ValueError("a string is one word: it cannot hold blanks or control characters")
    return "".join(dict.fromkeys(letters))
