"""A problem as every loader gives it, whatever format it was stored in."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from judge.display import MIB
from judge.model.checking import Comparison, Referee
from judge.model.input_block import BlockOutput, InputBlock
from judge.model.verdict import Expectation

PLACEHOLDERS = ("tool", "folder", "main", "sources", "binary", "class", "heap_mib", "stack_kib")
# Those of the first release. A language that is built in later must not break what worked then.
FIRST_LANGUAGES = ("python", "pypy", "c", "cpp", "java", "rust", "go", "javascript", "bash")
SandboxMode = Literal["strict", "auto", "off"]
MAX_PASSES = 1000
_SAMPLE_FOLDERS = ("samples/", "sample/")
Scoring = Literal["all", "sum", "min", "max", "avg"]


class Language(Struct, frozen=True):
    """How its programs are built and run. `docs/languages.md` explains each key."""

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
    warm: bool = False
    debug: tuple[str, ...] = ()
    # It is as `--debug` has changed it.
    is_debugging: bool = False
    # Those of the keys above that are not the judge's own defaults, as they were stated.
    stated: dict[str, Any] = {}
    # The version of the language that a package asks for, in place of the default.
    standard: str = ""


def source_name(file_name: str) -> str:
    """The name of the source that a file holds: `a.py` for `a.py.txt` and for `a.ipynb`."""
    stem, suffix = os.path.splitext(file_name)
    if suffix.lower() == ".ipynb":
        return f"{stem}.py"
    return stem if suffix.lower() == ".txt" and os.path.splitext(stem)[1] else file_name


def language_of(file_name: str, languages: Mapping[str, Language]) -> Language | None:
    """By extension. Letter case matters only where it tells two apart, as in `.c` and `.C`."""
    suffix = os.path.splitext(source_name(file_name))[1]
    for candidate in (suffix, suffix.lower()):
        for language in languages.values():
            if candidate in language.extensions:
                return language
    return None


class Limits(Struct, frozen=True):
    time_s: Annotated[float, Meta(gt=0)]
    memory_bytes: Annotated[int, Meta(gt=0)]
    output_bytes: Annotated[int, Meta(gt=0)]

    @property
    def wall_s(self) -> float:
        return 2 * self.time_s + 1

    @property
    def scratch_bytes(self) -> int:
        """The cap on stderr, and on all the files in the working folder together."""
        return max(self.output_bytes, 16 * MIB)


DEFAULT_LIMITS = Limits(time_s=2.0, memory_bytes=256 * MIB, output_bytes=64 * MIB)
# For a problem's own programs: generators, validators, checkers and interactors.
TOOL_LIMITS = Limits(time_s=15.0, memory_bytes=2048 * MIB, output_bytes=1024 * MIB)


def combine(scoring: Scoring, points: Sequence[float]) -> float:
    """What a group makes of its cases' points."""
    if scoring in ("sum", "avg"):
        return math.fsum(points) / (max(1, len(points)) if scoring == "avg" else 1)
    return (max if scoring == "max" else min)(points, default=0.0)


def matches_any(case_name: str, globs: Iterable[str]) -> bool:
    """A folder selects what is in it, and a case may be named without its folder."""
    spellings = (case_name, case_name.rpartition("/")[2])
    return any(
        glob in spellings
        or case_name.startswith(glob.rstrip("/") + "/")
        or any(fnmatchcase(spelling, glob) for spelling in spellings)
        for glob in globs
    )


class Workspace(Struct, frozen=True):
    root: Path
    limits: Limits
    languages: dict[str, Language]
    # None is one job for each core.
    jobs: int | None = None
    sandbox: SandboxMode = "auto"
    libraries: tuple[Path, ...] = ()
    # Problem folders besides those in `problems/`, relative to the root.
    problem_globs: tuple[str, ...] = ()


class Reach(Struct, frozen=True):
    """Where a program may include or import files from, besides its own."""

    libraries: tuple[Path, ...] = ()
    # Nothing in these is shared, but through a library or a program that itself lies inside.
    private_folders: tuple[Path, ...] = ()
    # Cases and a problem's own programs, by their real paths. No library shares them.
    private_files: frozenset[Path] = frozenset()
    # The submissions that are judged together.
    rivals: frozenset[Path] = frozenset()


class Driver(Struct, frozen=True):
    """A program that calls the solution."""

    # By the names that they have in the build.
    files: dict[str, Path]
    # Empty where the files are only headers or libraries, so that the solution starts itself.
    main: str


class Harness(Struct, frozen=True):
    """What a problem puts around each solution."""

    # By the name of the language.
    drivers: dict[str, Driver] = {}
    # Whether a solution in any other language is a whole program. If not, it is refused.
    allows_programs: bool = False
    # The Python function that is called with the JSON values in the input.
    function: str = ""
    ignore_prompts: bool = False


class Program(Struct, frozen=True):
    """A source file, or a folder that holds one program."""

    path: Path
    args: tuple[str, ...] = ()
    # These two are worked out from the files when left empty.
    language: Language | None = None
    entry: str = ""
    # Files laid over the program's own, by the name of the language; "" serves any other.
    overlays: dict[str, dict[str, Path]] = {}
    # What `{{name}}` in its files stands for.
    constants: dict[str, str] = {}
    # A jury's solution may be made of links; a stranger's may not.
    follow_links: bool = False
    # The same as `constants`, for the files that are laid over alone.
    overlay_constants: dict[str, str] = {}
    reach: Reach = Reach()
    # The problem's id: of several programs in a folder, the one named like it is meant.
    meant_for: str = ""
    most_bytes: int | None = None
    harness: Harness = Harness()
    # The source itself, for a program that is in no file. `path` then only gives it a name.
    text: bytes | None = None

    def with_seed(self, seed: int) -> "Program":
        return replace(self, args=tuple(word.replace("{seed}", str(seed)) for word in self.args))


class Solution(Struct, frozen=True):
    # As reports show it: the path, relative to the workspace where it lies inside.
    name: str
    program: Program
    expectation: Expectation = Expectation()
    # Why it cannot be judged here, if it cannot.
    unsupported: str = ""
    # It is skipped where its toolchain is missing.
    is_optional: bool = False


class IoFiles(Struct, frozen=True):
    """Names that a solution may use in place of stdin and stdout."""

    input: str = ""
    output: str = ""


class ProgramOutput(Struct, frozen=True):
    """An input that a generator program prints, or else writes to one of these files."""

    program: Program
    file_names: tuple[str, ...] = ()


class Validator(Struct, frozen=True):
    program: Program
    valid_statuses: tuple[int, ...] = (0, 42)


class CaseSettings(Struct, frozen=True, omit_defaults=True):
    """What a package may set for each case by itself."""

    # In place of an even share of its group's points.
    points: float | None = None
    args: tuple[str, ...] = ()
    comparison: Comparison | None = None
    checker_args: tuple[str, ...] = ()
    # By the validator's name; "" serves any other.
    validator_args: dict[str, tuple[str, ...]] = {}


class Case(Struct, frozen=True):
    name: str
    input: Path | ProgramOutput | BlockOutput
    # None: the reference solution writes it.
    answer: Path | None = None
    settings: CaseSettings = CaseSettings()
    # Copied into the solution's working folder.
    files: dict[str, Path] = {}

    @property
    def is_generated(self) -> bool:
        return not isinstance(self.input, Path)


class CaseNaming(Struct, frozen=True):
    """How a plain folder names a case and its files, with `{}` for what sets each apart."""

    case: str
    input: str
    answer: str
    # Of the number in `{}`; 0 if the cases are not numbered.
    digits: int


class ValidatorTest(Struct, frozen=True):
    """A case that tries a problem's validators, and no solution."""

    case: Case
    # Without one, it is the input that is tried.
    output: Path | None
    is_valid: bool


class Group(Struct, frozen=True):
    """A subtask."""

    name: str
    points: float
    cases: tuple[str, ...]
    scoring: Scoring = "all"
    # Directly or through other groups.
    requires: tuple[str, ...] = ()
    # Of `cases`, only those that are valid under this block belong.
    bounds: InputBlock | None = None
    # Even if it pays by case, the cases after a failure earn nothing.
    ends_at_failure: bool = False

    @property
    def points_per_case(self) -> float:
        return self.points / (max(1, len(self.cases)) if self.scoring == "sum" else 1)

    @property
    def outlasts_failure(self) -> bool:
        return self.scoring not in ("all", "min") and not self.ends_at_failure


def with_indirect_requirements(groups: Sequence[Group]) -> tuple[Group, ...]:
    """Raises CycleError."""
    requires = {group.name: group.requires for group in groups}
    for name in TopologicalSorter(requires).static_order():
        indirect = (each for required in requires[name] for each in requires[required])
        requires[name] = tuple(dict.fromkeys((*requires[name], *indirect)))
    return tuple(replace(group, requires=requires[group.name]) for group in groups)


class DerivedLimit(Struct, frozen=True):
    """The time limit is the least multiple of `resolution_s` that leaves these solutions room."""

    solutions: tuple[str, ...]
    multiplier: float
    resolution_s: float


class Problem(Struct, frozen=True):
    id: str
    title: str
    folder: Path
    workspace: Workspace
    limits: Limits
    cases: tuple[Case, ...]
    solutions: tuple[Solution, ...] = ()
    reference: Program | None = None
    points: float = 100
    files: IoFiles = IoFiles()
    comparison: Comparison = Comparison()
    # Programs that take the place of the comparison; all must accept.
    checkers: tuple[Referee[Program], ...] = ()
    interactor: Referee[Program] | None = None
    # How a solution is run: a row of `grading.kinds.KINDS`.
    kind: str = "batch"
    groups: tuple[Group, ...] = ()
    input_block: InputBlock | None = None
    validators: tuple[Validator, ...] = ()
    # Programs with a `{seed}` still among their arguments.
    generators: tuple[Program, ...] = ()
    tool_limits: Limits = TOOL_LIMITS
    # Where generated cases and their lock go. Without them, the cases go to the cache.
    generated_folder: Path | None = None
    lock_file: Path | None = None
    # Whether the judge may add cases to its folder.
    is_writable: bool = False
    # An answer may be only a hint to the checker, and not itself a right output.
    answers_may_be_hints: bool = False
    # In place of the time limit in `limits`.
    derived_limit: DerivedLimit | None = None
    # Laid over every solution, as in `Program`.
    overlays: dict[str, dict[str, Path]] = {}
    # The zip that `folder` was unpacked from.
    archive: Path | None = None
    # Each zip that some of its files come from, with its entry in the cache.
    unpacked: dict[Path, Path] = {}
    warnings: tuple[str, ...] = ()
    # How its files were read, where that was not stated.
    notes: tuple[str, ...] = ()
    # "sum": there are no groups, and each case pays an even share.
    scoring: Literal["sum"] | None = None
    # The most times that a solution is run on one case.
    passes: int = 1
    # Only a plain folder has these two. A solution that names the files may use them.
    naming: CaseNaming | None = None
    implied_files: IoFiles | None = None
    # The names of the languages that solutions may be in; None allows all.
    languages: tuple[str, ...] | None = None
    code_limit_bytes: int | None = None
    # What `{{name}}` stands for in `overlays`.
    constants: dict[str, str] = {}
    # A solution's files are in its working folder, and in that of an ICPC checker.
    places_submission: bool = False
    # The output limit covers stdout, stderr and written files together.
    limits_all_output: bool = False
    validator_tests: tuple[ValidatorTest, ...] = ()
    # An input or an answer that lacks a final newline gets one.
    adds_final_newlines: bool = False
    # Nothing names it but the place of a solution.
    is_implied: bool = False
    harness: Harness = Harness()
    # Globs for a student's files. Without any, they are those named like the id.
    match: tuple[str, ...] = ()
    # The samples, where the format marks them, and has no folder for them.
    marked_samples: tuple[str, ...] = ()
    # For a problem that is in no files: what the paths of its cases stand for.
    texts: dict[Path, bytes] = {}

    @property
    def samples(self) -> frozenset[str]:
        """The names of the cases that anyone may see."""
        names = (case.name for case in self.cases if case.name.startswith(_SAMPLE_FOLDERS))
        return frozenset((*names, *self.marked_samples))

    def cases_matching(self, globs: Sequence[str]) -> list[Case]:
        """All of them, if there are no globs."""
        return [case for case in self.cases if not globs or matches_any(case.name, globs)]

    @property
    def referees(self) -> tuple[Referee[Program], ...]:
        return (*self.checkers, self.interactor) if self.interactor else self.checkers

    @property
    def tool_programs(self) -> tuple[Program, ...]:
        """Its checkers, its interactor, its validators, its generators and its drivers."""
        made = (each.input for each in self.cases if isinstance(each.input, ProgramOutput))
        holders = (self.referees, self.validators, tuple(made))
        own = (each.program for kind in holders for each in kind)
        drivers = (path for each in self.harness.drivers.values() for path in each.files.values())
        return (*own, *self.generators, *map(Program, drivers))
