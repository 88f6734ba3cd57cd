"""The full story of one unexpected result, as plain text."""

from collections.abc import Iterator

from judge.display import printable
from judge.model.report import SolutionResult


def failure_lines(result: SolutionResult) -> Iterator[str]:
    failure = result.first_failure
    yield from _lines(result.message)
    if failure:
        yield from _lines(failure.message)
    if failure and (evidence := failure.evidence):
        yield from block("input", evidence.input)
        if difference := evidence.difference:
            yield from block("expected", difference.expected or "(nothing)")
            yield from block("output", difference.actual or "(nothing)")
        yield from block("transcript (> solution, < interactor)", evidence.transcript)
        yield from block("stderr", evidence.stderr)
    if result.reproduce:
        yield f"reproduce: {printable(result.reproduce)}"


def block(label: str, text: str) -> Iterator[str]:
    if text:
        yield f"{label}:"
        yield from (f"  | {line}" for line in _lines(text))


def _lines(text: str) -> list[str]:
    return printable(text, keep_lines=True).split("\n") if text else []
