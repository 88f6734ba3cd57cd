"""Requests and replies between the tests and the solution, over a pair of pipes.

A request names an action, an object of the other side's by its number, and values. While a side
waits for its reply it serves the other's requests, which is how a callback is called.
"""

from __future__ import annotations

import _thread
import copy
import json
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from .codec import CannotCrossError, Codec
from .handles import SPECIAL_METHODS, Handle

_LENGTH_BYTES = 8
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))
_DECODER = json.JSONDecoder()


def take_pipes() -> tuple[int, int]:
    """They come as stdin and stdout. From now on there is no input, and all output is stderr's."""
    pipes = (os.dup(0), os.dup(1))
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return pipes


def flush_streams() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


class Link:
    def __init__(self, pipes: tuple[int, int], *, is_trusted: bool) -> None:
        self.codec = Codec(self, is_trusted=is_trusted)
        self._incoming = open(pipes[0], "rb")  # noqa: SIM115
        self._outgoing = open(pipes[1], "wb")  # noqa: SIM115
        self._lock = _thread.RLock()

    def hung_up(self) -> NoReturn:
        raise NotImplementedError

    def cannot_send(self, error: Exception) -> NoReturn:
        raise NotImplementedError

    def cannot_read(self, error: Exception) -> NoReturn:
        raise NotImplementedError

    def admit(self, byte_count: int) -> None:
        """Before a message of this length is read."""

    def special(
        self, handle: Handle, name: str, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        if name == "__exit__":
            args = (*args[:2], None)  # A traceback leads to every variable.
        elif name == "__deepcopy__":
            args = ()
        number = handle._judge_remote.number
        return self.request("special", number, name, tuple(keywords), *args, *keywords.values())

    def attribute(self, handle: Handle, action: str, name: str, *value: Any) -> Any:
        return self.request(action, handle._judge_remote.number, name, *value)

    def request(self, action: str, *values: Any) -> Any:
        with self._lock:
            self.send(action, values, self.codec.received)
            while True:
                word, found = self.receive()
                if word == "return":
                    return found[0]
                if word == "raise":
                    raise self.raised(found[0])
                self.serve(word, found)

    def raised(self, error: Any) -> BaseException:
        """What to raise here, for an exception on the other side."""
        return error  # type: ignore[no-any-return]

    def serve(self, action: str, values: list[Any]) -> None:
        given = self.codec.received
        try:
            word, result = "return", self.perform(action, *values)
        except BaseException as error:
            word, result = "raise", error
            self.note_failure(error)
        self.send(word, [result], given)

    def note_failure(self, error: BaseException) -> None:
        """Of a request that this side has served."""

    def perform(self, action: str, number: int, name: str, *values: Any) -> Any:
        target = self.codec.exported[number]
        if action == "special" and name in SPECIAL_METHODS:
            names, *given = values
            count = len(given) - len(names)
            keywords = dict(zip(names, given[count:])) if names else {}  # noqa: B905
            return _special(target, name, given[:count], keywords)
        if action == "await":
            import asyncio

            return asyncio.run(target)
        actions: dict[str, Any] = {"get": getattr, "set": setattr, "delete": delattr}
        return actions[action](target, name, *values)

    def send(self, word: str, values: Sequence[Any], also: Sequence[int] = ()) -> None:
        try:
            text = _ENCODER.encode([word, self.codec.encode(values, also)])
        except Exception as error:
            self.cannot_send(error)
        body = text.encode(errors="surrogatepass")
        try:
            self._outgoing.write(len(body).to_bytes(_LENGTH_BYTES, "big") + body)
            self._outgoing.flush()
        except BrokenPipeError:
            self.hung_up()

    def receive(self) -> tuple[str, list[Any]]:
        header = self._incoming.read(_LENGTH_BYTES)
        if len(header) < _LENGTH_BYTES:
            self.hung_up()
        self.admit(byte_count := int.from_bytes(header, "big"))
        if len(body := self._incoming.read(byte_count)) < byte_count:
            self.hung_up()
        try:
            word, message = _DECODER.raw_decode(body.decode(errors="surrogatepass"))[0]
            values = self.codec.decode(message)
            if type(word) is not str or not values:
                raise CannotCrossError("a message says nothing")
        except Exception as error:
            self.cannot_read(error)
        return word, values


def _special(target: Any, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
    if name == "__call__":
        return target(*args, **keywords)
    if name == "__copy__":
        return copy.copy(target)
    if name == "__deepcopy__":
        return copy.deepcopy(target)
    # As Python itself finds it: in the class, and not in the object or in the class's class.
    method = next(vars(kind)[name] for kind in type(target).__mro__ if name in vars(kind))
    return method.__get__(target, type(target))(*args, **keywords)
