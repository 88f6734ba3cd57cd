"""Let runs share the machine, or let one have it alone."""

import contextlib
import threading
from collections.abc import Callable, Iterator


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running = 0
        self._started = 0
        self._reserved = False

    @contextlib.contextmanager
    def shared(self) -> Iterator[Callable[[], bool]]:
        """Yields a function that tells whether anything else has run beside this turn."""
        with self._changed:
            self._changed.wait_for(lambda: not self._reserved)
            joined_others = self._running > 0
            self._running += 1
            self._started += 1
            number = self._started
        try:
            yield lambda: joined_others or self._started != number
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._reserved)
            self._reserved = True
            self._changed.wait_for(lambda: not self._running)
        try:
            yield
        finally:
            with self._changed:
                self._reserved = False
                self._changed.notify_all()
