"""Count upwards, but leave the guesses in the output buffer, where the judge never sees them."""

import sys

for guess in range(1, int(sys.stdin.readline()) + 1):
    sys.stdout.write(f"{guess}\n")
    if sys.stdin.readline() == "correct\n":
        break
