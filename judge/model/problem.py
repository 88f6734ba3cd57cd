"""A problem as every loader gives it, whatever format it was stored in."""

from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from judge.model.checking import Comparison, Referee
from judge.model.input_block import InputBlock
from judge.model.language import Language
from judge.model.limits import TOOL_LIMITS, Limits, SandboxMode
from judge.model.verdict import Expectation


class Workspace(Struct, frozen=True):
    root: Path
    limits: Limits
    languages: dict[str, Language]
    # None is one job for each core.
    jobs: int | None = None
    sandbox: SandboxMode = "auto"


class Program(Struct, frozen=True):
    """A source file, or a folder that holds one program."""

    path: Path
    args: tuple[str, ...] = ()
    # These two are worked out from the files when left empty.
    language: str = ""
    entry: str = ""

    def with_seed(self, seed: int) -> "Program":
        return replace(self, args=tuple(word.replace("{seed}", str(seed)) for word in self.args))


class Solution(Struct, frozen=True):
    # As reports show it: the path, relative to the workspace where it lies inside.
    name: str
    program: Program
    expectation: Expectation = Expectation()


class IoFiles(Struct, frozen=True):
    """Names that a solution may use in place of stdin and stdout."""

    input: str = ""
    output: str = ""


class ProgramOutput(Struct, frozen=True):
    """An input that a generator program prints."""

    program: Program


class BlockOutput(Struct, frozen=True):
    """An input that the built-in generator makes."""

    block: InputBlock
    seed: int
    # Where the spec asks for it, for messages.
    source: str
    # The number of a boundary plan, or None for a random input.
    edge: int | None = None


class Validator(Struct, frozen=True):
    program: Program
    valid_statuses: tuple[int, ...] = (0, 42)


class Case(Struct, frozen=True):
    name: str
    input: Path | ProgramOutput | BlockOutput
    # None: the reference solution writes it.
    answer: Path | None = None

    @property
    def is_generated(self) -> bool:
        return not isinstance(self.input, Path)


class Group(Struct, frozen=True):
    """A subtask."""

    name: str
    points: float
    cases: tuple[str, ...]
    scoring: Literal["all", "sum", "min"] = "all"
    # Directly or through other groups.
    requires: tuple[str, ...] = ()
    # Of `cases`, only those that are valid under this block belong.
    bounds: InputBlock | None = None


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
    groups: tuple[Group, ...] = ()
    input_block: InputBlock | None = None
    validators: tuple[Validator, ...] = ()
    # Programs with a `{seed}` still among their arguments.
    generators: tuple[Program, ...] = ()
    tool_limits: Limits = TOOL_LIMITS
    # Where generated cases and their lock go. Without them, the cases go to the cache.
    generated_folder: Path | None = None
    lock_file: Path | None = None
    warnings: tuple[str, ...] = ()
