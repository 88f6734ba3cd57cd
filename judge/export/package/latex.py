"""Write a parsed statement in the subset of LaTeX that every reader of packages must support."""

import re
from collections.abc import Callable, Iterator

from markdown_it.tree import SyntaxTreeNode

_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]"},
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≠": r"$\ne$",
    "−": "$-$",
    "×": r"$\times$",
    "→": r"$\to$",
    "…": r"\ldots{}",
}
# By the type of a node: what comes before its content, and what after.
_AROUND = {
    "paragraph": ("", "\n\n"),
    "em": (r"\emph{", "}"),
    "strong": (r"\textbf{", "}"),
    "s": (r"\sout{", "}"),
    "sub": (r"$_{\text{", "}}$"),
    "sup": (r"$^{\text{", "}}$"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
    "hr": ("\\bigskip\n\n", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
}
# Browsers' typesetters know these commands, and LaTeX does not.
_WEB_COMMANDS = {r"\lt": "<", r"\gt": ">"}
_IN_FORMULAS = _WEB_COMMANDS | {sign: _SIGNS[sign].strip("$") + " " for sign in "%≤≥≠−×→…"}
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)|[%≤≥≠−×→…]")
_ENVIRONMENT = re.compile(r"\\begin\{.*\\end\{|\\substack\{.*\}")
_OUTER_ENVIRONMENT = re.compile(r"\\(begin|end)\{(align|gather)\*?\}")
# In characters, roughly: the width of the page, and the padding of a table's column.
_LINE_WIDTH, _PADDING = 75, 3


def escaped(text: str) -> str:
    signs = "".join(_SIGNS.get(character, character) for character in text)
    # TeX would join two hyphens into a dash.
    return re.sub("-(?=-)", "-{}", signs)


def latex(node: SyntaxTreeNode, image: Callable[[SyntaxTreeNode], str]) -> str:
    """`image` gives what stands for an image."""
    if node.type == "image":
        return image(node)
    if not node.children and (leaf := _leaf(node)) is not None:
        return leaf
    children = [latex(child, image) for child in node.children]
    content = "".join(children)
    match node.type:
        case "heading":
            command = "section" if node.tag in ("h1", "h2") else "subsection"
            return f"\\{command}*{{{content}}}\n\n"
        case "link":
            address = re.sub("[#%]", r"\\\g<0>", str(node.attrs["href"]))
            return f"\\href{{{address}}}{{{content}}}"
        case "list_item":
            is_offset = node.parent is not None and "start" in node.parent.attrs
            return f"\\item{_number_of(node) if is_offset else ''} {content}"
        case "tr":
            return " & ".join(children) + " \\\\ \\hline\n"
        case "table":
            columns = f"|{'|'.join(_columns(node))}|"
            return f"\\begin{{tabular}}{{{columns}}}\n\\hline\n{content}\\end{{tabular}}\n\n"
    before, after = _AROUND.get(node.type, ("", ""))
    return before + content + after


def _number_of(item: SyntaxTreeNode) -> str:
    assert item.parent is not None
    return f"[{int(item.parent.attrs['start']) + item.siblings.index(item)}.]"


def _columns(table: SyntaxTreeNode) -> list[str]:
    """If the table is wider than the page, its wide columns wrap, and share what room is left."""
    rows = [row.children for part in table.children for row in part.children]
    widths = [
        _PADDING + max(len(cell.children[0].content) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    if sum(widths) <= _LINE_WIDTH:
        return ["l"] * len(widths)
    narrow = [width for width in widths if width <= _LINE_WIDTH / len(widths)]
    room = (_LINE_WIDTH - sum(narrow)) / (len(widths) - len(narrow))
    wrapped = f"p{{{max(1, room - _PADDING) / _LINE_WIDTH:.2f}\\textwidth}}"
    return ["l" if width in narrow else wrapped for width in widths]


def _leaf(node: SyntaxTreeNode) -> str | None:
    match node.type:
        case "text":
            return escaped(node.content)
        case "code_inline":
            return "\\texttt{" + escaped(node.content).replace("'", r"\textquotesingle{}") + "}"
        case "fence" | "code_block":
            code = node.content.replace("\\end{verbatim}", "\\end {verbatim}")
            return f"\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n"
        case "formula":
            formula = f"{node.markup}{_formula(node.content, node.markup == '$$')}{node.markup}"
            return f"{formula}\n\n" if node.block else formula
    return None


def _formula(source: str, is_display: bool) -> str:
    source = _COMMAND.sub(lambda found: _IN_FORMULAS.get(found[0], found[0]), source)
    # Inside `$$`, LaTeX takes only the inner forms of these, and breaks no line without one.
    source = " ".join(_OUTER_ENVIRONMENT.sub(r"\\\1{\2ed}", source).split())
    if is_display and "\\\\" in _ENVIRONMENT.sub("", source):
        return f"\\begin{{gathered}}{source}\\end{{gathered}}"
    return source


def doubts(tree: SyntaxTreeNode) -> Iterator[str]:
    """What may not come out of LaTeX as it does in the booklet."""
    for node in tree.walk():
        if node.type == "s":
            yield "struck-out text needs the package ulem, which BAPCtools does not load"
        elif node.type in ("fence", "code_block"):
            if max(map(len, node.content.split("\n"))) > _LINE_WIDTH:
                yield f"a line of code of over {_LINE_WIDTH} characters may run off the page"
        elif node.type == "formula" and node.markup == "$$":
            lines = re.sub(r"\\[A-Za-z]+", "x", node.content).split("\\\\")
            if max(len(re.sub(r"[\s{}^_]", "", line)) for line in lines) > _LINE_WIDTH:
                yield "a wide formula may run off the page"
