"""Fill in a language's commands for one program."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.display import KIB, MIB
from judge.model.job import Source
from judge.model.limits import Limits
from judge.programs.toolchain import Toolchain
from judge.sandbox.launch import Launch
from judge.sandbox.rlimits import stack_bytes

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
_BINARY = "a.out"
# The JVM refuses a larger one.
_MAX_STACK_BYTES = 1024 * MIB


class Executable(NamedTuple):
    source: Source
    toolchain: Toolchain
    # The build in the cache; "." while it is being built.
    folder: str

    @property
    def quickest_launcher(self) -> str:
        language = self.source.language
        return "warm" if language.name == "python" and language.run[1:] == ("{main}",) else "fresh"

    def launch(self, limits: Limits, args: Sequence[str] = ()) -> Launch:
        return self.command(self.source.language.run, limits, args)

    def command(self, template: Sequence[str], limits: Limits, args: Sequence[str] = ()) -> Launch:
        language, memory_mib = self.source.language, limits.memory_bytes // MIB
        values = {
            "folder": self.folder,
            "main": f"{self.folder}/{self.source.main}",
            "binary": f"{self.folder}/{_BINARY}",
            "class": self.source.main_class,
            "heap_mib": str(max(memory_mib - language.runtime_mib, memory_mib // 4, 8)),
            # A little is held back for the frames that a runtime does not count.
            "stack_kib": str(min(stack_bytes(limits), _MAX_STACK_BYTES) * 15 // 16 // KIB),
        }

        def filled(text: str) -> str:
            return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)

        argv = [self.toolchain.tools.get(template[0]) or filled(template[0])]
        for word in template[1:]:
            if word == "{sources}":
                argv += [f"{self.folder}/{name}" for name in self.source.sources]
            else:
                argv.append(filled(word))
        env = {key: filled(value) for key, value in language.env.items()}
        env.setdefault("PATH", f"{self.toolchain.search_path}:{_SYSTEM_PATH}".lstrip(":"))
        own = () if self.folder == "." else (self.folder,)
        return Launch((*argv, *args), limits, env, (*self.toolchain.readable, *own))
