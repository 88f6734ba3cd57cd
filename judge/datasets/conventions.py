"""What each set's own evaluator gives a program, and how it compares. `docs/eval.md` lists it."""

from judge.model.checking import Comparison, Tolerance

# In the order in which LiveCodeBench has them, since a later one hides an earlier one's names.
_STARRED = """
    string re datetime collections heapq bisect copy math random statistics itertools functools
    operator io sys json builtins typing
"""
_MODULES = [name for name in _STARRED.split() if name not in ("builtins", "typing")]

LIVECODEBENCH_PRELUDE = "".join(
    (
        *(f"from {name} import *\n" for name in _STARRED.split()),
        f"import {', '.join(_MODULES)}\n",
        "sys.setrecursionlimit(50_000)\n",
    )
)
# Rows of this shape are also made for LiveCodeBench's evaluator, so they get the imports of both.
APPS_PRELUDE = LIVECODEBENCH_PRELUDE + "import fractions, time\n"
# It takes longer to import than most programs do to run, so only those that name it get it.
NUMPY_PRELUDE = "import numpy as np\n"
# JSON has made strings of the keys. The starter of a function calls this.
INTEGER_KEYS_PRELUDE = """
def __arguments__(given, int=int):
    try:
        given[0] = {int(key): value for key, value in given[0].items()}
    except (AttributeError, IndexError, ValueError):
        pass
    return given
"""

# Lines must agree, and numbers must be equal as decimals.
LIVECODEBENCH_OUTPUT = Comparison(tolerance=Tolerance(0, 0, "reals"), unit="rows")
LIVECODEBENCH_RESULT = Comparison(unit="json")
APPS_OUTPUT = Comparison(tolerance=Tolerance(1e-5, 1e-5, "reals"))
APPS_RESULT = Comparison(tolerance=Tolerance(1e-5, 1e-5, "reals"), unit="json")

HUMANEVAL_SECONDS = 3
MBPP_SECONDS = 10
APPS_SECONDS = 4
LIVECODEBENCH_SECONDS = 6
# No evaluator sets one.
MEMORY_LIMIT = "1GiB"
