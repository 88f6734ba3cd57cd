"""Which ways through its code the reference takes on an input: for Python, C and C++."""

import os
import struct
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.cases.strengthen import tracer
from judge.display import KIB
from judge.files.cache import Cache
from judge.grading.execution import Execution
from judge.model.job import Source
from judge.programs.harness import beside_main
from judge.sources import python

_TRACER = "__tracer__.py"
# The library's headers, whose paths are absolute, are left out.
_COVERAGE_FLAGS = ("--coverage", "-fprofile-exclude-files=^/")
_COVERAGE_ENV = {"GCOV_PREFIX": ".", "GCOV_PREFIX_STRIP": "999"}
# The records of a .gcda file, as in GCC's gcov-io.h.
_FUNCTION_TAG, _COUNTS_TAG = 0x01000000, 0x01A10000
_FUNCTION_WORDS = 3


def instrumented(source: Source, cache: Cache) -> Source | None:
    """The same program, made to tell its paths. None if its language cannot."""
    language = source.language
    if language.family == python.FAMILY:
        call = f"\n\ntrace({os.path.basename(source.main)!r})\n"
        text, main = (
            Path(tracer.__file__).read_bytes() + call.encode(),
            beside_main(source, _TRACER),
        )
        files = source.files | {main: cache.store([text])}
        return replace(source, files=files, main=main, harnessed=source.own_files)
    if language.headers and language.build:
        build, env = (*language.build, *_COVERAGE_FLAGS), language.env | _COVERAGE_ENV
        return replace(source, language=replace(language, build=build, env=env))
    return None


def steps_of(execution: Execution) -> Iterator[tuple[str, int]]:
    """Each step that it took, by any name, and how often."""
    if execution.executable.source.main.endswith(_TRACER):
        said = execution.run.files.stderr_ends(256 * KIB)[1].decode(errors="replace")
        _, mark, steps = said.rpartition(tracer.MARK)
        for word in steps.split() if mark else ():
            name, _, count = word.partition("=")
            if count.isdecimal():
                yield name, int(count)
        return
    for name in os.listdir(execution.run.files.work):
        if name.endswith(".gcda") and (path := execution.run.files.written(name)):
            counts = enumerate(counts_in(Path(path).read_bytes()))
            yield from ((f"{name}:{number}", count) for number, count in counts if count)


def counts_in(data: bytes) -> list[int]:
    """Since GCC 12 a record's length is in bytes, and one that is all zeros is left out."""
    words = struct.unpack(f"={len(data) // 4}i", data[: len(data) // 4 * 4])
    if _FUNCTION_TAG not in words[:-1]:
        return []
    at, counts = words.index(_FUNCTION_TAG), list[int]()
    stated = (words[n + 1] for n in range(at, len(words) - 1) if words[n] == _FUNCTION_TAG)
    unit = 1 if next(filter(None, stated), 0) == _FUNCTION_WORDS else 4
    while at + 1 < len(words):
        tag, length = words[at], words[at + 1] // unit
        if tag == _COUNTS_TAG and length < 0:
            counts += [0] * min(-length // 2, 1 << 16)
        elif tag == _COUNTS_TAG:
            counts += (low & 0xFFFFFFFF for low in words[at + 2 : at + 2 + length : 2])
        at += 2 + max(length, 0)
    return counts
