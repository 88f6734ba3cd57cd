"""What `make_problem` takes besides pairs, and the pitfalls of a function."""

import json
import os

import pytest

import judge


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path))


def result(text, *cases, **keys):
    problem = judge.make_problem(cases, **keys)
    return judge.judge_solutions(problem, judge.Code(text, "python")).results[0]


def test_any_of_several_answers_is_right():
    case = ("1\n", ["yes\n", "true\n"])
    verdicts = [result(f"print('{word}')", case).verdict for word in ("yes", "true", "no")]
    assert verdicts == ["AC", "AC", "WA"]


def test_a_checker_may_be_code():
    checker = judge.Code("exit(42 if int(input()) % 2 else 43)", "python")
    assert [result(f"print({n})", ("", "1"), checker=checker).verdict for n in (3, 4)] == [
        "AC",
        "WA",
    ]


def test_output_limit_scoring_and_to_json():
    found = result(
        "print('1' * int(input()))", ("1", "1"), ("5000", ""), output_limit="1KiB", scoring="sum"
    )
    assert (found.verdict, json.loads(found.to_json())["score"]) == ("OLE", 50)


@pytest.mark.parametrize(
    ("top", "hint"),
    [("n = input()", "__main__"), ("display(1)", "notebook"), ("x: Optional[int]", "from typing")],
)
def test_a_file_that_cannot_be_loaded_gets_a_hint(top, hint):
    found = result(f"def f(a): return a\n{top}", ("1", "1"), function="f")
    assert found.verdict == "RE"
    assert hint in found.hint


def test_keys_that_json_spells_alike_are_wrong():
    assert result("def f(): return {1: 5, '1': 2}", ("", '{"1": 2}'), function="f").verdict == "WA"


def test_a_set_is_compared_where_order_does_not_count():
    assert (
        result("def f(): return {2, 1}", ("", "[2, 1]"), function="f", checker="unordered").verdict
        == "AC"
    )


def test_a_string_has_no_encoding_to_declare():
    assert result("# coding: latin-1\nprint(len('é'))", ("", "1")).verdict == "AC"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_judge_refuses_work_after_a_fork_and_goes_on_in_its_parent():
    problem, code = judge.make_problem([("", "1")]), judge.Code("print(1)", "python")
    with judge.Judge(jobs=1) as pool:
        if (pid := os.fork()) == 0:
            try:
                pool.submit(problem, code)
            except judge.UsageError:
                pool.close()
                os._exit(0)
            finally:
                os._exit(1)
        assert os.waitpid(pid, 0)[1] == 0
        assert pool.submit(problem, code).result().verdict == "AC"
