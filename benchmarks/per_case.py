"""What a case costs, against the floor."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import ADD_PY, Figure, judge, ratio, spawn_each, tiny_cases, write

# With iostream the floor itself would be twice as slow.
_LIGHT_CPP = """#include <cstdio>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }
"""
_BUSY_C = """#include <stdio.h>
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    for (volatile long i = 0; i < 600000000; i++);
    printf("%d", a + b);
}
"""


def measure(root: Path) -> Iterator[Figure]:
    write(root, {"add.cpp": _LIGHT_CPP, "add.py": ADD_PY, "busy.c": _BUSY_C})
    subprocess.run(["g++", "-O2", "-o", "add", "add.cpp"], cwd=root, check=True)
    native, python = [str(root / "add")], [sys.executable, str(root / "add.py")]
    for count, language, source, argv, target in (
        (500, "Python", "add.py", python, 0.33),
        (1000, "C++", "add.cpp", native, 2.2),
    ):
        inputs = tiny_cases(root, f"tiny{count}", count)
        run = partial(judge, root, "run", f"tiny{count}", source, "-j", "1")
        run()
        name = f"{count:,} tiny cases, {language}"
        yield ratio(name, target, run, partial(spawn_each, argv, inputs))

    tiny = partial(judge, root, "run", "tiny1000", "add.cpp", "-j")
    yield ratio("-j 2 on those, against -j 1", 1, partial(tiny, "2"), partial(tiny, "1"))

    tiny_cases(root, "one", 1)
    start = partial(subprocess.run, [sys.executable, "-c", "import click, msgspec, yaml"])
    one = partial(judge, root, "run", "one", "add.cpp")
    yield ratio("One case, against importing the libraries", 3, one, start)

    tiny_cases(root, "busy", 20)
    busy = partial(judge, root, "run", "busy", "busy.c", "--time-limit", "10", "-j")
    busy("2")
    speed_up = ratio("-j 2 on CPU-bound cases", 1.8, partial(busy, "1"), partial(busy, "2"), 5)
    yield speed_up._replace(higher_is_better=True)
