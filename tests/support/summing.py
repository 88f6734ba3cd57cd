"""A problem with an input block: the sum of a list."""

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


def stress(ws, source, *words, name="x.py"):
    return ws.judge("stress", "p", ws.write(name, source), "--seed=1", "--json=-", *words)
