"""Which neighbouring files belong to a program that is given as a single file."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.files.names import children
from judge.model.language import Language

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,200})[">]', re.MULTILINE)
_NEVER_COMPANIONS = ("generated", "generated.lock", "problem.yaml", "statement.md")


def included_headers(path: Path, text: bytes, top: Path, language: Language) -> Iterator[Path]:
    """The headers that a stranger's file includes, as long as they lie plainly under `top`.

    Any other file stays out, so that `#include` cannot fetch an answer or another solution.
    """
    for match in _INCLUDE.finditer(text) if language.headers else ():
        for base in (path.parent, top):
            header = Path(os.path.normpath(base / os.fsdecode(match[1])))
            is_header = header.suffix in language.headers and header.is_relative_to(top)
            if is_header and os.path.isfile(header) and header.resolve() == header:
                yield header
                break


def mentioned_neighbours(text: bytes, top: Path, language: Language) -> Iterator[Path]:
    """The files and folders in `top` that one of the problem's own programs names."""
    for path in children(top):
        if path.name in _NEVER_COMPANIONS:
            continue
        name, stem = re.escape(os.fsencode(path.name)), re.escape(os.fsencode(path.stem))
        as_module = rb"\b(?:import|from|mod)\s+(?:\w+\s*,\s*)*%s\b|[\"']\./%s[\"']" % (stem, stem)
        if path.is_dir():
            pattern = rb"(?<![\w-])%s/|[\"']%s[\"']|%s" % (name, name, as_module)
        elif path.suffix in language.extensions:
            pattern = rb"[\"'/]%s[\"']|\b(?:source|\.) +%s|%s" % (name, name, as_module)
        else:
            pattern = rb"(?<![\w.-])%s(?![\w-])" % name
        if re.search(pattern, text):
            yield path
