"""`judge grade`: what an endless loop costs, and how time and memory grow with the class."""

import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import ADD_PY, Figure, judge, ratio, seconds, tiny_cases, write
from benchmarks.scale import peak_memory

_TIME_LIMIT_S = 2


def measure(root: Path) -> Iterator[Figure]:
    yield _endless_loop(root / "loop")
    for name, students, problems in (("2,000 students", 2000, 1), ("300 problems", 10, 300)):
        large = _course(root / name, students, problems)
        tenth = (students // 10, problems) if problems == 1 else (students, problems // 10)
        small = _course(root / f"a tenth of {name}", *tenth)
        yield peak_memory(name, large, 150, "grade", "in", "--out=out", "--roster=roster.csv")
        _grade(small)
        work, baseline = partial(_grade, large), partial(_grade, small)
        yield ratio(f"{name}: time against a tenth of it", 11, work, baseline, rounds=3)
    # Each student sends one program, as judging 600,000 would take hours.
    both = _course(root / "both", 2000, 300, sent=1)
    words = ("grade", "in", "--out=out", "--roster=roster.csv")
    yield peak_memory("2,000 students by 300 problems", both, 150, *words)


def _endless_loop(root: Path) -> Figure:
    classes = [_course(root / name, 39, 1, cases=30) for name in ("with", "without")]
    write(classes[0], {"in/s39/p0.py": "while True: pass\n"})
    for course in classes:
        _grade(course)
    rounds = [[seconds(partial(_grade, course)) for course in classes] for _ in range(3)]
    more_s = statistics.median(slow - quick for slow, quick in rounds)
    detail = f"time limits; {more_s:.2f} s more"
    return Figure("A class of 40: one endless loop", more_s / _TIME_LIMIT_S, "×", 5, detail)


def _course(root: Path, students: int, problems: int, cases: int = 2, sent: int = 0) -> Path:
    """Each student sends a program of their own for `sent` problems, or else for all."""
    for problem in range(problems):
        tiny_cases(root, f"p{problem}", cases)
    for student in range(students):
        for turn in range(sent or problems):
            problem = (student + turn) % problems
            write(root, {f"in/s{student}/p{problem}.py": f"# {student} {problem}\n{ADD_PY}"})
    names = "".join(f"Student {student},s{student}\n" for student in range(max(students, 40)))
    write(root, {"roster.csv": f"name,login\n{names}"})
    return root


def _grade(root: Path) -> None:
    shutil.rmtree(root / "out", ignore_errors=True)
    judge(root, "grade", "in", "--out=out", "--roster=roster.csv")
