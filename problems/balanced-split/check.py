"""An ICPC checker: check.py INPUT ANSWER FEEDBACK_FOLDER, with the output on stdin."""

import sys
from pathlib import Path

ACCEPT, REJECT = 42, 43


def reject(reason):
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(REJECT)


count, *weights = map(int, Path(sys.argv[1]).read_text().split())
heaps = sys.stdin.buffer.read().strip()
if len(heaps) != count or heaps.strip(b"AB"):
    reject(f"expected one word of {count} letters A and B")
gap = abs(sum(w if heaps[i] == ord("A") else -w for i, w in enumerate(weights)))
if gap > max(weights):
    reject(f"the heaps differ by {gap}, but the heaviest stone weighs {max(weights)}")
sys.exit(ACCEPT)
