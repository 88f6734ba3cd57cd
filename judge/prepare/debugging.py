"""A solution as `--debug` builds it, with limits to suit."""

from msgspec.structs import replace

from judge.display import MIB
from judge.model.job import Source
from judge.model.limits import Limits
from judge.spec.languages import BUILD_PLACEHOLDER

_TIME_FACTOR = 10
_MEMORY_FACTOR = 3
# AddressSanitizer holds back this much of what is freed, to notice a later use of it.
_QUARANTINE_BYTES = 256 * MIB
# With these, a failed assertion and undefined behaviour inside a header come with their callers.
_SANITIZER_OPTIONS = (("ASAN_OPTIONS", "handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1"))


def for_debugging(source: Source, limits: Limits) -> tuple[Source, Limits]:
    """A language with no `debug` command keeps its build, and so its limits."""
    language = replace(source.language, is_debugging=True)
    if language.debug:
        build = tuple(
            word
            for debug_word in language.debug
            for word in (language.build if debug_word == BUILD_PLACEHOLDER else (debug_word,))
        )
        env = {key: f"{ours}:{language.env.get(key, '')}" for key, ours in _SANITIZER_OPTIONS}
        language = replace(language, build=build, env=language.env | env)
        limits = replace(
            limits,
            time_s=limits.time_s * _TIME_FACTOR,
            memory_bytes=limits.memory_bytes * _MEMORY_FACTOR + _QUARANTINE_BYTES,
        )
    return replace(source, language=language), limits
