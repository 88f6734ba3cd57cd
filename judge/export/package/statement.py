"""A package's statement. It is in LaTeX, the one form that both problemtools and BAPCtools take."""

import re
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from judge.display import listed
from judge.export.booklet.page import render_html
from judge.export.package.contents import Package, safe_name
from judge.export.package.latex import escaped, latex
from judge.export.statement import ParsedStatement, parse_statement, statement_file
from judge.files.names import children
from judge.model.problem import IoFiles
from judge.statement.samples import Sample

_IMAGE_TYPES = (".png", ".jpg", ".jpeg")
_NAME = "problem.en.tex"
# Past the Latin letters, Cyrillic and punctuation.
_NEEDS_A_FONT = re.compile("[^\0-\u017f\u0400-\u045f\u2013-\u2022]")


def add_statement(package: Package) -> str:
    """Returns the title, which may come from the text."""
    problem = package.problem
    if statement_file(problem) is None:
        title = " ".join(problem.title.split())
        if not _copy_own_latex(package):
            package.warn("it has no statement.md, so the package's statement is only a title")
            package.add(f"{_folder(package)}/{_NAME}", _heading(title))
        return title
    statement = parse_statement(package.prepared)
    title, body = " ".join(statement.title.split()), _body(statement, package)
    package.add(f"{_folder(package)}/{_NAME}", f"{_heading(title)}\n{body.strip()}\n")
    if unusual := sorted(set(_NEEDS_A_FONT.findall(escaped(title) + body))):
        package.warn(f"to print its {_NAME}, LaTeX needs a font with {listed(unusual, 5)}")
    if package.is_legacy:
        # This is what DOMjudge shows to teams, who have no named files there.
        on_streams = statement._replace(problem=problem.with_rules(files=IoFiles()))
        package.add("problem.html", render_html([on_streams]))
    return title


def _body(statement: ParsedStatement, package: Package) -> str:
    stored: dict[Path, str] = {}

    def copied_image(node: SyntaxTreeNode) -> str:
        path = statement.image(str(node.attrs["src"]))
        if path and path.suffix.lower() in _IMAGE_TYPES:
            name = stored.setdefault(
                path, safe_name(path.stem, stored.values(), path.suffix.lower())
            )
            package.add(f"{_folder(package)}/{name}", path.read_bytes())
            return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"
        if path:
            package.warn(
                f"the image '{path.name}' is left out of {_NAME}: LaTeX takes only PNG and JPEG"
            )
        return escaped(f"[image: {node.content}]")

    sample_count = sum(isinstance(part, Sample) for part in statement.parts)
    # Otherwise all the samples follow the text.
    are_placed = not package.is_legacy and sample_count == len(package.problem.samples)
    sample = "\\nextsample\n\n" if are_placed else ""
    return "".join(
        sample if isinstance(part, Sample) else latex(SyntaxTreeNode(part), copied_image)
        for part in statement.parts
    )


def _folder(package: Package) -> str:
    return "problem_statement" if package.is_legacy else "statement"


def _heading(title: str) -> str:
    return f"\\problemname{{{escaped(title)}}}\n%% plainproblemname: {title}\n"


def _copy_own_latex(package: Package) -> bool:
    """That of a problem that is itself a package, if it has one in English."""
    folder = package.problem.folder
    found = [*folder.glob(f"*statement/{_NAME}"), *folder.glob("*statement/problem.tex")]
    if not found:
        return False
    for path in sorted(children(found[0].parent)):
        is_other_text = path.name.startswith("problem.") and path.suffix in (".tex", ".pdf")
        is_inside = path.resolve().is_relative_to(folder.resolve())
        if path == found[0] and is_inside:
            package.add(f"{_folder(package)}/{_NAME}", path.read_bytes())
        elif is_other_text or not is_inside or not path.is_file():
            package.warn(f"{path.parent.name}/{path.name} is left out")
        else:
            package.add(f"{_folder(package)}/{path.name}", path.read_bytes())
    if package.is_legacy:
        package.warn("DOMjudge does not read its LaTeX statement; upload a PDF of that")
    return True
