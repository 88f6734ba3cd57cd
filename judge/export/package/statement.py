"""A package's statement. It is in LaTeX, the one form that both problemtools and BAPCtools take."""

import re
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from judge.display import listed
from judge.export.booklet.page import render_html
from judge.export.package.contents import Package, safe_name
from judge.export.package.latex import doubts, escaped, latex
from judge.export.statement import ParsedStatement, parse_statement, statement_file, statement_files
from judge.files.text import read_text
from judge.formats.pairs import files_under
from judge.model.problem import IoFiles
from judge.statement.facts import latex_title
from judge.statement.reading import MAX_STATEMENT_BYTES
from judge.statement.samples import Sample

_IMAGE_TYPES = (".png", ".jpg", ".jpeg")
# Past the Latin letters, Cyrillic and punctuation.
_NEEDS_A_FONT = re.compile("[^\0-\u017f\u0400-\u045f\u2013-\u2022]")


def add_statements(package: Package) -> dict[str, str]:
    """Returns the title in each language. A package's own LaTeX and PDF pass through unchanged."""
    problem = package.problem
    texts, own_latex = statement_files(problem, ".md"), statement_files(problem, ".tex")
    own_pdfs = statement_files(problem, ".pdf")
    _copy_own(package, own_latex, own_pdfs)
    titles = {
        language: latex_title(read_text(path, MAX_STATEMENT_BYTES))
        for language, path in own_latex.items()
    }
    for language, path in texts.items():
        if language not in own_latex:
            titles[language] = _add_markdown(package, language, path)
    titles |= {language: "" for language in own_pdfs if language not in titles}
    if not titles:
        package.warn("it has no statement.md, so the package's statement is only a title")
        titles["en"] = " ".join(problem.title.split())
        package.add(f"{_folder(package)}/problem.en.tex", _heading(titles["en"]))
    elif package.is_legacy and not texts.keys() - own_latex.keys():
        if own_pdfs:
            package.copy("problem.pdf", next(iter(own_pdfs.values())))
        else:
            package.warn("DOMjudge does not read its LaTeX statement; upload a PDF of that")
    return titles


def _copy_own(package: Package, *statements: dict[str, Path]) -> None:
    """With all that lies beside them, since there is no telling what LaTeX reads."""
    names = {
        path: f"problem.{language}{path.suffix}"
        for by_language in statements
        for language, path in by_language.items()
    }
    for folder in sorted({path.parent for path in names}):
        for name, path in files_under(folder):
            if path.suffix != ".md":
                package.copy(f"{_folder(package)}/{names.get(path, name)}", path)


def _add_markdown(package: Package, language: str, path: Path) -> str:
    """Returns the title, which may come from the text."""
    problem, name = package.problem, f"problem.{language}.tex"
    is_main = path == statement_file(problem)
    statement = parse_statement(package.prepared, None if is_main else path)
    title = problem.title if statement.title == problem.id else statement.title
    title, body = " ".join(title.split()), _body(statement, package)
    package.add(f"{_folder(package)}/{name}", f"{_heading(title)}\n{body.strip()}\n")
    package.account_for(path)
    trees = (SyntaxTreeNode(part) for part in statement.parts if not isinstance(part, Sample))
    for doubt in dict.fromkeys(doubt for tree in trees for doubt in doubts(tree)):
        package.warn(f"in its {name}, {doubt}")
    if unusual := sorted(set(_NEEDS_A_FONT.findall(escaped(title) + body))):
        package.warn(f"to print its {name}, LaTeX needs a font with {listed(unusual, 5)}")
    if package.is_legacy and is_main:
        # This is what DOMjudge shows to teams, who have no named files there.
        on_streams = statement._replace(problem=problem.with_rules(files=IoFiles()))
        package.add("problem.html", render_html([on_streams]))
    return title


def _body(statement: ParsedStatement, package: Package) -> str:
    def copied_image(node: SyntaxTreeNode) -> str:
        path = statement.image(str(node.attrs["src"]))
        package.account_for(*filter(None, [path]))
        if path and path.suffix.lower() in _IMAGE_TYPES:
            stored = package.images
            name = stored.setdefault(
                path, safe_name(path.stem, stored.values(), path.suffix.lower())
            )
            package.add(f"{_folder(package)}/{name}", path.read_bytes())
            return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"
        if path:
            package.warn(
                f"the image '{path.name}' is left out of the LaTeX, which takes only PNG and JPEG"
            )
        return escaped(f"[image: {node.content}]")

    sample_count = sum(isinstance(part, Sample) for part in statement.parts)
    # Otherwise all the samples follow the text.
    are_placed = not package.is_legacy and sample_count == len(package.problem.samples)
    are_placed = are_placed and not statement.dialogues
    sample = "\\nextsample\n\n" if are_placed else ""
    return "".join(
        sample if isinstance(part, Sample) else latex(SyntaxTreeNode(part), copied_image)
        for part in statement.parts
    )


def _folder(package: Package) -> str:
    return "problem_statement" if package.is_legacy else "statement"


def _heading(title: str) -> str:
    return f"\\problemname{{{escaped(title)}}}\n%% plainproblemname: {title}\n"
