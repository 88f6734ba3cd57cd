"""A unit of work as plain data. Files are named by digest, so a job runs on any host."""

from msgspec import Struct

from judge.model.checking import Comparison, Referee
from judge.model.language import Language
from judge.model.limits import Limits
from judge.model.problem import Group, IoFiles
from judge.model.verdict import Expectation


class Blob:
    """A file's content. `path` is where this host keeps it, and is no part of its identity.

    It is a plain class so that encoders hand it to a hook, which leaves the path out.
    """

    __slots__ = ("digest", "path")

    def __init__(self, digest: str, path: str) -> None:
        self.digest = digest
        self.path = path


class Source(Struct, frozen=True):
    """All the files of one program."""

    language: Language
    files: dict[str, Blob]
    main: str
    # The files that go to the compiler, in order.
    sources: tuple[str, ...]
    # The fully qualified class that holds `main`, for languages that start from one.
    main_class: str = ""
    is_folder: bool = False


class Tool(Struct, frozen=True):
    """One of a problem's own programs."""

    name: str
    source: Source
    args: tuple[str, ...] = ()


class ReadyCase(Struct, frozen=True):
    name: str
    input: Blob
    answer: Blob


class Suite(Struct, frozen=True):
    """All that is needed to judge a solution to one problem."""

    problem: str
    cases: tuple[ReadyCase, ...]
    points: float
    files: IoFiles
    comparison: Comparison
    groups: tuple[Group, ...]
    tool_limits: Limits
    checkers: tuple[Referee[Tool], ...] = ()
    interactor: Referee[Tool] | None = None
    # Only some of the problem's cases were selected.
    partial: bool = False

    def worth(self, case: ReadyCase) -> float:
        """The points that a checker's score for this case is out of."""
        groups = [group for group in self.groups if case.name in group.cases]
        for group in sorted(groups, key=lambda group: group.scoring != "sum"):
            return group.points / (len(group.cases) if group.scoring == "sum" else 1)
        return 0.0 if self.groups else self.points


class Submission(Struct, frozen=True):
    name: str
    # The program, or why it cannot be one.
    source: Source | str
    limits: Limits
    expectation: Expectation = Expectation()
    all_cases: bool = False
    skip_missing: bool = False
    # For `verify`: go on past failures, and well past the time limit.
    thorough: bool = False


class Job(Struct, frozen=True):
    suite: Suite
    submission: Submission
