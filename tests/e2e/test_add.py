"""`judge add`."""

import pytest

from tests.support.summing import READ, SPEC, stress
from tests.support.workspace import snapshot

pytestmark = pytest.mark.usefixtures("summing")


def test_it_tidies_answers_and_says_what_is_caught(ws):
    ws.solution("wrong_abs.py", READ + "print(abs(sum(a)))")
    source = ws.write("minus.txt", "2 \r\n-1 -2\t\r\n\r\n".encode("utf-16"))
    ws.judge("add", "p", source).says(0, "cases/minus.in", "catches 1 of 2", "WA  wrong_abs.py")
    assert (ws.root / "problems/p/cases/minus.in").read_bytes() == b"2\n-1 -2\n"
    assert (ws.root / "problems/p/cases/minus.out").read_bytes() == b"-3\n"
    ws.judge("add", "p", "--sample", stdin=b"1\n9").says(0, "samples/2.in")


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (b"1\n101\n", [], "stdin: line 2: a[1] = 101 is above the maximum 100"),
        (b"2\r\n1 2 ", [], "samples/1 has the same input"),
        (b"1\n1\n", ["--sample", "--name=1"], "already has a case samples/1"),
        (b"1\n1\n", ["--name=../x"], "cannot name a case"),
        (b"1\n1\n", ["--answer=problems/p/samples/1.out"], "expected 1, got 3"),
        (b"\n", [], "the input is empty"),
        (b"", ["nowhere.in"], "nowhere.in: No such file"),
    ],
)
def test_a_refusal_writes_nothing(ws, text, words, message):
    before = snapshot(ws.root)
    ws.judge("add", "p", *words, stdin=text).says(2, message)
    assert snapshot(ws.root) == before


def test_without_a_reference_it_needs_an_answer(ws):
    ws.spec("")
    ws.judge("add", "p", stdin=b"1\n1").says(2, "--answer")
    ws.judge("add", "p", "--answer", ws.write("answer", "1"), stdin=b"1\n1").says(0)


def test_a_validator_program_has_its_say(ws):
    ws.spec(SPEC + "validator: even.py")
    ws.write("problems/p/even.py", "exit('N is odd' if int(input()) % 2 else 42)")
    ws.judge("add", "p", stdin=b"1\n1").says(2, "N is odd")
    ws.judge("add", "p", stdin=b"2\n1 1").says(0)
    found = stress(ws, "print(1000)").says(1).report
    assert found["input"] == "2\n0 0\n"
