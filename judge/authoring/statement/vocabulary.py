"""The contents of `words.yaml`, ready for matching."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

import yaml

_WORDS: Final = yaml.safe_load(Path(__file__).with_name("words.yaml").read_bytes())


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def any_of(choices: Iterable[str]) -> str:
    """A regular expression that prefers the longest choice."""
    return "(?:" + "|".join(map(re.escape, sorted(choices, key=len, reverse=True))) + ")"


def _split(listing: str) -> list[str]:
    return [phrase.strip() for phrase in listing.split(",")]


def phrases(name: str) -> frozenset[str]:
    return frozenset(_split(_WORDS[name]))


def meanings(name: str) -> Mapping[str, str]:
    """Each phrase of a group, with the key that it is listed under."""
    return {phrase: key for key, listing in _WORDS[name].items() for phrase in _split(listing)}


def finder(name: str) -> re.Pattern[str]:
    return re.compile(any_of(phrases(name)), re.IGNORECASE)
