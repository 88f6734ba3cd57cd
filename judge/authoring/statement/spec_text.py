"""Write the `problem.yaml` of a new problem."""

import sys
from collections.abc import Iterator

import yaml

from judge.authoring.statement.reading import Statement


def spec_text(statement: Statement, problem_id: str) -> str:
    return "\n".join([*_settings(statement, problem_id), "", *_draft(statement.bounds), ""])


def _settings(statement: Statement, problem_id: str) -> Iterator[str]:
    yield _entry("title", statement.title or problem_id)
    for key, stated, example in (
        ("time_limit", statement.time_limit, "2s"),
        ("memory_limit", statement.memory_limit, "256MiB"),
    ):
        yield f"{key}: {stated}" if stated else f"# {key}: {example}  # default: the workspace's"
    if statement.points is not None:
        yield f"points: {statement.points}"
    if statement.files:
        names = zip(("input", "output"), statement.files, strict=True)
        yield "files: {" + ", ".join(_entry(key, name) for key, name in names) + "}"
    yield "# checker: {type: float, tolerance: 1e-6}  # default: tokens"
    yield f"# reference: main.py  # under solutions/{problem_id}/; writes the missing answers"


def _entry(key: str, text: str) -> str:
    """One line, with the text quoted if YAML would take it for anything else."""
    return yaml.safe_dump({key: text}, allow_unicode=True, width=sys.maxsize).rstrip("\n")


def _draft(bounds: dict[str, str]) -> Iterator[str]:
    if bounds:
        yield "# A draft from the statement. Check the bounds, and give `format` the real layout."
    else:
        yield "# Describe the input to have cases validated and generated. For example:"
    layout = list(bounds) or ["N", "a[N]"]
    ranges = bounds or {"N": "1..10^5", "a": "-10^9..10^9"}
    yield "# input:"
    yield "#   format: |"
    yield from (f"#     {line}" for line in layout)
    yield "#   vars:"
    yield from (f"#     {name}: {span}" for name, span in ranges.items())
