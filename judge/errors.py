"""The failures that are not a solution's: each maps to one exit status."""

from collections.abc import Iterable

from judge.display import listed


class JudgeError(Exception):
    """The judge, or one of a problem's own programs, failed. Exit status 3."""


class UsageError(JudgeError):
    """Bad usage or a bad workspace; the message names the file and the cause. Exit status 2."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint to end a message with: the nearest choice, or else the choices."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    for match in get_close_matches(word.lower()[:100], by_lower_case, n=1):
        return f"; did you mean '{by_lower_case[match]}'?"
    return f"; choose from {listed(by_lower_case.values(), 20)}" if by_lower_case else ""
