"""Bring pasted text, Markdown or HTML to one form: Markdown with its samples one under another.

`html.parser` is not used: it takes the `<n` of `1<n` for a tag, and some versions of it are
quadratic on unclosed tags.
"""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from judge.statement.fences import fenced, stacked_sample, stretches
from judge.statement.sections import INPUTS, HeadingKind, read_heading, sample_columns

_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]"
)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_ODD_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_MARGIN = re.compile(r" {0,4}(?://+|#(?![#\w])|\*(?=\s|$)|>|--(?!-))")
_LINE_BREAK = re.compile(r" ?</?br ?/?> ?", re.IGNORECASE)
_CODE_TAG = re.compile(r"</?(?:pre|code|samp|tt|p)>|`")
_PARAGRAPHS = "p|div|section|article|main|ul|ol|dl|dt|dd|blockquote|center|details|summary|hr|table"
_HIDDEN = "script|style|head|button|nav|svg|annotation"
_OTHERS = (
    "h[1-6]|pre|textarea|br|li|tr|td|th|sup|sub|img|a|b|i|u|em|strong|span|font|code|tt|var|samp|"
    "kbd|small|big|nobr|label|html|body|tbody|thead|header|footer|meta|link|figure|figcaption"
)
_ATTRIBUTE = r"""\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)|(?<=nowrap))"""
_TAG = re.compile(
    rf"<(/?)({_PARAGRAPHS}|{_HIDDEN}|{_OTHERS})((?:{_ATTRIBUTE})*+)\s*+/?>|<!(?:--|doctype)[^<>]*+>",
    re.IGNORECASE,
)
_STRUCTURE = re.compile(r"</(?:p|pre|div|td|li|h[1-6])>|</?br ?/?>$", re.IGNORECASE | re.MULTILINE)
_ENTITY = re.compile(r"&(?:\w{2,10}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_SOURCE = re.compile(r"""\bsrc=["']([^"']{1,500})["']""")
_NOTHING = re.compile("")
_NEWLINE = re.compile(r"\A\n")
_LINE_END = re.compile(r"\A[ \t]*+\n[ \t]*")
_ANY_SPACE = re.compile(r"\A\s+")
_OPENINGS = {"li": "\n- ", "sup": "^", "sub": "_"}


def cleaned(pasted: str) -> str:
    rows = _without_margins(_plain_characters(pasted).split("\n"))
    parts = []
    for stretch in stretches(rows):
        if stretch.opening:
            parts.append("\n".join([stretch.opening, *stretch.rows, stretch.closing]))
        elif stretch.rows:
            text = "\n".join(_with_tables_stacked(stretch.rows))
            parts.append(_tidied(as_markdown(text)) if _is_html(text) else text)
    return _plain_characters("\n".join(parts)).strip("\n") + "\n"


def _plain_characters(text: str) -> str:
    return _INVISIBLE.sub("", _ODD_SPACE.sub(" ", _ODD_LINE_END.sub("\n", text)))


def _is_html(text: str) -> bool:
    """Tags that first appear under a plain "Sample Input" are that sample's data."""
    for row in text.split("\n"):
        if has_html(row) or "<pre" in row:
            return has_html(text)
        if (heading := read_heading(row)) and heading.kind is HeadingKind.SAMPLE_INPUT:
            return "</pre>" in text or (row.lstrip()[0] in "#*" and has_html(text))
    return False


def _tidied(markdown: str) -> str:
    """Without the runs of blank lines that nested tags leave."""
    parts = []
    for stretch in stretches(markdown.split("\n")):
        if stretch.opening:
            parts += [stretch.opening, *stretch.rows, stretch.closing]
        else:
            for is_text, rows in groupby(stretch.rows, lambda row: bool(row.strip())):
                parts += rows if is_text else [""]
    return "\n".join(parts)


def _without_margins(rows: list[str]) -> list[str]:
    """A statement may be quoted with `>`, or be a run of line comments."""
    margins = []
    margin = ""
    for row in rows:
        if row.strip():
            margin = found[0].strip() if (found := _MARGIN.match(row)) else ""
        margins.append(margin)
    result = []
    for margin, run in groupby(zip(margins, rows, strict=True), lambda pair: pair[0]):
        marked = [row for _, row in run]
        bare = [row.lstrip().removeprefix(margin).removeprefix(" ") for row in marked]
        # The rule keeps whatever follows the run out of its last sample.
        result += [*bare, "", "---", ""] if margin and _holds_samples(bare) else marked
    return result


def _holds_samples(rows: list[str]) -> bool:
    headings = [read_heading(_LINE_BREAK.sub("", row)) for row in rows if row]
    kinds = [heading.kind if heading else None for heading in headings]
    return kinds.count(None) >= 2 and any(kind in (*INPUTS, HeadingKind.COLUMNS) for kind in kinds)


def _with_tables_stacked(rows: list[str]) -> Iterator[str]:
    for is_table, run in groupby(rows, lambda row: "|" in row):
        table = list(run)
        samples = _table_samples(table) if is_table else []
        yield from [_tidied("".join(samples))] if samples else table


def _table_samples(table: list[str]) -> list[str]:
    header, *rows = (re.split(r"(?<!\\)\|", row.strip().strip("|")) for row in table)
    rows = [row for row in rows if "".join(row).strip(" :-")]
    columns = sample_columns(header)
    if not columns or any(len(row) != len(header) for row in rows):
        return []
    pairs = [[_cell_text(row[index]) for index in columns] for row in rows]
    # A row with an empty cell continues the row above, and then so may any other.
    is_clear = all(given and answer for given, answer in pairs)
    return [stacked_sample(*pair) for pair in pairs] if is_clear else []


def _cell_text(cell: str) -> str:
    return unescaped(_LINE_BREAK.sub("\n", _CODE_TAG.sub("", cell))).replace("\\|", "|").strip()


def has_html(text: str) -> bool:
    return _STRUCTURE.search(text) is not None


def as_markdown(source: str) -> str:
    page = _Page()
    position = 0
    for tag in _TAG.finditer(source):
        page.text(source[position : tag.start()])
        position = tag.end()
        if tag[2]:
            page.tag(tag[2].lower(), tag[3], opens=not tag[1])
    page.text(source[position:])
    return page.finished()


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


class _Page:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hidden_by = ""
        self._preformatted: list[str] | None = None
        self._cells: list[list[str]] = []
        self._columns: tuple[int, int] | None = None
        # The white space that the source may have next only for its own layout.
        self._layout = _NOTHING

    def text(self, source: str) -> None:
        source = self._layout.sub("", source, count=1)
        if source and not self._hidden_by:
            self._layout = _NOTHING
            self._write(unescaped(source))

    def tag(self, name: str, attributes: str, *, opens: bool) -> None:
        if self._hidden_by:
            self._hidden_by = "" if name == self._hidden_by and not opens else self._hidden_by
        elif name in _HIDDEN.split("|"):
            self._hidden_by = name if opens else ""
        elif name in ("pre", "textarea"):
            self._end_preformatted()
            self._preformatted = [] if opens else None
            self._layout = _NOTHING
        elif name == "br" or (self._preformatted and name in ("div", "p") and not opens):
            self._write("\n")
            self._layout = _LINE_END if self._preformatted is None else _NEWLINE
        elif self._preformatted is None:
            self._layout_tag(name, attributes, opens=opens)

    def finished(self) -> str:
        self._end_preformatted()
        self._end_row()
        return "".join(self._parts)

    def _layout_tag(self, name: str, attributes: str, *, opens: bool) -> None:
        if name in ("tr", "table"):
            self._end_row()
            self._columns = self._columns if name == "tr" else None
        elif name in ("td", "th") and opens:
            self._cells.append([])
            self._layout = _ANY_SPACE
        elif name in _PARAGRAPHS.split("|"):
            self._break("\n\n")
        elif re.fullmatch("h[1-6]", name):
            self._break(f"\n\n{'#' * int(name[1])} " if opens else "\n\n")
        elif name == "img" and (source := _SOURCE.search(attributes)):
            self._write(f"![]({source[1]})")
        elif opens and name in _OPENINGS:
            self._break(_OPENINGS[name])

    def _break(self, text: str) -> None:
        self._write(text)
        self._layout = _ANY_SPACE

    def _write(self, text: str) -> None:
        if self._preformatted is not None:
            self._preformatted.append(text)
        else:
            (self._cells[-1] if self._cells else self._parts).append(text)

    def _end_preformatted(self) -> None:
        if self._preformatted is not None:
            text, self._preformatted = "".join(self._preformatted), None
            self._write(text if self._cells and self._columns else fenced(text))

    def _end_row(self) -> None:
        cells, self._cells = ["".join(cell) for cell in self._cells], []
        if columns := sample_columns(cells):
            self._columns = columns
        elif self._columns and len(cells) > self._columns[1]:
            self._write(stacked_sample(*(cells[index] for index in self._columns)))
        elif any("\n" in cell.strip() for cell in cells):
            # The table only lays the page out.
            self._write("\n\n".join(["", *cells, ""]))
        elif cells:
            self._write("| " + " | ".join(cell.strip() for cell in cells) + " |\n")
