"""The built-in languages."""

from judge.formats.strings import default_workspace

LANGUAGES = default_workspace().languages
