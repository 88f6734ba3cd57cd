"""Run a solution against an interactor. The verdict follows whichever of them failed first."""

import contextlib
import time
from collections.abc import Callable

from judge.checkers.protocols import OUTPUT
from judge.errors import JudgeError
from judge.judging.channels import Channel, RecordedChannel, Transcript
from judge.judging.engine import Slot
from judge.judging.entrant import Entrant
from judge.judging.execution import Execution
from judge.judging.jury import BuiltReferee
from judge.judging.verdicts import Outcome, breach_of
from judge.model.job import ReadyCase
from judge.model.verdict import Verdict
from judge.sandbox import procfs
from judge.sandbox.box import surviving_supervisors
from judge.sandbox.run import watch

# How long an interactor may sleep before it is taken to be waiting for input.
_IDLE_S = 1.0
_FLUSH_HINT = "; if both sides are waiting, flush the output after each line"


def interact(slot: Slot, entrant: Entrant, case: ReadyCase) -> tuple[Execution, Outcome]:
    return _converse(slot, entrant, case, lambda _: Channel())


def transcript_of(slot: Slot, entrant: Entrant, case: ReadyCase, verdict: Verdict) -> str:
    """Listening in would slow every run down, so a failed case is run once more for it."""
    transcript = Transcript()
    try:
        _, again = _converse(slot, entrant, case, lambda mark: RecordedChannel(transcript, mark))
    except JudgeError:
        again = Outcome(Verdict.JE)
    caveat = f"\n(from a second run, which got {again.verdict})" * (again.verdict != verdict)
    return transcript.end() + caveat


def _converse(
    slot: Slot, entrant: Entrant, case: ReadyCase, channel: Callable[[bytes], Channel]
) -> tuple[Execution, Outcome]:
    interactor = entrant.jury.interactor
    assert interactor is not None

    def attempt() -> tuple[Execution, Outcome]:
        with contextlib.closing(channel(b"> ")) as up, contextlib.closing(channel(b"< ")) as down:
            return _Dialogue(slot, entrant, interactor, case, up, down).hold()

    return surviving_supervisors(attempt, slot.box, slot.tool_box)


class _Dialogue:
    def __init__(
        self,
        slot: Slot,
        entrant: Entrant,
        interactor: BuiltReferee,
        case: ReadyCase,
        up: Channel,
        down: Channel,
    ) -> None:
        """`up` carries what the solution writes, and `down` what the interactor writes."""
        self._slot = slot
        self._entrant = entrant
        self._interactor = interactor
        self._case = case
        self._up, self._down = up, down
        self._launch = interactor.launch(case, entrant.suite.tool_limits)
        self._ours = slot.tool_box.start(self._launch, (up.reader_end, down.writer_end))
        self._theirs = slot.box.start(entrant.launch_for(case), (down.reader_end, up.writer_end))
        self._ours.wall_credit_s = entrant.launch.limits.wall_s

    def hold(self) -> tuple[Execution, Outcome]:
        self._until(lambda: bool(self._ours.result or self._theirs.result))
        if self._theirs.result and self._solution().failure():
            # It may have died of being told that it is wrong. That shows if the interactor goes on
            # to reject it without needing the end of its input.
            self._down.discard_the_rest()
            self._until(self._interactor_settles())
        if self._ours.result:
            return self._after_the_interactor()
        return self._after_the_solution()

    def _after_the_interactor(self) -> tuple[Execution, Outcome]:
        try:
            outcome = self._ruling()
            if outcome.verdict is Verdict.AC:
                self._down.end_of_input()
                self._up.discard_the_rest()
                self._until(lambda: bool(self._theirs.result))
                outcome = self._solution_failure() or outcome
        finally:
            self._theirs.stop()
            self._theirs.wait()
        return self._solution(), outcome

    def _after_the_solution(self) -> tuple[Execution, Outcome]:
        self._up.end_of_input()
        self._down.discard_the_rest()
        self._until(lambda: bool(self._ours.result))
        failure = self._solution_failure()
        # An interactor that hangs keeps the solution waiting, so then it is the one to blame.
        if failure is None or breach_of(self._ours.wait(), self._launch.limits):
            return self._solution(), self._ruling()
        return self._solution(), failure

    def _until(self, is_over: Callable[[], bool]) -> None:
        while not is_over():
            self._theirs.wall_credit_s = self._ours.cpu_s
            interests = (*self._up.interests(), *self._down.interests())
            ready = watch(self._ours, self._theirs, also=interests)
            self._up.serve(ready)
            self._down.serve(ready)

    def _interactor_settles(self) -> Callable[[], bool]:
        active_at = time.monotonic()

        def has_settled() -> bool:
            nonlocal active_at
            states = procfs.waiting_states(self._ours.processes)
            if "running" in states:
                active_at = time.monotonic()
            elif "reading" in states and not self._up.is_in_transit():
                return True
            return bool(self._ours.result) or time.monotonic() - active_at > _IDLE_S

        return has_settled

    def _solution(self) -> Execution:
        entrant = self._entrant
        return Execution(self._slot.box, entrant.executable, entrant.launch, self._theirs.wait())

    def _solution_failure(self) -> Outcome | None:
        solution = self._solution()
        failure = solution.failure()
        if failure and solution.run.stopped_for == "wall":
            return failure._replace(message=failure.message + _FLUSH_HINT)
        return failure

    def _ruling(self) -> Outcome:
        box, jury = self._slot.tool_box, self._entrant.jury
        execution = Execution(box, self._interactor.executable, self._launch, self._ours.wait())
        outcome = self._interactor.outcome(execution, jury.suite.worth(self._case))
        if outcome.verdict is Verdict.AC and outcome.share is None and jury.checkers:
            return jury.check(self._slot, self._case, box.keep(OUTPUT))
        return outcome
