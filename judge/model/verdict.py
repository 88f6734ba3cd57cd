"""The verdicts, and what a solution is expected to get."""

from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.AC, Verdict.SKIP)


class CaseRule(Struct, frozen=True):
    """A jury's claim about some cases. An empty field claims nothing."""

    # None stands for every case.
    cases: tuple[str, ...] | None = None
    # Each of the cases gets one of these.
    permitted: tuple[Verdict, ...] = ()
    # At least one of the cases gets one of these.
    required: tuple[Verdict, ...] = ()
    # The checker says this about at least one of the cases.
    message: str = ""
    # The lowest and highest total of the groups that hold only these cases.
    score: tuple[float, float] | None = None


class Expectation(Struct, frozen=True):
    # The solution's verdict is one of these; any will do if there are none.
    verdicts: tuple[Verdict, ...] = (Verdict.AC,)
    # The lowest and highest score. Without it, AC must come with every point.
    score: tuple[float, float] | None = None
    # Some points, but not all.
    partial: bool = False
    rules: tuple[CaseRule, ...] = ()
