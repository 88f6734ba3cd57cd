"""Bug: comparing (value, number) pairs settles a tie in favour of the highest number."""

import sys


def first_maximum(beauties):
    _, chosen = max((beauty, number) for number, beauty in enumerate(beauties, 1))
    return chosen


if __name__ == "__main__":
    print(first_maximum([int(token) for token in sys.stdin.read().split()[1:]]))
