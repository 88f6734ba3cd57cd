"""`add`, `stress` and `verify`."""

import json
import shutil
import textwrap

import pytest

from tests.support import REPOSITORY, needs, snapshot

SPEC = """
reference: right.py
solutions: {"wrong_*": WA}
input:
  format: |
    N
    a[N]
  vars: {N: 1..1000, a: -100..100}
"""
READ = "input()\na = list(map(int, input().split()))\n"


@pytest.fixture(autouse=True)
def summing(ws):
    ws.spec(SPEC)
    ws.case("samples/1", "2\n1 2\n", "3\n")
    ws.solution("right.py", READ + "print(sum(a))")


def stress(ws, source, *words, name="x.py"):
    return ws.judge("stress", "p", ws.write(name, source), "--seed=1", "--json=-", *words)


def test_a_fault_in_the_block_is_reported_at_its_line(ws):
    ws.spec(SPEC.replace("a[N]", "a[M]"))
    ws.judge("list").says(2, "problem.yaml:7: input.format: unknown name 'M'")
    ws.spec(SPEC + "generate:\n  - {name: x, vars: {N: 2000..3000}}")
    ws.judge("list").says(2, "problem.yaml:10: generate[0].vars.N: outside the bounds")
    ws.spec(SPEC + "  require: [sum(a) > 10^6]\ngenerate:\n  - {name: x}")
    ws.judge("generate").says(2, "problem.yaml:11: generate[0]: found no valid input", "sum(a)")


def test_the_lock_tells_a_new_generator_from_a_changed_spec(ws):
    ws.spec(SPEC + "generate: [{name: x}]")
    ws.judge("generate").says(0)
    path = ws.root / "problems/p/generated.lock"
    lock = json.loads(path.read_text())
    lock["cases"]["generated/x-1"]["input"] = "0" * 64
    path.write_text(json.dumps(lock))
    ws.judge("verify").says(1, "does not match generated/x-1")
    path.write_text(json.dumps(lock | {"generator_version": 0}))
    ws.judge("verify").says(1, "built-in generator's version 0")


class TestAdd:
    def test_it_tidies_answers_and_says_what_is_caught(self, ws):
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
    def test_a_refusal_writes_nothing(self, ws, text, words, message):
        before = snapshot(ws.root)
        ws.judge("add", "p", *words, stdin=text).says(2, message)
        assert snapshot(ws.root) == before

    def test_without_a_reference_it_needs_an_answer(self, ws):
        ws.spec("")
        ws.judge("add", "p", stdin=b"1\n1").says(2, "--answer")
        ws.judge("add", "p", "--answer", ws.write("answer", "1"), stdin=b"1\n1").says(0)

    def test_a_validator_program_has_its_say(self, ws):
        ws.spec(SPEC + "validator: even.py")
        ws.write("problems/p/even.py", "exit('N is odd' if int(input()) % 2 else 42)")
        ws.judge("add", "p", stdin=b"1\n1").says(2, "N is odd")
        ws.judge("add", "p", stdin=b"2\n1 1").says(0)
        found = stress(ws, "print(1000)").says(1).report
        assert found["input"] == "2\n0 0\n"


class TestStress:
    @pytest.mark.parametrize(
        ("source", "verdict", "smallest"),
        [
            ("print(sum(min(x, 50) for x in a))", "WA", "1\n51\n"),
            ("print(sum(a) + 0 // (len(a) - 3))", "RE", "3\n0 0 0\n"),
            ("while a[0] < 0: pass\nprint(sum(a))", "TLE", "1\n-1\n"),
        ],
    )
    def test_it_finds_and_shrinks(self, ws, source, verdict, smallest):
        found = stress(ws, READ + source, "--time-limit=0.3").says(1).report
        assert (found["format"], found["found"]) == (1, True)
        assert (found["verdict"], found["input"]) == (verdict, smallest)

    def test_inputs_grow_until_a_fault_shows(self, ws):
        found = stress(ws, READ + "print(sum(a[:99]))").says(1).report
        assert found["input"] == "100\n" + "0 " * 99 + "1\n"

    def test_a_right_solution_survives_even_if_it_leaves_state_behind(self, ws):
        source = READ + "import os, sys\nsys.n = getattr(sys, 'n', 0) + 1\nassert sys.n == 1\n"
        source += "open('mine', 'x')\nos.mkdir('folder')\nprint(sum(a))"
        found = stress(ws, source, "--seconds=1").says(0, "no failure found").report
        assert (found["found"], found["input"]) == (False, None)
        assert found["iterations"] > 0

    def test_a_seed_repeats_a_search_at_any_job_count(self, ws):
        source = READ + "print(sum(a) + (len(a) > 2 and a[0] == a[2] != a[1]))"
        one, three = (stress(ws, source, "-j", jobs).report for jobs in (1, 3))
        assert (one["input"], one["iterations"]) == (three["input"], three["iterations"])

    def test_the_warm_interpreter_is_confined(self, ws):
        target = ws.root / "escaped"
        # It is right only where it runs warm, which has frames below it, and is refused the file.
        source = READ + textwrap.dedent(f"""
            import sys
            try: open({str(target)!r}, 'w')
            except PermissionError: print(sum(a) if sys._getframe().f_back else "not warm")
        """)
        stress(ws, source, "--seconds=0.5").says(0)
        assert not target.exists()

    def test_save_keeps_the_case(self, ws):
        stress(ws, READ + "print(abs(sum(a)))", "--save").says(1, "saved as cases/stress", "seed 1")
        assert ws.run("p", "x.py").verdicts == {"x.py": "WA"}

    def test_a_slow_opponent_limits_the_size_and_a_broken_one_is_an_error(self, ws):
        slow = ws.write("slow.py", READ + "while len(a) > 1: pass\nprint(sum(a))")
        right = READ + "print(sum(a))"
        stress(ws, right, "--against", slow, "--time-limit=0.2", "--seconds=2").says(0)
        stress(ws, right, "--against", ws.write("bad.py", "1 / 0")).says(3, "ZeroDivisionError")

    def test_a_generator_program_stands_in_for_the_block(self, ws):
        ws.spec("reference: right.py")
        stress(ws, "print(0)").says(2, "no source of inputs")
        ws.write("problems/p/gen.py", "import sys\nprint(1)\nprint(int(sys.argv[1]) % 3)")
        ws.spec("reference: right.py\ngenerate: [{name: a, run: 'gen.py {seed}'}]")
        assert stress(ws, READ + "print(a[0] % 2)").says(1).report["input"] == "1\n2\n"


def _wrong_solutions():
    for path in sorted(REPOSITORY.glob("solutions/*/wrong_*")):
        # An overflow needs a large input.
        if path.name != "wrong_overflow.cpp":
            marks = [needs("g++")] if path.suffix == ".cpp" else []
            yield pytest.param(path, marks=marks, id=path.name)


@pytest.mark.parametrize("path", list(_wrong_solutions()))
def test_each_bundled_wrong_solution_shrinks_to_a_few_small_values(ws, path):
    problem = path.parent.name
    for folder in (f"problems/{problem}", f"solutions/{problem}"):
        shutil.copytree(REPOSITORY / folder, ws.root / folder, ignore=lambda *_: ["generated"])
    found = ws.judge("stress", problem, path.name, "--seed=5", "--json=-").says(1).report
    _, *values = map(int, found["input"].split())
    assert len(values) <= (4 if problem == "balanced-split" else 3)
    assert max(map(abs, values)) <= {"wrong_float.cpp": 2**26}.get(path.name, 10)


class TestVerify:
    def test_advice_does_not_fail(self, ws):
        ws.solution("wrong_abs.py", READ + "print(abs(sum(a)))")
        ws.case("cases/minus", "1\n-100\n")
        ws.case("cases/twin", "1\n-100\n")
        outcome = ws.judge("verify", "--json=-").says(0, "cases/minus = cases/twin")
        outcome.says(0, "no case reaches the maximum of N (1..1000), the maximum of a")
        outcome.says(0, "wrong_abs.py  WA     2  cases/minus, cases/twin", "slowest accepted")
        assert outcome.report["ok"]

    def test_a_tight_limit_gets_advice(self, ws):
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
    def test_a_fault_exits_with_1(self, ws, files, message):
        ws.files(files, "problems/p")
        if "gen.py" in files:
            ws.spec(SPEC + "generate: [{name: g, run: 'gen.py {seed}', count: 2}]")
        assert not ws.judge("verify", "--json=-").says(1, message).report["ok"]
