"""Build programs in the sandbox, keep the builds by content, and fill in their commands."""

import os
import re
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.display import KIB, MIB, head
from judge.errors import JudgeError
from judge.files.atomic import partial_folder
from judge.files.cache import Cache, blob_at, fingerprint
from judge.model.job import Source
from judge.model.problem import Language, Limits
from judge.programs.toolchain import MissingToolchainError, Toolchain, find_toolchain
from judge.sandbox.box import Box
from judge.sandbox.launch import Launch
from judge.sandbox.policy.confinement import stack_bytes
from judge.sandbox.run import RunResult
from judge.sandbox.work_folder import Scratch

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


BUILD_LIMITS = Limits(time_s=60, memory_bytes=2048 * MIB, output_bytes=512 * MIB)


class CompileError(Exception):
    """The message is what the compiler said."""


class Builder:
    """Safe to share between threads."""

    def __init__(self, cache: Cache) -> None:
        self._builds = cache.root / "builds"
        self._toolchains: dict[str, Toolchain | str] = {}
        self._locks: dict[str, threading.Lock] = {}

    def toolchain(self, language: Language) -> Toolchain:
        key = fingerprint(language)
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._toolchains:
                try:
                    self._toolchains[key] = find_toolchain(language)
                except MissingToolchainError as error:
                    self._toolchains[key] = str(error)
        if isinstance(found := self._toolchains[key], str):
            raise MissingToolchainError(found)
        return found

    def build(self, source: Source, box: Box) -> Executable:
        toolchain = self.toolchain(source.language)
        language = source.language
        # A compiler that was not confined may have read what it should not.
        recipe = (
            language.build,
            language.env,
            toolchain.identity,
            box.sandbox.confinement.landlock_abi > 0,
        )
        key = fingerprint(source.files, source.main, source.sources, recipe)[:32]
        folder = self._builds / key
        with self._locks.setdefault(key, threading.Lock()):
            if not folder.is_dir():
                _keep(source, _compile(Executable(source, toolchain, "."), box), folder)
        return Executable(source, toolchain, str(folder))


def _compile(unbuilt: Executable, box: Box) -> Scratch | None:
    source = unbuilt.source
    for name, blob in source.files.items():
        if blob_at(Path(blob.path)).digest != blob.digest:
            raise JudgeError(f"{name} changed while it was being judged; run again")
    if not source.language.build:
        return None
    files = tuple((name, blob.path) for name, blob in source.files.items())
    run = box.run(replace(unbuilt.command(source.language.build, BUILD_LIMITS), files=files))
    if run.status != 0 or run.stopped_for or run.overflowed:
        raise CompileError(_complaint(run))
    return run.files


def _complaint(run: RunResult) -> str:
    said = run.files.stderr_ends()[0]
    with open(run.files.stdout, "rb") as stdout:
        said += stdout.read(len(said) + 4096)
    run.files.require_room(said)
    text = head(said, lines=30, width=200)
    if breach := run.stopped_for or run.overflowed:
        return f"the compiler was stopped at its {breach} limit\n{text}".strip()
    return text or f"the compiler failed with status {run.status}"


def _keep(source: Source, built: Scratch | None, folder: Path) -> None:
    products = {name: Path(blob.path) for name, blob in source.files.items()}
    products |= _regular_files(Path(built.work)) if built else {}
    with partial_folder(folder) as partial:
        for name, path in products.items():
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, partial / name)
            (partial / name).chmod(0o555)


def _regular_files(top: Path) -> dict[str, Path]:
    """Without the compiler's own caches, which go to hidden folders in its home."""
    found = {}
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (Path(folder, name) for name in names):
            if path.is_file() and not path.is_symlink():
                found[str(path.relative_to(top))] = path
    return found
