"""`judge generate`, from an input block."""

import json

import pytest

from tests.support.summing import SPEC

pytestmark = pytest.mark.usefixtures("summing")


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
