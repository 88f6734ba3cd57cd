"""The text above the samples, which tells what they may hold."""

from itertools import pairwise

from judge.authoring.statement.prose import words
from judge.authoring.statement.vocabulary import finder

_BLANK_LINES = finder("blank_lines")


class Legend:
    def __init__(self, text: str) -> None:
        every = words(text)
        self.has_blank_lines = _BLANK_LINES.search(text) is not None
        self._words = frozenset(every)
        self._runs = _runs(every)

    def quotes(self, line: str) -> bool:
        """Whether the line may be a message that the statement asks for."""
        own = words(line)
        return _runs(own) <= self._runs if len(own) >= 3 else self._words.issuperset(own)


def _runs(every: list[str]) -> frozenset[tuple[str, str]]:
    # A single letter may stand for a number.
    return frozenset(pairwise(word for word in every if len(word) > 1))
