"""Build programs in the sandbox, keep the builds by content, and fill in their commands."""

import os
import re
import shutil
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.display import KIB, MIB, head
from judge.errors import JudgeError
from judge.files.cache import Cache, fingerprint
from judge.files.checked import CheckedFolder, checked_folder
from judge.model.job import Blob, Source
from judge.model.problem import DEFAULT_LIMITS, Language, Limits
from judge.programs.toolchain import MissingToolchainError, Toolchain, find_toolchain, stamps_under
from judge.sandbox.box import Box
from judge.sandbox.host import refusal_hint, require_healthy_host
from judge.sandbox.launch import Launch
from judge.sandbox.policy.confinement import stack_bytes
from judge.sandbox.run import RunResult

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
_BINARY = "a.out"
_HEADER_LIST = ".headers"
# The statuses with which a shell or the loader gives up on a command.
_CANNOT_START = (126, 127)
_MOST_REMEMBERED = 64
# The JVM refuses a larger one.
_MAX_STACK_BYTES = 1024 * MIB


class Executable(NamedTuple):
    source: Source
    toolchain: Toolchain
    # The build in the cache; "." while it is being built.
    folder: str
    files: tuple[Blob, ...] = ()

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

    def __init__(self, run: RunResult) -> None:
        super().__init__(_complaint(run))
        self.run = run


class Builder:
    """Safe to share between threads."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._checked: dict[str, CheckedFolder] = {}
        self._faults: dict[str, str] = {}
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

    def identity(self, language: Language) -> str:
        """Changes with the toolchain, and with any file that the workspace lets it read."""
        toolchain = self.toolchain(language)
        return fingerprint(toolchain.identity, stamps_under(toolchain.own_paths))

    def build(self, source: Source, box: Box) -> Executable:
        try:
            return self._build(source, box)
        except CompileError as error:
            unbuilt = Executable(source, self.toolchain(source.language), ".")
            self.require_working(unbuilt, error.run, box)
            raise

    def require_working(self, failed: Executable, run: RunResult, box: Box) -> None:
        """After CE or RE. Raises JudgeError if the toolchain fails whatever it is given."""
        language = failed.source.language
        is_own = "self_test" not in language.stated and language.stated.keys() & {"run", "build"}
        if language.self_test and not is_own:
            key = fingerprint(language)
            if key not in self._faults:
                self._faults[key] = self._self_test_fault(language, box)
            fault = self._faults[key]
        else:
            fault = _start_fault(failed, box) if run.status in _CANNOT_START else ""
        if fault:
            raise JudgeError(
                f"the toolchain for {language.name} does not work here; if it needs more files, "
                f"give the language a 'probe' or 'reads' in judge.yaml\n{fault}"
            )

    def self_test(self, language: Language) -> Source:
        name = "Main" + language.extensions[0]
        return Source(
            language,
            {name: self._cache.store([language.self_test.encode()])},
            name,
            (name,),
            "Main",
        )

    def _self_test_fault(self, language: Language, box: Box) -> str:
        try:
            launch = self._build(self.self_test(language), box).launch(DEFAULT_LIMITS)
        except CompileError as error:
            return str(error)
        run = box.run(replace(launch, stdin=self._cache.store([b"20 22\n"]).path))
        return _complaint(run) if run.status and not run.stopped_for else ""

    def _build(self, source: Source, box: Box) -> Executable:
        language = source.language
        unbuilt = Executable(source, self.toolchain(language), ".")
        # A compiler that was not confined may have read what it should not.
        is_confined = box.sandbox.confinement.landlock_abi > 0
        recipe = (language.build, language.env, self.identity(language), is_confined)
        key = fingerprint(source.files, source.main, source.sources, recipe)[:32]

        def make(folder: Path) -> list[str]:
            return self._cache.reading(
                tuple(source.files.values()), lambda: _make(unbuilt, box, folder)
            )

        built = self._folder(key, make)
        return unbuilt._replace(folder=str(built.path), files=tuple(built.files.values()))

    def _folder(self, key: str, make: Callable[[Path], list[str]]) -> CheckedFolder:
        with self._locks.setdefault(key, threading.Lock()):
            known = self._checked.pop(key, None)
            if known is None or not known.is_unchanged():
                known = checked_folder(self._cache.entry("builds", key), make)
            self._checked[key] = known
        for old in list(self._checked)[:-_MOST_REMEMBERED]:
            self._checked.pop(old, None)
        return known


def _make(unbuilt: Executable, box: Box, folder: Path) -> list[str]:
    """Fill the folder. Returns the headers outside it that the compiler says it read."""
    source, read = unbuilt.source, []
    products = {name: Path(blob.path) for name, blob in source.files.items()}
    if source.language.build:
        run = _compile(unbuilt, box)
        products |= _regular_files(Path(run.files.work))
        if listing := products.pop(_HEADER_LIST, None):
            words = re.findall(r"(?<!\S)/(?:\\ |\S)+", os.fsdecode(listing.read_bytes()))
            read = [
                word.replace("\\ ", " ") for word in words if not word.startswith(run.files.work)
            ]
    for name, path in products.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
        shutil.copyfile(path, folder / name)
        (folder / name).chmod(0o555)
    return read


def _compile(unbuilt: Executable, box: Box) -> RunResult:
    launch = unbuilt.command(unbuilt.source.language.build, BUILD_LIMITS)
    files = tuple((name, blob.path) for name, blob in unbuilt.source.files.items())
    # GCC then lists every header that it reads, whatever its flags are.
    env = {**launch.env, "SUNPRO_DEPENDENCIES": f"{_HEADER_LIST} build"}
    # Some of conda's wrappers, such as kotlinc, find their program through this.
    if ((prefix := Path(launch.argv[0]).parent.parent) / "conda-meta").is_dir():
        env["CONDA_PREFIX"] = str(prefix)
    run = box.run(replace(launch, files=files, env=env))
    if run.status != 0 or run.stopped_for or run.overflowed:
        require_healthy_host(run, launch, b"".join(run.files.stderr_ends()))
        raise CompileError(run)
    return run


def _start_fault(failed: Executable, box: Box) -> str:
    """A tool that cannot start says so with no arguments as well."""
    for tool in set(failed.toolchain.tools.values()):
        run = box.run(failed.command((tool,), DEFAULT_LIMITS))
        if run.status in _CANNOT_START:
            return _complaint(run)
    return ""


def _complaint(run: RunResult) -> str:
    said = run.files.stderr_ends()[0]
    with open(run.files.stdout, "rb") as stdout:
        said += stdout.read(len(said) + 4096)
    text = head(said, lines=30, width=200)
    if breach := run.stopped_for or run.overflowed:
        return f"the compiler was stopped at its {breach} limit\n{text}".strip()
    hint = refusal_hint(run, said).replace("; ", "\n", 1)
    return text + hint or f"the toolchain failed with status {run.status}"


def _regular_files(top: Path) -> dict[str, Path]:
    """Without the compiler's own caches, which go to hidden folders in its home."""
    found = {}
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (Path(folder, name) for name in names):
            if path.is_file() and not path.is_symlink():
                found[str(path.relative_to(top))] = path
    return found
