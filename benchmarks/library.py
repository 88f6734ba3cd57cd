"""A made-up library of 50 test files: a run with a warm cache, after a change to one header."""

import itertools
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, judge, ratio, spawn_each, tiny_cases, write

_FILES, _HEADERS, _PROBLEMS, _CASES = 50, 10, 25, 20
_CONFIG = 'solutions: ["test/*.test.cpp"]\narchives: [archive]\n'
_HEADER = """#pragma once
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>
inline int total(std::vector<int> values) { return std::reduce(values.begin(), values.end()); }
"""
_TEST = """#define PROBLEM "https://example.org/problem/p{problem}"
#include "../lib/{header}.hpp"
int main() {{ int a, b; std::cin >> a >> b; std::cout << total({{a, b, {number}, -{number}}}); }}
"""


def measure(root: Path) -> Iterator[Figure]:
    inputs = [tiny_cases(root / "archive", f"p{number}", _CASES) for number in range(_PROBLEMS)]
    write(root, {"judge.yaml": _CONFIG})
    write(root, {f"lib/{number}.hpp": _HEADER for number in range(_HEADERS)})
    for number in range(_FILES):
        text = _TEST.format(problem=number % _PROBLEMS, header=number % _HEADERS, number=number)
        write(root, {f"test/{number}.test.cpp": text})
    for words in ("init", "add .", "-c user.name=b -c user.email=b@example.invalid commit -m b"):
        subprocess.run(["git", *words.split()], cwd=root, check=True, capture_output=True)
    judge(root, "run")
    edits = itertools.count()

    def after_a_change() -> None:
        write(root, {"lib/0.hpp": f"{_HEADER}// {next(edits)}\n"})
        judge(root, "run", "--changed", "HEAD", "-j", "1")

    def by_hand() -> None:
        for number in range(0, _FILES, _HEADERS):
            build = ["g++", "-O2", "-pipe", "-std=gnu++20", f"test/{number}.test.cpp"]
            subprocess.run(build, cwd=root, check=True)
            spawn_each([str(root / "a.out")], inputs[number % _PROBLEMS])

    yield ratio("One header of a library of 50 files has changed", 1.5, after_a_change, by_hand, 3)
