"""`judge verify`."""

import pytest

from tests.support.summing import READ, SPEC

pytestmark = pytest.mark.usefixtures("summing")


def test_advice_does_not_fail(ws):
    ws.solution("wrong_abs.py", READ + "print(abs(sum(a)))")
    ws.case("cases/minus", "1\n-100\n")
    ws.case("cases/twin", "1\n-100\n")
    outcome = ws.judge("verify", "--json=-").says(0, "cases/minus = cases/twin")
    outcome.says(0, "no case reaches the maximum of N (1..1000), the maximum of a")
    outcome.says(0, "wrong_abs.py  WA     2  cases/minus, cases/twin", "slowest accepted")
    assert outcome.report["ok"]


def test_a_tight_limit_gets_advice(ws):
    spin = "import time\nwhile time.process_time() < 0.3: pass\n"
    ws.solution("slow.py", spin + READ + "print(sum(a))")
    ws.judge("verify", "--time-limit=0.5").says(0, "slow.py, takes 0.3", "raise the limit")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"cases/x.in": "2\n1\n"}, "cases/x is invalid: line 2: expected 2 values of a"),
        ({"cases/x.in": "1\n1\n", "cases/x.out": "2"}, "cases/x: the stored answer disagrees"),
        (
            {"gen.py": "import random\nprint(20)\nprint(*random.sample(range(99), 20))"},
            "varies",
        ),
        ({"gen.py": "print('1\\n1')"}, "ignores its seed"),
    ],
)
def test_a_fault_exits_with_1(ws, files, message):
    ws.files(files, "problems/p")
    if "gen.py" in files:
        ws.spec(SPEC + "generate: [{name: g, run: 'gen.py {seed}', count: 2}]")
    assert not ws.judge("verify", "--json=-").says(1, message).report["ok"]
