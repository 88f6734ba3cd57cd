"""Write the nodes of a parsed statement as a package's Markdown, or as its LaTeX."""

import html
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType

from markdown_it.tree import SyntaxTreeNode

# `judge statement` has already turned these into HTML.
_SCRIPT = re.compile(r"<(su[bp])>(.*)</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>$|~^&{]|^[#+=-]|(?<=\d)[.)](?= |$)")
_LATEX_SIGNS = {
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


class Dialect(ABC):
    # What stands where a sample is shown.
    sample: str
    image_types: tuple[str, ...]
    # By the type of a node: what comes before its content, and what after.
    around: Mapping[str, tuple[str, str]]

    def write(self, kind: str, node: SyntaxTreeNode, children: list[str]) -> str:
        content = "".join(children)
        if kind == "text":
            return self.text(node.content)
        if kind == "formula":
            formula = f"{node.markup}{' '.join(node.content.split())}{node.markup}"
            is_block = node.token and node.token.block
            return f"{formula}\n\n" if is_block else formula
        if kind == "html_inline":
            if (script := _SCRIPT.fullmatch(node.content)) is None:
                return "".join(self.around["hardbreak"])
            kind, content = script[1], self.text(html.unescape(_TAG.sub("", script[2])))
        if kind in self.around:
            before, after = self.around[kind]
            return before + content + after
        return self.special(kind, node, children)

    @abstractmethod
    def text(self, plain: str) -> str: ...

    @abstractmethod
    def image(self, name: str, description: str) -> str: ...

    @abstractmethod
    def special(self, kind: str, node: SyntaxTreeNode, children: list[str]) -> str:
        """For a type that `around` lacks."""


class Markdown(Dialect):
    sample = "{{nextsample}}\n\n"
    image_types = (".png", ".jpg", ".jpeg", ".svg")
    around = MappingProxyType(
        {
            "paragraph": ("", "\n\n"),
            "em": ("*", "*"),
            "strong": ("**", "**"),
            "s": ("<del>", "</del>"),
            "sub": ("<sub>", "</sub>"),
            "sup": ("<sup>", "</sup>"),
            "softbreak": ("\n", ""),
            "hardbreak": ("<br>", ""),
            "hr": ("***\n\n", ""),
            "tr": ("|", "\n"),
            "th": (" ", " |"),
            "td": (" ", " |"),
            "table": ("", "\n"),
        }
    )

    def text(self, plain: str) -> str:
        return _MARKDOWN_MARKS.sub(r"\\\g<0>", plain)

    def image(self, name: str, description: str) -> str:
        return f"![{self.text(description)}]({name})"

    def special(self, kind: str, node: SyntaxTreeNode, children: list[str]) -> str:
        content = "".join(children)
        match kind:
            case "heading":
                return f"{'#' * int(node.tag[1])} {content}\n\n"
            case "code_inline":
                space = " " * ("`" in node.content)
                return f"{node.markup}{space}{node.content}{space}{node.markup}"
            case "fence" | "code_block":
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.content))])
                return f"{fence}\n{node.content}{fence}\n\n"
            case "link":
                return f"[{content}](<{node.attrs['href']}>)"
            case "blockquote":
                return textwrap.indent(content.rstrip(), "> ", lambda _: True) + "\n\n"
            case "bullet_list" | "ordered_list":
                first = int(node.attrs.get("start", 1))
                marks = (
                    f"{first + n}. " if kind == "ordered_list" else "- "
                    for n in range(len(children))
                )
                items = (
                    mark + textwrap.indent(item, " " * len(mark)).strip()
                    for mark, item in zip(marks, children, strict=True)
                )
                return "\n".join(items) + "\n\n"
            case "thead":
                return f"{content}|{'---|' * len(node.children[0].children)}\n"
        return content


class Latex(Dialect):
    sample = ""
    image_types = (".png", ".jpg", ".jpeg")
    around = MappingProxyType(
        {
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
            "list_item": ("\\item ", ""),
        }
    )

    def text(self, plain: str) -> str:
        return "".join(_LATEX_SIGNS.get(character, character) for character in plain)

    def image(self, name: str, description: str) -> str:
        return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"

    def heading_of_problem(self, title: str) -> str:
        return f"\\problemname{{{self.text(title)}}}\n%% plainproblemname: {title}\n\n"

    def special(self, kind: str, node: SyntaxTreeNode, children: list[str]) -> str:
        content = "".join(children)
        match kind:
            case "heading":
                return f"\\{'sub' * (int(node.tag[1]) > 2)}section*{{{content}}}\n\n"
            case "code_inline":
                return f"\\texttt{{{self.text(node.content)}}}"
            case "fence" | "code_block":
                code = node.content.replace("\\end{verbatim}", "\\end {verbatim}")
                return f"\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n"
            case "link":
                address = re.sub("[#%]", r"\\\g<0>", str(node.attrs["href"]))
                return f"\\href{{{address}}}{{{content}}}"
            case "tr":
                return " & ".join(children) + " \\\\ \\hline\n"
            case "table":
                columns = "|l" * len(node.children[0].children[0].children) + "|"
                return f"\\begin{{tabular}}{{{columns}}}\n\\hline\n{content}\\end{{tabular}}\n\n"
        return content
