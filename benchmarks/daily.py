"""What a competitor waits for: a verdict after a save, and one problem out of very many."""

import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ADD_PY, JUDGE, ROUNDS, Figure, judge, ratio, seconds, write

_PROBLEMS = 500


def measure(root: Path) -> Iterator[Figure]:
    for name, count in (("one", 1), ("many", _PROBLEMS)):
        write(root / name, {"judge.yaml": 'problems: ["*/*"]\n'})
        for number in range(count):
            _write_problem(root / name / f"c{number // 5}" / "abcde"[number % 5])
    yield _after_a_save(root / "one/c0/a")

    def list_in(name: str) -> None:
        subprocess.run([JUDGE, "list"], cwd=root / name, check=True, stdout=subprocess.DEVNULL)

    yield ratio(
        f"List {_PROBLEMS} problems, against one",
        4,
        lambda: list_in("many"),
        lambda: list_in("one"),
    )
    yield ratio(
        f"Judge one of {_PROBLEMS} problems, against alone",
        1.2,
        lambda: judge(root / "many", "run", "c0/a"),
        lambda: judge(root / "one", "run", "c0/a"),
    )


def _write_problem(folder: Path) -> None:
    write(folder, {"main.py": ADD_PY})
    for n in (1, 2, 3):
        write(folder, {f"test/sample-{n}.in": f"{n} 1\n", f"test/sample-{n}.out": f"{n + 1}\n"})


def _after_a_save(folder: Path) -> Figure:
    command = [JUDGE, "run", "main.py", "--watch", "--sandbox", "strict"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as watcher:

        def verdict() -> None:
            if "all as expected" not in next(line for line in watcher.stdout if "judged" in line):
                raise RuntimeError("the solution was not accepted")

        def save_and_wait() -> None:
            write(folder, {"main.py": f"{ADD_PY}# {time.time()}\n"})
            verdict()

        try:
            verdict()
            waits = [seconds(save_and_wait) for _ in range(ROUNDS)]
        finally:
            watcher.send_signal(signal.SIGINT)
    afresh = seconds(lambda: judge(folder, "run", "main.py"))
    detail = f"at worst {max(waits):.2f} s; a new judge takes {afresh:.2f} s"
    return Figure("From a save to its verdict", statistics.median(waits), "s", 0.3, detail)
