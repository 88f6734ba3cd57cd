"""The marks by which a library's test file names its problem.

They are those of online-judge-tools/verification-helper and of competitive-verifier.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

_COMMENT = re.compile(
    r"\b(?:verify-helper|verification-helper|competitive-verifier):[ \t]*(\w+)(?:[ \t](.*))?$",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)[ \t]*(\w*)(.*)", re.MULTILINE)
_STRING = re.compile(r'"([^"\n]*)"')
# A line comment is matched so that a `/*` in it opens nothing.
_BLOCK_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*"|//.*)|/\*(?s:.*?)(?:\*/|\Z)')
_MACROS = ("PROBLEM", "IGNORE", "ERROR", "STANDALONE")


class Marks(NamedTuple):
    # Each key, with every different value that it is given.
    values: dict[str, list[str]]
    # An `IGNORE` that is defined under an `#if`, which only a compiler could decide.
    has_doubtful_ignore: bool = False


def marks_in(text: str, *, has_macros: bool) -> Marks:
    """As in those tools, macros count only where no comment names the problem."""
    pairs = [(key, value.removesuffix("*/").strip()) for key, value in _comments_in(text)]
    is_doubtful = False
    if has_macros and all(key != "PROBLEM" for key, _ in pairs):
        depth = 0
        code = _BLOCK_COMMENT.sub(lambda match: match[1] or " ", text.replace("\\\n", " "))
        for word, key, rest in _DIRECTIVE.findall(code):
            depth += word.startswith("if") - (word == "endif")
            if (word, key) == ("define", "IGNORE") and depth > 0:
                is_doubtful = True
            elif word == "define" and key in _MACROS and not rest.startswith("("):
                pairs.append((key, _value_of(rest)))
    values: dict[str, list[str]] = {}
    for key, value in dict.fromkeys(pairs):
        values.setdefault(key, []).append(value)
    return Marks(values, is_doubtful)


def _comments_in(text: str) -> list[tuple[str, str]]:
    return [(key, value.strip()) for key, value in _COMMENT.findall(text)]


def _value_of(rest: str) -> str:
    """Strings that stand side by side are one."""
    if strings := re.match(r'(?:\s*"[^"\n]*")+', rest):
        return "".join(_STRING.findall(strings[0]))
    return rest.partition("//")[0].strip()


def last_word(url: str) -> str:
    """`unionfind` for `…/problem/unionfind/`, and `DSL_1_A` for `…/description.jsp?id=DSL_1_A`."""
    try:
        parts = urlsplit(url.split()[0].strip("\"'"))
    except (ValueError, IndexError):
        return ""
    stated = parse_qs(parts.query).get("id")
    return stated[0] if stated else unquote(parts.path.rstrip("/").rpartition("/")[2])
