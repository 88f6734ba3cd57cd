"""An ICPC output validator for a built-in checker: INPUT ANSWER FEEDBACK, the output on stdin."""

import io
import sys
from pathlib import Path
from typing import Any

from judge.compare.checkers import compare
from judge.compare.protocols import ICPC_ACCEPT, ICPC_REJECT, MESSAGE
from judge.model.checking import Comparison, Tolerance


def main(keys: dict[str, Any]) -> int:
    tolerance = keys.pop("tolerance")
    comparison = Comparison(**keys, tolerance=tolerance and Tolerance(**tolerance))
    with open(sys.argv[2], "rb") as answer:
        difference = compare(comparison, answer, io.BytesIO(sys.stdin.buffer.read()))
    if difference is None:
        return ICPC_ACCEPT
    Path(sys.argv[3], MESSAGE).write_text(difference.message + "\n", "utf-8")
    return ICPC_REJECT
