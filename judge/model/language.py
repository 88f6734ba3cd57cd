"""How programs in one language are built and run. `docs/languages.md` explains each key."""

import os
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

PLACEHOLDERS = ("tool", "folder", "main", "sources", "binary", "class", "heap_mib", "stack_kib")


class Language(Struct, frozen=True):
    name: str
    extensions: tuple[str, ...]
    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    env: dict[str, str] = {}
    time_factor: float = 1.0
    shebang: str = ""
    headers: tuple[str, ...] = ()
    rename: str = ""
    runtime_mib: int = 0
    probe: tuple[str, ...] = ()
    probe_pattern: str = r"^(/.*)$"
    reads: tuple[str, ...] = ()
    install: str = ""
    exception_pattern: str = ""
    out_of_memory_pattern: str = ""
    self_test: str = ""
    # Those of the keys above that are not the judge's own defaults, as they were stated.
    stated: dict[str, Any] = {}
    # The version of the language that a package asks for, in place of the default.
    standard: str = ""


def language_of(file_name: str, languages: Mapping[str, Language]) -> Language | None:
    """By extension. Letter case matters only where it tells two apart, as in `.c` and `.C`."""
    suffix = os.path.splitext(file_name)[1]
    for candidate in (suffix, suffix.lower()):
        for language in languages.values():
            if candidate in language.extensions:
                return language
    return None
