"""Bug: the best so far begins at 0, so nobody is chosen when every value is 0."""

import sys


def first_maximum(beauties):
    best = chosen = 0
    for number, beauty in enumerate(beauties, 1):
        if beauty > best:
            best, chosen = beauty, number
    return chosen


if __name__ == "__main__":
    print(first_maximum([int(token) for token in sys.stdin.read().split()[1:]]))
