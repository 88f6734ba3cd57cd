"""The sandbox as a whole: one confinement, and as many boxes as are asked for."""

import os
import threading
from collections.abc import Iterable

from judge.errors import UsageError
from judge.model.limits import SandboxMode
from judge.sandbox.box import Box
from judge.sandbox.confinement import Confinement, strongest


class Sandbox:
    def __init__(self, mode: SandboxMode, private: Iterable[os.PathLike[str] | str] = ()) -> None:
        """`private` folders stay unreadable even where they lie inside a system folder."""
        self.mode = mode
        self._temp_folder = os.path.realpath(_temp_folder())
        always_private = (os.path.expanduser("~"), self._temp_folder)
        self.private = frozenset(os.path.realpath(path) for path in (*private, *always_private))
        self._lock = threading.Lock()
        self._cancelled = False
        first = Box(self._temp_folder, self.private)
        self._boxes = [first]
        self._unused = [first]
        self.confinement = Confinement()
        try:
            if mode != "off":
                # Hoping for the best lets the filter compile while the supervisor starts.
                supervisor = first.supervisor()
                self.confinement = strongest(can_trace=True)
                if not supervisor.can_trace():
                    self.confinement = strongest(can_trace=False)
            if mode == "strict" and (missing := self.shortfall()):
                raise UsageError(f"the strict sandbox is not possible here: {missing}")
        except BaseException:
            self.close()
            raise

    def shortfall(self) -> str:
        """Which guarantees do not hold and why, in words; empty when all hold."""
        by_reason: dict[str, list[str]] = {}
        for guarantee, reason in self.confinement.gaps().items():
            by_reason.setdefault(reason, []).append(guarantee)
        return "; ".join(
            f"{reason}, so these guarantees do not hold: {', '.join(guarantees)}"
            for reason, guarantees in by_reason.items()
        )

    def new_box(self) -> Box:
        with self._lock:
            if self._unused:
                box = self._unused.pop()
            else:
                box = Box(self._temp_folder, self.private)
                self._boxes.append(box)
            box.confinement = self.confinement
            if self._cancelled:
                box.cancel()
            return box

    def cancel(self) -> None:
        """Kill every run; the threads that wait on them get `CancelledError`."""
        with self._lock:
            self._cancelled = True
            for box in self._boxes:
                box.cancel()

    def close(self) -> None:
        """Call this once no thread uses a box."""
        self.cancel()
        for box in self._boxes:
            box.reset()


def _temp_folder() -> str:
    chosen = os.environ.get("TMPDIR", "")
    return chosen if os.access(chosen, os.W_OK | os.X_OK) else "/tmp"
