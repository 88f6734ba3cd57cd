"""Find the class names that Java insists on."""

import re
from typing import NamedTuple

_COMMENTS_AND_LITERALS = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?',
    re.DOTALL,
)
_LANDMARKS = re.compile(
    r"(?P<brace>[{}])|\b(?P<public>public)\b|\bpackage\s+(?P<package>[\w.$]+)"
    r"|\b(?:class|interface|enum|record)\s+(?P<type>[\w$]+)(?=\s*[{<(]|\s+\w)"
    r"|\bvoid\s+(?P<main>main)\s*\("
)


class Classes(NamedTuple):
    # The top-level public class, after which the file must be named.
    public: str
    # The binary name of the class that has `main`.
    main: str


def classes_in(source: str) -> Classes:
    package = public = declared = ""
    is_public = False
    enclosing: list[str] = []
    mains: list[list[str]] = []
    for match in _LANDMARKS.finditer(_COMMENTS_AND_LITERALS.sub(" ", source)):
        if match["brace"] == "{":
            if is_public and not enclosing:
                public = declared
            enclosing.append(declared)
            declared, is_public = "", False
        elif match["brace"]:
            del enclosing[-1:]
            declared, is_public = "", False
        elif match["main"] and len(mains) < 100:
            mains.append([name for name in enclosing if name])
        package = match["package"] or package
        declared = match["type"] or declared
        is_public = is_public or bool(match["public"])
    best = min(mains, key=lambda names: (names != [public], len(names)), default=[])
    return Classes(public, f"{package}.{'$'.join(best)}".lstrip(".") if best else "")
