"""A package's statement. It is in LaTeX, the one form that both problemtools and BAPCtools take."""

import copy
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec.structs import replace

from judge.authoring.booklet import page
from judge.authoring.booklet.markup import Markup
from judge.authoring.booklet.samples import with_samples
from judge.authoring.export.latex import escaped, latex
from judge.authoring.export.package import Package, safe_name
from judge.authoring.statement.reading import MAX_STATEMENT_BYTES
from judge.authoring.statement.samples import Sample
from judge.display import listed, shortened
from judge.errors import UsageError
from judge.files.names import children
from judge.files.text import read_text
from judge.model.problem import IoFiles

_IMAGE_TYPES = (".png", ".jpg", ".jpeg")
_NAME = "problem.en.tex"
# Past the Latin letters, Cyrillic and punctuation.
_NEEDS_A_FONT = re.compile("[^\0-\u017f\u0400-\u045f\u2013-\u2022]")


def add_statement(package: Package) -> str:
    """Returns the title, which may come from the text."""
    problem = package.problem
    try:
        path = page.statement_file(problem)
    except UsageError:
        title = " ".join(problem.title.split())
        if not _copy_own_latex(package):
            package.warn("it has no statement.md, so the package's statement is only a title")
            package.add(f"{_folder(package)}/{_NAME}", _heading(title))
        return title
    text = read_text(path, MAX_STATEMENT_BYTES)
    own_title, rest = page.take_title(text, problem)
    title = " ".join((own_title or problem.title).split())
    converter = _Converter(text, path, package)
    samples = page.printed_samples(package.prepared)
    # Otherwise all the samples follow the text.
    are_placed = not package.is_legacy and len(samples) == len(problem.samples)
    sample = "\\nextsample\n\n" * are_placed
    parts = with_samples(rest, samples, package.warn)
    body = "".join(sample if isinstance(x, Sample) else converter.blocks(x) for x in parts)
    package.add(f"{_folder(package)}/{_NAME}", f"{_heading(title)}\n{body.strip()}\n")
    if unusual := sorted(set(_NEEDS_A_FONT.findall(escaped(title) + body))):
        package.warn(f"to print its {_NAME}, LaTeX needs a font with {listed(unusual, 5)}")
    if package.is_legacy:
        # This is what DOMjudge shows to teams.
        on_streams = copy.copy(package.prepared)
        on_streams.problem = replace(problem, files=IoFiles())
        warn = package.prepared.runner.observer.warning
        package.add("problem.html", page.render_html([on_streams], warn))
    return title


def _folder(package: Package) -> str:
    return "problem_statement" if package.is_legacy else "statement"


def _heading(title: str) -> str:
    return f"\\problemname{{{escaped(title)}}}\n%% plainproblemname: {title}\n"


def _copy_own_latex(package: Package) -> bool:
    """That of a problem that is itself a package, if it has one in English."""
    folder = package.problem.folder
    found = [*folder.glob(f"*statement/{_NAME}"), *folder.glob("*statement/problem.tex")]
    for path in sorted(children(found[0].parent)) if found else ():
        is_other_text = path.name.startswith("problem.") and path.suffix in (".tex", ".pdf")
        is_inside = path.resolve().is_relative_to(folder.resolve())
        if path == found[0] and is_inside:
            package.add(f"{_folder(package)}/{_NAME}", path.read_bytes())
        elif is_other_text or not is_inside or not path.is_file():
            package.warn(f"{path.parent.name}/{path.name} is left out")
        else:
            package.add(f"{_folder(package)}/{path.name}", path.read_bytes())
    if found and package.is_legacy:
        package.warn("DOMjudge does not read its LaTeX statement; upload a PDF of that")
    return bool(found)


class _Converter(Markup):
    """Reads the text just as `judge statement` does, but renders it as LaTeX."""

    def __init__(self, text: str, path: Path, package: Package) -> None:
        super().__init__(text, path, package.problem.folder, package.warn)
        self._package = package
        self._images: dict[Path, str] = {}
        self._parser.renderer = self  # type: ignore[assignment]

    def render(self, tokens: Sequence[Token], *_: object) -> str:
        for token in (each for block in tokens for each in block.children or ()):
            if token.type == "softbreak" and self._is_plain:
                token.type = "hardbreak"
        return latex(SyntaxTreeNode(tokens), self._copied_image)

    def _copied_image(self, node: SyntaxTreeNode) -> str:
        name = unquote(str(node.attrs["src"])).replace("\0", "")
        path = Path(os.path.realpath(self._path.parent / name))
        suffix, cause = path.suffix.lower(), self._why_unusable(name, path)
        if cause or suffix not in _IMAGE_TYPES:
            cause = cause or "LaTeX takes only PNG and JPEG"
            self._warn(f"the image '{shortened(name, 100)}' is left out of {_NAME}: {cause}")
            return escaped(f"[image: {node.content}]")
        stored = self._images.setdefault(path, safe_name(path.stem, self._images.values(), suffix))
        self._package.add(f"{_folder(self._package)}/{stored}", path.read_bytes())
        return f"\\includegraphics[width=0.6\\textwidth]{{{stored}}}"
