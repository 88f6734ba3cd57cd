"""What a warm interpreter imports beforehand, for solutions that are called and for tests."""

import sys
from pathlib import Path

from judge.model.job import Source

# The package that runs in the sandbox, on both sides of a test.
BRIDGE_FOLDER = str(Path(__file__).with_name("bridge").resolve())
BRIDGE_START = f"{BRIDGE_FOLDER}/start.py"


def stock_for(source: Source, *modules: str) -> tuple[str, ...]:
    """A launch's `preload`. It is empty if that could hide one of the program's own files."""
    return () if shadows_the_library(source) else (BRIDGE_START, *modules)


def shadows_the_library(source: Source) -> bool:
    stems = {part.partition(".")[0] for name in source.files for part in name.split("/")}
    return "numpy" in stems or not stems.isdisjoint(sys.stdlib_module_names)
