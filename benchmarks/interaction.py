"""Round trips with an interactor, against the same two programs joined by bare pipes."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Figure, judge, ratio, write

_INTERACTOR = r"""#include <stdio.h>
int main(void) {
    for (int n = 1, echo; n <= 100000; n++) {
        printf("%d\n", n);
        fflush(stdout);
        if (scanf("%d", &echo) != 1 || echo != n) return 43;
    }
    return 42;
}
"""
_SOLUTION = r"""#include <stdio.h>
int main(void) {
    for (int n; scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", n);
}
"""


def measure(root: Path) -> Iterator[Figure]:
    spec = "{time_limit: 20s, interactor: {type: icpc, run: ping.c}}"
    write(root / "problems/p", {"problem.yaml": spec, "ping.c": _INTERACTOR, "cases/1.in": ""})
    write(root, {"pong.c": _SOLUTION})
    for name, source in (("ping", "problems/p/ping.c"), ("pong", "pong.c")):
        subprocess.run(["gcc", "-O2", "-o", name, source], cwd=root, check=True)

    def bare() -> None:
        pong = subprocess.Popen([root / "pong"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with pong:
            ping = subprocess.run([root / "ping"], stdin=pong.stdout, stdout=pong.stdin)
        if ping.returncode != 42:
            raise RuntimeError("the bare pair failed")

    run = partial(judge, root, "run", "p", "pong.c", "-j", "1")
    run()
    yield ratio("100,000 interactive round trips", 1.5, run, bare)
