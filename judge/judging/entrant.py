"""A solution that is built and ready to run."""

from typing import NamedTuple

from msgspec.structs import replace

from judge.judging.jury import Jury
from judge.model.job import ReadyCase, Submission, Suite
from judge.model.verdict import Verdict
from judge.programs.executable import Executable
from judge.sandbox.launch import Launch

# Far enough past the limit to tell whether a slow solution is safely too slow.
THOROUGH_OVERRUN = 2.0


class Entrant(NamedTuple):
    jury: Jury
    executable: Executable
    launch: Launch
    # Failures that need no explaining.
    expected: tuple[Verdict, ...]

    @classmethod
    def of(cls, jury: Jury, executable: Executable, submission: Submission) -> "Entrant":
        launch = executable.launch(submission.limits)
        if submission.thorough:
            launch = replace(launch, overrun=THOROUGH_OVERRUN)
        return cls(jury, executable, launch, submission.expectation.tolerable())

    def launch_for(self, case: ReadyCase) -> Launch:
        """Without its input, which an interactive solution must not get."""
        if not case.settings.args and not case.files:
            return self.launch
        argv = (*self.launch.argv, *case.settings.args)
        return replace(self.launch, argv=argv, files=case.placed_files())

    @property
    def suite(self) -> Suite:
        return self.jury.suite
