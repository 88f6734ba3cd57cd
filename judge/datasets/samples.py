"""From a sample's row to its program."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from judge.datasets.rows import MalformedError, field
from judge.datasets.shapes import Task, continued
from judge.errors import did_you_mean
from judge.model.language import Language

_FENCE = re.compile(r"(?m)^(?P<indent>[ \t]*)(?P<mark>`{3,})[ \t]*(?P<tag>[^\s`]*)[^\n`]*$")
_REASONING = re.compile(r"(?s)\A.*\n *</think>")
_ALIASES = {"python3": "python", "c++": "cpp", "c#": "csharp", "golang": "go", "node": "javascript"}


class Sample(NamedTuple):
    text: str
    is_whole: bool
    # None if the row does not say.
    language: Language | None = None


class _Block(NamedTuple):
    tag: str
    code: str


def sample_of(row: dict[str, Any], languages: Mapping[str, Language]) -> Sample:
    key = next((key for key in ("solution", "completion") if row.get(key) is not None), "")
    if not key:
        raise MalformedError("a sample needs 'completion' or 'solution'")
    name = field(row, "language", str, "")
    if name and _language_called(name, languages) is None:
        raise MalformedError(f"unknown language '{name}'{did_you_mean(name, languages)}")
    return Sample(field(row, key, str), key == "solution", _language_called(name, languages))


def program_for(
    sample: Sample, task: Task, languages: Mapping[str, Language]
) -> tuple[str, Language]:
    language = sample.language or languages["python"]
    if not sample.is_whole and task.prompt:
        return task.prompt + sample.text, language
    # A model that reasons aloud leaves drafts before its answer.
    blocks = list(_blocks(_REASONING.sub("", sample.text)))
    if not blocks:
        return sample.text if sample.is_whole else continued(task.starter, sample.text), language
    tagged = {block: _language_called(block.tag, languages) for block in blocks}
    fitting = [
        block for block, known in tagged.items() if known and known.family == language.family
    ]
    if not fitting and sample.language is None:
        # A reply in another language may end with the shell's command that runs it.
        fitting = [block for block, known in tagged.items() if known and known.name != "bash"]
    fitting = fitting or [block for block in blocks if not block.tag] or blocks
    # An example of its use, or of its output, often follows the program.
    telling = re.compile(rf"\bdef +{task.function}" if task.function or task.tests else r"\w\(")
    *_, last = [block for block in fitting if telling.search(block.code)] or fitting
    return last.code, sample.language or tagged[last] or language


def _blocks(text: str) -> Iterator[_Block]:
    """The last may be cut off. A fence inside a docstring belongs to the program."""
    opening, prose_start = None, 0
    for fence in _FENCE.finditer(text.replace("\r\n", " \n")):
        if opening is None:
            before = text[prose_start : fence.start()]
            if before.count('"""') % 2 == 0 and before.count("'''") % 2 == 0:
                opening = fence
        elif _closes(fence, opening):
            yield _block(opening, text[opening.end() + 1 : fence.start()])
            opening, prose_start = None, fence.end()
    if opening is not None and text[opening.end() :].strip():
        yield _block(opening, text[opening.end() + 1 :])
    elif opening is not None and prose_start == 0:
        # The prompt had opened it.
        yield _Block("", text[: opening.start()])


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    is_deeper = len(fence["indent"]) > len(opening["indent"]) + 3
    return not fence["tag"] and len(fence["mark"]) >= len(opening["mark"]) and not is_deeper


def _block(opening: re.Match[str], code: str) -> _Block:
    lines = (line.removeprefix(opening["indent"]) for line in code.split("\n"))
    return _Block(opening["tag"], "\n".join(lines))


def _language_called(name: str, languages: Mapping[str, Language]) -> Language | None:
    """By its name, or by an extension of its files."""
    name = _ALIASES.get(name.lower(), name.lower())
    by_extension = (known for known in languages.values() if f".{name}" in known.extensions)
    return languages.get(name) or next(by_extension, None)
