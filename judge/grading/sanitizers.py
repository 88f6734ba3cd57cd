"""Read what a sanitizer, or a checked container, says as it stops a program."""

import re
from collections.abc import Iterable

_ADDRESS = re.compile(r"^(?:==\d+==)?ERROR: \w+Sanitizer: (.*?)(?: on | \(|: |:? 0x|$)", re.M)
_ACCESS = re.compile(r"^(READ|WRITE) of size \d+", re.M)
_UNDEFINED = re.compile(r"^\S.*:\d+: runtime error: (.*)", re.M)
# libstdc++ wraps its message, and ends it with an empty line.
_CONTAINER = re.compile(r"^Error: ((?:.+\n)+)\nObjects involved", re.M)
_ASSERTION = re.compile(r": (Assertion [`'].*' failed)\.$", re.M)
_ABORTED = "ABRT"


def finding(stderr: str, own_files: Iterable[str], exception: str = "") -> str:
    """Its kind, and the innermost line of the program's own files; empty if there is none."""
    if not (report := _UNDEFINED.search(stderr) or _ADDRESS.search(stderr)):
        return ""
    before, after = stderr[: report.start()], stderr[report.start() :]
    kind = report[1]
    if kind == _ABORTED:
        said = _CONTAINER.search(before) or _ASSERTION.search(before)
        kind = " ".join(said[1].split()).rstrip(".") if said else exception or "abort"
    elif access := _ACCESS.search(after):
        kind += f" ({access[0].lower()})"
    names = "|".join(map(re.escape, own_files))
    place = re.search(rf"(?<![^\s/])({names}):(\d+)", after)
    return f"{place[1]}:{place[2]}: {kind}" if place else kind
