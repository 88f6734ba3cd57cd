"""Unroll the circle into two laps and keep every stage in a list: right, but too much memory."""

from itertools import accumulate


def first_start(tokens):
    two_laps = [int(token) for token in tokens * 2]
    sums = list(accumulate(two_laps, initial=0))
    # The second lap dips below the first exactly when the total is negative.
    lowest_at = sums.index(min(sums))
    return lowest_at + 1 if lowest_at < len(tokens) else 0


if __name__ == "__main__":
    input()
    print(first_start(input().split()))
