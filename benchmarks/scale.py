"""The judge's own memory on large work, and how its time grows."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import ADD_CPP, JUDGE, Figure, judge, ratio, tiny_cases, write

_PRINTER = """import sys
for _ in range(int(input())):
    sys.stdout.write("123456789 " * 100_000)
"""
# A child's peak starts from its parent's, so the judge is started from a small process.
_PEAK_KIB = (
    "import os, subprocess, sys; process = subprocess.Popen(sys.argv[1:], stdout=-3);"
    "_, status, usage = os.wait4(process.pid, 0); print(usage.ru_maxrss); sys.exit(status != 0)"
)


def measure(root: Path) -> Iterator[Figure]:
    write(root, {"add.cpp": ADD_CPP, "print.py": _PRINTER})
    for megabytes in (20, 200):
        folder = f"problems/mb{megabytes}"
        spec = "{output_limit: 256MiB, time_limit: 10s}"
        write(root, {f"{folder}/problem.yaml": spec, f"{folder}/cases/1.in": f"{megabytes}\n"})
        with open(root / folder / "cases/1.out", "w") as answer:
            answer.writelines("123456789\n" * 100_000 for _ in range(megabytes))
    for count in (1000, 10_000):
        tiny_cases(root, f"cases{count}", count)

    for name, large, small, source in (
        ("A 200 MB output", "mb200", "mb20", "print.py"),
        ("10,000 cases", "cases10000", "cases1000", "add.cpp"),
    ):
        work, tenth = (partial(judge, root, "run", each, source, "-j1") for each in (large, small))
        tenth()
        yield ratio(f"{name}: time against a tenth of it", 11, work, tenth, rounds=3)
        yield peak_memory(name, root, 150, "run", large, source, "-j1")


def peak_memory(name: str, root: Path, target_mib: int, *words: str) -> Figure:
    command = [sys.executable, "-S", "-c", _PEAK_KIB, JUDGE, *words]
    peak_kib = int(subprocess.check_output(command, cwd=root))
    return Figure(f"{name}: peak memory", peak_kib / 1024, "MiB", target_mib, "largest process")
