"""Write a C or C++ program's own headers into it, so that it is one file and means the same.

No condition is evaluated. A header is written in at each place that includes it, unless it is
guarded and has certainly been read by then. `#pragma once` becomes a guard.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from judge.display import MIB, size
from judge.errors import NotAProgramError

MOST_BYTES = 16 * MIB
_MOST_DEPTH = 150
# What looks like a directive inside a comment or a literal is none.
_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|//(?:\\\n|.)*"
_STRING = r'"(?:\\(?s:.)|[^"\\\n])*"'
_PIECE = re.compile(
    rf"(?P<directive>^(?:[ \t]|/\*.*?\*/)*+#(?:{_COMMENT}|{_STRING}|\\\n|.)*)"
    rf"|(?P<comment>{_COMMENT})"
    r'|\b(?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)\)(?P=fence)"'
    rf"|{_STRING}|\b\d[\w.']*|'(?:\\.|[^'\\\n])+'|\w+|\S",
    re.MULTILINE,
)
_PARTS = re.compile(r"\s*#\s*(\w*)\s*(.*)", re.DOTALL)
_HEADER = re.compile(r'"[^"\n]+"|<[^>\n]+>')
_HAS_INCLUDE = re.compile(rf"__has_include\s*\(\s*({_HEADER.pattern})\s*\)")
_GUARD = re.compile(r"ifndef (\w+)|if !\s*defined\s*\(?\s*(\w+)\s*\)?")


class _Directive(NamedTuple):
    start: int
    end: int
    word: str
    # Without comments.
    rest: str


class _File(NamedTuple):
    text: str
    directives: list[_Directive]
    # The macro of an `#ifndef` that holds all of the file; empty if there is none.
    guard: str


class OneFile(NamedTuple):
    text: str
    # Includes in quotes, or by a macro, that name none of the program's files.
    left: list[str]


def inlined(texts: Mapping[str, str], main: str) -> OneFile:
    """`texts` go by their names in the build, where includes are sought from the top."""
    inliner = _Inliner({name: _parsed(text) for name, text in texts.items()})
    text = "".join(inliner.pieces(main, ()))
    return OneFile(text, list(dict.fromkeys(inliner.left)))


def _parsed(text: str) -> _File:
    text += "" if text.endswith("\n") else "\n"
    pieces = [piece for piece in _PIECE.finditer(text) if not piece["comment"]]
    directives = []
    for piece in (piece for piece in pieces if piece["directive"]):
        bare = re.sub(rf"({_STRING}|<[^>\n]*>)|{_COMMENT}", lambda m: m[1] or " ", piece[0])
        if parts := _PARTS.match(bare.replace("\\\n", "")):
            directives.append(_Directive(*piece.span(), parts[1], parts[2].strip()))
    is_all_inside = bool(pieces and pieces[0]["directive"] and pieces[-1]["directive"])
    return _File(text, directives, _guard_of(directives) if is_all_inside else "")


def _guard_of(directives: list[_Directive]) -> str:
    directives = [found for found in directives if not _is_once(found)]
    if len(directives) < 3:
        return ""
    first, second = directives[:2]
    match = _GUARD.fullmatch(f"{first.word} {first.rest}")
    guard = (match[1] or match[2]) if match else ""
    if not guard or second.word != "define" or second.rest.split()[:1] != [guard]:
        return ""
    depth = 0
    for directive in directives[:-1]:
        depth += directive.word.startswith("if") - (directive.word == "endif")
        if depth == 0 or (depth == 1 and directive.word.startswith("el")):
            return ""
    return guard


def _is_once(directive: _Directive) -> bool:
    return (directive.word, directive.rest) == ("pragma", "once")


class _Inliner:
    def __init__(self, files: dict[str, _File]) -> None:
        self._files = files
        every = (directive for file in files.values() for directive in file.directives)
        settings = (d.rest.split() for d in every if d.word in ("define", "undef"))
        self._times_set = Counter(words[0] for words in settings if words)
        # For each open `#if`, the guarded headers that have certainly been read within it.
        self._read: list[set[str]] = [set()]
        self._room = MOST_BYTES
        self.left: list[str] = []

    def pieces(self, name: str, above: tuple[str, ...]) -> Iterator[str]:
        file = self._files[name]
        # A guard that is also set elsewhere may be set, or unset, when the header is included.
        is_guarded = bool(file.guard) and self._times_set[file.guard] == 1
        is_once = any(map(_is_once, file.directives))
        if is_guarded or is_once:
            if any(name in names for names in self._read):
                return
            self._read[-1].add(name)
        elif name in above and file.guard:
            return
        self._spend(name, above)
        macro = f"BUNDLED_HEADER_{list(self._files).index(name)}"
        yield f"#ifndef {macro}\n#define {macro}\n" if is_once and above else ""
        yield from self._body(name, (*above, name), is_guarded)
        yield "#endif\n" if is_once and above else ""

    def _spend(self, name: str, above: tuple[str, ...]) -> None:
        self._room -= len(self._files[name].text)
        if len(above) > _MOST_DEPTH:
            raise NotAProgramError(f"{os.path.basename(name)} includes itself, and has no guard")
        if self._room < 0:
            raise NotAProgramError(f"as one file it is over the limit of {size(MOST_BYTES)}")

    def _body(self, name: str, above: tuple[str, ...], is_guarded: bool) -> Iterator[str]:
        file, at = self._files[name], 0
        conditions = [found for found in file.directives if found.word.startswith(("if", "endif"))]
        of_the_guard = (conditions[0], conditions[-1]) if is_guarded else ()
        for directive in file.directives:
            yield file.text[at : directive.start]
            at, text = directive.end, file.text[directive.start : directive.end]
            if directive not in of_the_guard:
                self._note_condition(directive.word)
            if directive.word == "include" and (header := self._header(directive.rest, name)):
                at += 1
                yield from self.pieces(header, above)
            elif _is_once(directive):
                at += 1
            else:
                is_unknown = directive.word == "include" and not directive.rest.startswith("<")
                if is_unknown and len(self._read) == 1:
                    self.left.append(directive.rest)
                yield _HAS_INCLUDE.sub(lambda m: "1" if self._header(m[1], name) else m[0], text)
        yield file.text[at:]

    def _note_condition(self, word: str) -> None:
        if word.startswith(("el", "endif")) and len(self._read) > 1:
            self._read.pop()
        if word.startswith(("if", "el")):
            self._read.append(set())

    def _header(self, spelled: str, importer: str) -> str | None:
        if not _HEADER.fullmatch(spelled):
            return None
        folders = (os.path.dirname(importer), "") if spelled.startswith('"') else ("",)
        names = (os.path.normpath(os.path.join(folder, spelled[1:-1])) for folder in folders)
        return next((name for name in names if name in self._files), None)
