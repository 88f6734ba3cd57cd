"""Submissions that have never been built, against a script that only builds and spawns them."""

import itertools
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import ADD_PY, Figure, judge, ratio, spawn_each, tiny_cases, write

_STUDENTS = 20
_CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> numbers(2);
    for (auto &each : numbers) cin >> each;
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << endl;
}
"""
_GO = 'package main\nimport "fmt"\nfunc main() { a, b := 0, 0; fmt.Scan(&a, &b); fmt.Print(a+b) }\n'


def measure(root: Path) -> Iterator[Figure]:
    inputs = tiny_cases(root, "p", 30)
    numbers = itertools.count()

    def new(suffix: str, text: str, count: int = _STUDENTS) -> list[str]:
        mark = "#" if suffix == "py" else "//"
        files = {f"s{n}.{suffix}": f"{text}{mark} {n}\n" for n in itertools.islice(numbers, count)}
        write(root, files)
        return list(files)

    def judged(suffix: str, text: str) -> Callable[[], None]:
        def work() -> None:
            # So that each round pays for the precompiled header.
            shutil.rmtree(os.environ["JUDGE_CACHE_DIR"], ignore_errors=True)
            judge(root, "run", "p", *new(suffix, text), "-j", "1")

        return work

    def bare_cpp() -> None:
        for name in new("cpp", _CPP):
            subprocess.run(["g++", "-O2", "-o", "bare", name], cwd=root, check=True)
            spawn_each([str(root / "bare")], inputs)

    def bare_python() -> None:
        for name in new("py", ADD_PY):
            spawn_each([sys.executable, str(root / name)], inputs)

    yield ratio("20 new C++ submissions, empty cache", 0.4, judged("cpp", _CPP), bare_cpp, 3)
    yield ratio(
        "20 new C++ submissions, header cached",
        0.4,
        lambda: judge(root, "run", "p", *new("cpp", _CPP), "-j", "1"),
        bare_cpp,
        3,
    )
    yield ratio("20 new Python submissions", 0.4, judged("py", ADD_PY), bare_python, 5)

    def our_go() -> None:
        judge(root, "run", "p", *new("go", _GO, 1), "-j", "1")

    def bare_go() -> None:
        env = os.environ | {"GOCACHE": str(root / "go-cache")}
        subprocess.run(
            ["go", "build", "-o", "bare", *new("go", _GO, 1)], cwd=root, env=env, check=True
        )
        spawn_each([str(root / "bare")], inputs)

    our_go(), bare_go()
    version = subprocess.check_output(["go", "env", "GOVERSION"], text=True).strip()
    yield ratio(f"A second new Go solution, {version}", 1.5, our_go, bare_go)
