"""Read chains such as `1 \\le N, M \\le 2 \\times 10^5` as the bounds of variables."""

import re
from collections.abc import Iterator

MAX_VARIABLES = 50

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# Applied in order, these leave one spelling of each sign and number.
_SPELLINGS = (
    (r"\\(?:leqslant|leqq|leq|le)(?![a-z])|<=|&le;|[≦⩽]", "≤"),
    (r"\\lt(?![a-z])|&lt;|＜", "<"),
    (r"\\(?:times|cdot)|[×⋅·∗]|(?<=\d) ?x ?(?=10)", "*"),
    (r"[−–]", "-"),
    (r"\{,\}|，", ","),
    (r"\\[,;! ]|[ \t]+", " "),
    (r"_\{[^{}]{0,20}\}|_[a-z\d]\b|[₀-ₜᵢ-ᵥⱼ]+|(?<=[A-Za-z])(?:\[[a-z]\]|\([a-z]\))+", ""),
    (r"\\(?:mathrm|mathit|text)|[{}]|\*\*", ""),
    (r"(?<=\d)(?:, {0,2}|\.| {1,2})(?=\d00(?!\d))|(?<=\d),(?=\d{3}(?!\d))", ""),
    (r" {0,3}([≤<*^]) {0,3}", r"\1"),
)
_NAME = r"[A-Za-z]{1,10}\d?"
_ATOM = rf"(?:\d{{1,19}}(?:\^\d{{1,2}}|e\d{{1,2}})?|{_NAME})"
_BOUND = rf"-?{_ATOM}(?:(?:\*|[-+]| [-+] ){_ATOM}){{0,3}}"
_NAMES = rf"{_NAME}(?:, ?{_NAME}){{0,9}}"
_CHAIN = re.compile(
    rf"(?<![A-Za-z\d_^*+/|.≤<\\-])({_BOUND})((?:[≤<]{_NAMES}){{1,6}})([≤<])((?>{_BOUND}))"
    r"(?![A-Za-z\d^*/(≤<]|\.\d)"
)
# These count through the input, and are not in it.
_INDICES = ("i", "j")


def read_bounds(text: str) -> dict[str, str]:
    """Each variable's range, in the input block's syntax. The first one stated wins."""
    rows = (row for row in text.split("\n") if re.search(r"[<≤≦⩽＜]|\\l[et]|&l[et];", row))
    bounds: dict[str, str] = {}
    for chain in _CHAIN.finditer(_respelled("\n".join(rows))):
        for name, low, high in _ranges(chain):
            mentioned = re.findall(_NAME, f"{low} {high}")
            is_usable = all(other in bounds for other in mentioned) and name not in _INDICES
            if is_usable and len(bounds) < MAX_VARIABLES:
                bounds.setdefault(name, f"{low}..{high}")
    return bounds


def _respelled(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def _ranges(chain: re.Match[str]) -> Iterator[tuple[str, str, str]]:
    low, middle, last_sign, high = chain.groups()
    # "109" is what a copied 10^9 becomes, so neither reading can be trusted.
    if re.search(r"(?<![\d^])10(?:[4-9]|1[0-8])(?!\d)", f"{low} {high}"):
        return
    low = _expression(low, 1 if middle.startswith("<") else 0)
    high = _expression(high, -1 if last_sign == "<" else 0)
    for name in re.findall(_NAME, middle):
        yield name, low, high


def _expression(bound: str, step: int) -> str:
    if re.fullmatch(r"-?\d+", bound):
        number = int(bound) + step
        return f"{number:_}" if abs(number) >= 10_000 else str(number)
    bound = re.sub(r"(?<=\d)e(?=\d)", "*10^", bound.replace(" ", ""))
    return re.sub(r"(?<![\w^])1\*", "", bound) + (f"{step:+}" if step else "")
