"""One self-contained page of statements, each with the limits and samples that are judged."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path
from string import ascii_uppercase

from judge.authoring.booklet.markup import Markup
from judge.authoring.booklet.samples import with_samples
from judge.authoring.new import STATEMENT_FILE
from judge.authoring.statement import facts
from judge.authoring.statement.reading import MAX_STATEMENT_BYTES
from judge.authoring.statement.samples import Sample
from judge.authoring.statement.sections import read_heading
from judge.display import KIB, size
from judge.errors import UsageError
from judge.files.names import saved_as
from judge.files.text import read_text, shown
from judge.model.problem import Limits, Problem
from judge.prepare.problem import PreparedProblem
from judge.spec.scalars import ByteCount, Seconds

Warn = Callable[[str], None]

_MAX_SAMPLE_BYTES = 256 * KIB
# A longer line would wrap in a box of half the page's width, and a longer sample spans pages.
_WIDEST_BESIDE = 40
_MOST_LINES_UNBROKEN = 30
_PACKAGE_STATEMENTS = ("*statement/problem.en.md", "*statement/problem*.md")
_TITLE = re.compile(r"\s*+(?:# +(.*)|(.+)\n=++ *+)(?:\n|$)")
_OWN_LETTER = re.compile(r"^(?:Problem )?[A-Z][0-9]?(?:\.|:| -) +(?=\S)")
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def render_html(problems: Sequence[PreparedProblem], warn: Warn) -> bytes:
    is_booklet = len(problems) > 1
    articles = [
        _article(each, f"{letter(index)}. " if is_booklet else "", warn)
        for index, each in enumerate(problems)
    ]
    title = "Problems" if is_booklet else problems[0].problem.title
    return (
        '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n"
        f"<style>\n{Path(__file__).with_name('page.css').read_text()}</style>\n"
        f"</head>\n<body>\n{''.join(articles)}</body>\n</html>\n"
    ).encode(errors="replace")


def letter(index: int) -> str:
    """A to Z, then AA."""
    rounds, place = divmod(index, len(ascii_uppercase))
    return (letter(rounds - 1) if rounds else "") + ascii_uppercase[place]


def _article(prepared: PreparedProblem, label: str, warn: Warn) -> str:
    problem = prepared.problem
    path = statement_file(problem)

    def warn_here(message: str) -> None:
        warn(f"{shown(path)}: {message}")

    text = read_text(path, MAX_STATEMENT_BYTES)
    for difference in _other_limits(text, prepared.limits):
        warn_here(difference)
    markup = Markup(text, path, problem.folder, warn_here)
    title, text = take_title(text, problem)
    samples = printed_samples(prepared)
    if not samples and not problem.interactor:
        warn(f"{problem.id} has no samples in samples/")
    body, number = [], 0
    for part in with_samples(text, samples, warn_here):
        if isinstance(part, Sample):
            number += 1
            body.append(_sample(part, number))
        else:
            body.append(markup.blocks(part))
    rows = "".join(
        f"<div><dt>{name}</dt> <dd>{escape(value)}</dd></div>" for name, value in _facts(prepared)
    )
    heading = markup.inline(title) if title else escape(problem.title)
    heading = label + _OWN_LETTER.sub("", heading) if label else heading
    return (
        f"<article>\n<header><h1>{heading}</h1><dl>{rows}</dl></header>\n"
        f"{''.join(body)}</article>\n"
    )


def statement_file(problem: Problem) -> Path:
    own = saved_as(problem.folder / STATEMENT_FILE)
    others = (path for glob in _PACKAGE_STATEMENTS for path in sorted(problem.folder.glob(glob)))
    if found := next(filter(Path.is_file, (own, *others)), None):
        return found
    raise UsageError(f"{shown(problem.archive or problem.folder)}: it has no {STATEMENT_FILE}")


def take_title(text: str, problem: Problem) -> tuple[str, str]:
    """The text's own title, if the spec has none to take its place, and the rest of the text."""
    first, _, rest = text.lstrip("\n").partition("\n")
    if heading := _TITLE.match(text):
        own = (heading[1] or heading[2] or "").strip()
        if read_heading(own) is None:
            return own if problem.title == problem.id else "", text[heading.end() :]
    return "", rest if first.strip(" #*") == problem.title else text


def _other_limits(text: str, limits: Limits) -> Iterator[str]:
    if (stated := facts.time_limit(text)) and Seconds.parse(stated) != limits.time_s:
        yield f"its text gives the time limit as {stated}, but it is {limits.time_s:g}s"
    if (stated := facts.memory_limit(text)) and ByteCount.parse(stated) != limits.memory_bytes:
        yield f"its text gives the memory limit as {stated}, but it is {size(limits.memory_bytes)}"


def _facts(prepared: PreparedProblem) -> Iterator[tuple[str, str]]:
    problem, limits = prepared.problem, prepared.limits
    yield "Time limit", f"{limits.time_s:g} s"
    yield "Memory limit", size(limits.memory_bytes)
    if problem.files.input:
        yield "Input file", problem.files.input
    if problem.files.output:
        yield "Output file", problem.files.output
    if problem.groups or problem.points != 100:
        yield "Points", f"{problem.points:.10g}"


def printed_samples(prepared: PreparedProblem) -> list[Sample]:
    # An interactor's input is its secret, and no solution ever sees it.
    if prepared.problem.interactor:
        return []
    wanted = [case for case in prepared.problem.cases if case.name in prepared.problem.samples]
    samples = []
    for case in prepared.cases(wanted):
        paths = [Path(blob.path) for blob in (case.input, case.answer)]
        if any(path.stat().st_size > _MAX_SAMPLE_BYTES for path in paths):
            cause = f"a sample to print may have at most {size(_MAX_SAMPLE_BYTES)}"
            raise UsageError(f"{prepared.problem.id}: {case.name}: {cause}; move it to cases/")
        samples.append(Sample(*(path.read_text("utf-8", "replace") for path in paths)))
    return samples


def _sample(sample: Sample, number: int) -> str:
    lines = [text.splitlines() for text in sample]
    is_wide = any(len(line) > _WIDEST_BESIDE for own in lines for line in own)
    is_long = max(map(len, lines)) > _MOST_LINES_UNBROKEN
    # A parser drops one line break after <pre>, which must not be the sample's own.
    boxes = "".join(
        f"<div><h3>Sample {name} {number}</h3><pre>\n{escape(text)}</pre></div>"
        for name, text in zip(("input", "output"), sample, strict=True)
    )
    layout = "stacked" if is_wide or is_long else "beside"
    return f'<section class="sample {layout}">{boxes}</section>\n'
