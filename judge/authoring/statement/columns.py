"""Samples that were shown side by side, and lost their table when they were copied."""

import re
from itertools import takewhile

from judge.authoring.statement.answers import read_answer
from judge.authoring.statement.bodies import (
    UnsureError,
    blocks,
    joined,
    loose_rows,
    unmarked,
)
from judge.authoring.statement.legend import Legend
from judge.authoring.statement.prose import is_sentence
from judge.authoring.statement.sections import Line, Section

Pair = tuple[str, str]

_TABLE_RULE = re.compile(r"[-:| ]*+")
_GAP = re.compile(r"\S(?:\t| {3})")


def side_by_side(section: Section, legend: Legend) -> list[Pair]:
    fenced = blocks(section)
    if len(fenced) == 2:
        return [(fenced[0], fenced[1])]
    rows = [row for row in loose_rows(section) if not _is_table_rule(row)]
    pairs: list[Pair] = []
    if section.label.lstrip("#* ").startswith("№"):
        pairs = _numbered(rows)
    elif halves := _halves(rows):
        given = unmarked(halves[0], section, legend)
        right = section._replace(lines=[Line(row) for row in halves[1]])
        pairs = [(given, read_answer(right, given, legend))]
    if not pairs:
        raise UnsureError(
            "an input and its output were side by side, and nothing shows where one ends"
        )
    return pairs


def _is_table_rule(row: str) -> bool:
    return "|" in row and "--" in row and _TABLE_RULE.fullmatch(row) is not None


def _numbered(rows: list[str]) -> list[Pair]:
    """A browser copies a row as its number and its cells, with tabs between them."""
    records: list[list[str]] = []
    for row in takewhile(str.strip, joined(rows).split("\n")):
        if row.startswith(number := f"{len(records) + 1}\t"):
            records.append([row.removeprefix(number)])
        elif records:
            records[-1].append(row)
    pairs = []
    for record in records:
        cells = re.split("\t+", "\n".join(row.strip() for row in record))
        # Indented rows were aligned by hand, so those after the gap may be of either column.
        is_aligned = any(row.startswith("\t") for row in record)
        if len(cells) != 2 or (is_aligned and "\n" in cells[1]):
            return []
        pairs.append((joined(cells[0].split("\n")), joined(cells[1].split("\n"))))
    return pairs


def _halves(rows: list[str]) -> tuple[list[str], list[str]] | None:
    dividers = [at for at, row in enumerate(rows) if row.strip(" ") in ("|", "\t")]
    if len(dividers) == 1:
        return rows[: dividers[0]], rows[dividers[0] + 1 :]
    text = joined(rows).rstrip("\n")
    if _GAP.search(text):
        left, _, right = text.partition("\t")
        is_clear = right and "\n" not in right and "\t" not in right.strip()
        return (left.split("\n"), [right.strip()]) if is_clear else None
    parts = re.split(r"\n\n+", text)
    parts[2:] = takewhile(lambda part: not is_sentence(part), parts[2:])
    if len(parts) == 1:
        parts = text.split("\n")
    if len(parts) != 2 or (is_sentence(parts[1]) and not is_sentence(parts[0])):
        return None
    return parts[0].split("\n"), parts[1].split("\n")
