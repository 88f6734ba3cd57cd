"""Fixtures of the commands that write problems."""

import pytest

from tests.support.summing import READ, SPEC


@pytest.fixture
def summing(ws):
    ws.spec(SPEC)
    ws.case("samples/1", "2\n1 2\n", "3\n")
    ws.solution("right.py", READ + "print(sum(a))")
