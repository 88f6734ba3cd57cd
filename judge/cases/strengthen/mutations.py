"""Small changes to a source, of the kinds that people make by mistake.

Pygments tells code from comments and strings, and the same patterns then serve every language.
A change that does not compile is weeded out later.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, String

_SWAPS: Mapping[str, tuple[str, ...]] = {
    "<": ("<=",),
    "<=": ("<",),
    ">": (">=",),
    ">=": (">",),
    "==": ("!=", "<=", ">="),
    "!=": ("==", "<", ">"),
    "+=": ("=",),
    "-=": ("+=",),
    "&&": ("||",),
    "||": ("&&",),
    "and": ("or",),
    "or": ("and",),
    "break": ("continue",),
    "continue": ("break",),
    "min": ("max",),
    "max": ("min",),
    "sum": ("max",),
    "sorted": ("list",),
    "lower_bound": ("upper_bound",),
    "upper_bound": ("lower_bound",),
    "bisect_left": ("bisect_right",),
    "bisect_right": ("bisect_left",),
    "long": ("int",),
    "int64_t": ("int",),
    "__int128": ("long long",),
    "double": ("float",),
    "1LL": ("1",),
    "0LL": ("0",),
}
# The name of each group says how it changes. Earlier ones win.
_SITE = re.compile(
    r"(?P<wide>\blong (?:long(?: int)?|int)\b)"
    r"|(?P<offset>[ ]?(?<![-+])[-+] ?1\b(?![.\w]))"
    r"|(?P<remainder>[ ]?% ?\w+\b(?![.(\[]))"
    r"|(?P<range>\brange\((?:\w+|len\(\w+\))\))"
    r"|(?P<absolute>(?<![.:])\b(?:Math\.|std::)?(?:ll|f)?abs(?=\())"
    r"|(?P<whole>(?<![\w.'])(?:0|[1-9][0-9]{0,30})(?![\w.']))"
    r"|(?P<power>(?<![\w.])[0-9.]+[eE]-?[0-9]{1,3}\b)"
    r"|(?P<other>\w+|->|=>|<<=?|>>>?=?|\+\+|--|&&|\|\||[-+<>=!]=?)"
)
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)( ?)<([\w :,*?\[\]]*)>")
# Set-up and assertions, in which a change says nothing of the cases.
_BOILERPLATE = re.compile(
    r"^[ \t]*#[ \t]*(?:include|pragma|if|else|endif).*|.*__name__.*|\bassert\b[^;\n]*"
    r"|\b(?:sync_with_stdio|tie|setrecursionlimit|stack_size)\([^()\n]*\)",
    re.MULTILINE,
)
_LARGE = 1000
_CONTEXT = 20


class Mutation(NamedTuple):
    start: int
    old: str
    new: str
    line: int

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.start + len(self.old) :]

    def described(self, text: str) -> str:
        """With enough of its line to tell it from its neighbours."""
        before = text[text.rfind("\n", 0, self.start) + 1 : self.start]
        after = text[self.start + len(self.old) :].partition("\n")[0]
        before = re.sub(r"^\w+", "", before[-_CONTEXT:]) if len(before) > _CONTEXT else before
        after = re.sub(r"\w+$", "", after[:_CONTEXT]) if len(after) > _CONTEXT else after
        old, new = ((before + middle + after).strip() for middle in (self.old, self.new))
        return f"{old}  ->  {new}"


def mutations_of(text: str, file_name: str) -> list[Mutation]:
    """None for a language that Pygments does not know."""
    found, line, counted_to = list[Mutation](), 1, 0
    for site in _SITE.finditer(code := _code_of(text, file_name)):
        line += text.count("\n", counted_to, site.start())
        counted_to = site.start()
        if text.startswith(site[0], site.start()):
            found += (Mutation(site.start(), site[0], new, line) for new in _changes(site, code))
    return found


def _code_of(text: str, file_name: str) -> str:
    """The text, with all that must not change blanked out."""
    if (lexer := find_lexer_class_for_filename(file_name)) is None:
        return ""
    letters = list(text)
    for start, kind, token in lexer().get_tokens_unprocessed(text):
        # A macro is code: it is where many programs choose their number type.
        if kind in String or (kind in Comment and kind is not Comment.Preproc):
            letters[start : start + len(token)] = re.sub(r".", "$", token)
    code = _BOILERPLATE.sub(lambda match: " " * len(match[0]), "".join(letters))
    while (plainer := _TYPE_ARGUMENTS.sub(r"\1 \2 ", code)) != code:
        code = plainer
    return code


def _changes(site: re.Match[str], code: str) -> Iterator[str]:
    old = site[0]
    follows_operand = re.search(r"[\w)\]]\s*\Z", code[max(0, site.start() - 9) : site.start()])
    match site.lastgroup:
        case "wide":
            yield "int"
        case "offset" | "remainder" | "absolute":
            yield "" if follows_operand or "1" not in old else old.replace("1", "0")
        case "range":
            yield old[:-1] + " - 1)"
            yield old.replace("(", "(1, ", 1)
        case "whole":
            number = int(old)
            yield str(number + 1)
            yield str(number // 10 if number >= _LARGE else number - 1)
        case "power":
            digits, _, exponent = old.lower().partition("e")
            yield f"{digits}e{int(int(exponent) / 2)}"
        case _ if old in "+-":
            yield from ["+-".replace(old, "")] if follows_operand else []
        case _:
            yield from _SWAPS.get(old, ())
