"""Find the files that a source asks for, in each language that can ask for one."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from judge.model.problem import Language
from judge.programs.java import without_comments

_PYTHON_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]{1,200})[ \t]+)?import\b[ \t]*(\([^()]*\)|[\w., \t]*)",
    re.MULTILINE,
)


class Import(NamedTuple):
    # The paths that it may mean, of which the first that exists counts. `*.x` is a folder's files.
    paths: tuple[str, ...]
    # Where the source spells a path, which can be changed; a module must lie where its name says.
    span: tuple[int, int] | None = None
    # It is sought beside the source alone.
    is_relative: bool = False


def imports_in(text: str, language: Language) -> Iterator[Import]:
    finders = (_FINDERS[suffix] for suffix in language.extensions if suffix in _FINDERS)
    finder = _includes if language.headers else next(finders, None)
    return finder(text) if finder else iter(())


def _spelled_paths(pattern: str, suffixes: tuple[str, ...], text: str) -> Iterator[Import]:
    for match in re.finditer(pattern, text, re.MULTILINE):
        yield Import(tuple(match[1] + suffix for suffix in suffixes), match.span(1))


_includes = partial(_spelled_paths, r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,200})[">]', ("",))
_javascript = partial(
    _spelled_paths,
    r"""\b(?:require ?\(|import ?\(?|from) *["']([^"'\n\0]{1,200})["']""",
    ("", ".js", "/index.js"),
)
_ruby = partial(
    _spelled_paths, r"""\brequire_relative[ (]*["']([^"'\n\0]{1,200})["']""", ("", ".rb")
)


def _python(text: str) -> Iterator[Import]:
    for package, listing in _PYTHON_IMPORT.findall(text):
        dots = len(package) - len(package.lstrip("."))
        up = "../" * (dots - 1)
        names = re.findall(r"(?:^\(?|,)\s*([\w.]{1,200})", re.sub("#.*", "", listing))
        for name in names or [""]:
            parts = [part for part in f"{package}.{name}".split(".") if part]
            for depth in range(1, len(parts) + 1):
                module = up + "/".join(parts[:depth])
                yield Import((f"{module}/__init__.py", f"{module}.py"), is_relative=dots > 0)


def _java(text: str) -> Iterator[Import]:
    code = without_comments(text)
    declared = {"Main", *re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code)}
    for name in dict.fromkeys(re.findall(r"(?<![\w.])(?:[a-z]\w*\.)*(?:[A-Z]\w*|(?<=\.)\*)", code)):
        if name not in declared:
            yield Import((name.replace(".", "/") + ".java",))


def _rust(text: str) -> Iterator[Import]:
    yield from _spelled_paths(r'(?:#\[path *=|\binclude!\() *"([^"\n\0]{1,200})"', ("",), text)
    for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
        yield Import((f"{name}.rs", os.path.join(name, "mod.rs")))


_FINDERS: Mapping[str, Callable[[str], Iterator[Import]]] = MappingProxyType(
    {
        ".py": _python,
        ".pypy": _python,
        ".java": _java,
        ".js": _javascript,
        ".rs": _rust,
        ".rb": _ruby,
    }
)
