"""The stress rate, and validating and generating large inputs."""

import json
import random
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import JUDGE, Figure, ratio
from judge.inputs.generate.generator import Generator
from judge.inputs.generate.plan import Plan
from judge.inputs.language.compiler import compile_block
from judge.inputs.validate import validate
from judge.model.input_block import InputBlock, VariableSpec

_COUNT = 2_000_000
_LINES = 100_000


def measure(root: Path) -> Iterator[Figure]:
    for folder in ("problems/city-cycle", "solutions/city-cycle"):
        source = Path(__file__).parents[1] / folder
        shutil.copytree(source, root / folder, ignore=shutil.ignore_patterns("generated"))
    words = "stress city-cycle named_files.py --seconds 10 --seed 1 -j 1 --json - --sandbox strict"
    done = subprocess.run([JUDGE, *words.split()], cwd=root, check=True, capture_output=True)
    found = json.loads(done.stdout)
    rate = found["iterations"] / found["seconds"]
    yield Figure("Stress, two Python programs", rate, "/s", 400, "inputs at -j 1", True)

    bounds = {"N": VariableSpec(str(_COUNT)), "b": VariableSpec("-10^4..10^4")}
    grammar = compile_block(InputBlock("N\nb[N]", bounds))
    generate = partial(Generator(grammar).generate, Plan(), 1)
    text = generate()

    def bare_generate() -> str:
        return " ".join(map(str, random.choices(range(-10_000, 10_001), k=_COUNT)))

    def bare_parse() -> list[int]:
        return list(map(int, text.split()))

    yield ratio("Validate N = 2,000,000", 2, partial(validate, grammar, text), bare_parse)
    yield ratio("Generate N = 2,000,000", 2, generate, bare_generate)

    columns = {"t": VariableSpec("1..2"), "x": VariableSpec("1..N"), "y": VariableSpec("1..N")}
    bounds = {"N": VariableSpec(str(_LINES)), **columns}
    queries = compile_block(InputBlock("N\nrepeat N:\n  t x y", bounds, ("x <= y",)))

    def bare_lines() -> str:
        pick = random.randint
        return "\n".join(
            f"{pick(1, 2)} {(x := pick(1, _LINES))} {pick(x, _LINES)}" for _ in range(_LINES)
        )

    generate = partial(Generator(queries).generate, Plan(), 1)
    yield ratio("Generate 100,000 lines of t x y", 3, generate, bare_lines)
