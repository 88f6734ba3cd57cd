"""A statement in the Markdown or the LaTeX that a package holds, without its title and samples."""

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
from judge.authoring.export.dialects import Dialect, Latex, Markdown
from judge.authoring.export.package import Package, safe_name
from judge.authoring.statement.reading import MAX_STATEMENT_BYTES
from judge.authoring.statement.samples import Sample
from judge.errors import UsageError
from judge.files.text import read_text
from judge.model.problem import IoFiles


def add_statement(package: Package) -> str:
    """Returns the title, which may come from the text."""
    problem = package.problem
    folder = "problem_statement" if package.is_legacy else "statement"
    try:
        path = page._statement_file(problem)
    except UsageError:
        package.warn("it has no statement in Markdown, so the package's is only a title")
        path, text = problem.folder, ""
    else:
        text = read_text(path, MAX_STATEMENT_BYTES)
    dialect = Latex() if package.is_legacy else Markdown()
    converter = _Converter(text, path, package, folder, dialect)
    own_title, rest = page._take_title(text, problem)
    title = own_title or problem.title
    # DOMjudge's page warns of these already.
    warn = (lambda _: None) if package.is_legacy else package.warn
    parts = with_samples(rest, page._samples(package.prepared), warn)
    blocks = (
        dialect.sample if isinstance(part, Sample) else converter.blocks(part) for part in parts
    )
    body = "".join(blocks).strip("\n")
    if package.is_legacy:
        # The format has no way to place a sample: all follow the text.
        package.add(f"{folder}/problem.en.tex", f"{Latex().heading_of_problem(title)}{body}\n")
        if text:
            on_streams = copy.copy(package.prepared)
            on_streams.problem = replace(problem, files=IoFiles())
            warning = package.prepared.runner.observer.warning
            package.add("problem.html", page.render_html([on_streams], warning))
    else:
        package.add(f"{folder}/problem.en.md", f"{body}\n")
    return re.sub(r"\s+", " ", title)


class _Converter(Markup):
    """Reads the text just as `judge statement` does, but writes it in a dialect."""

    def __init__(
        self, text: str, path: Path, package: Package, folder: str, dialect: Dialect
    ) -> None:
        super().__init__(text, path, package.problem.folder, package.warn)
        self._package = package
        self._package_folder = folder
        self._dialect = dialect
        self._images: dict[Path, str] = {}
        self._parser.renderer = self  # type: ignore[assignment]

    def render(self, tokens: Sequence[Token], *_: object) -> str:
        return self._written(SyntaxTreeNode(tokens))

    def _written(self, node: SyntaxTreeNode) -> str:
        if node.type == "image":
            return self._copied_image(node)
        kind = "hardbreak" if node.type == "softbreak" and self._is_plain else node.type
        return self._dialect.write(kind, node, [self._written(each) for each in node.children])

    def _copied_image(self, node: SyntaxTreeNode) -> str:
        name = unquote(str(node.attrs["src"])).replace("\0", "")
        path = Path(os.path.realpath(self._path.parent / name))
        suffix, allowed = path.suffix.lower(), self._dialect.image_types
        cause = self._why_unusable(name, path)
        if cause or suffix not in allowed:
            cause = cause or f"the format takes only {' '.join(allowed)}"
            self._warn(f"the image '{name[:100]}' is left out of its statement: {cause}")
            return self._dialect.text(f"[image: {node.content}]")
        stored = self._images.setdefault(path, safe_name(path.stem, self._images.values(), suffix))
        self._package.add(f"{self._package_folder}/{stored}", path.read_bytes())
        return self._dialect.image(stored, node.content)
