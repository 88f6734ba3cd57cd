"""An ICPC interactor: interact.py INPUT ANSWER FEEDBACK_FOLDER, talking on stdin and stdout."""

import sys
from pathlib import Path

ACCEPT, REJECT = 42, 43
MOST_GUESSES = 30


def reject(reason):
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(REJECT)


limit, secret = map(int, Path(sys.argv[1]).read_text().split())
print(limit, flush=True)
for turn in range(1, MOST_GUESSES + 1):
    line = sys.stdin.buffer.readline(100).strip()
    if not line.isdigit() or not 1 <= int(line) <= limit:
        reject(f"guess {turn} is missing, or not a number from 1 to {limit}")
    if int(line) == secret:
        print("correct", flush=True)
        sys.exit(ACCEPT)
    print("higher" if secret > int(line) else "lower", flush=True)
reject(f"{secret} was not found in {MOST_GUESSES} guesses")
