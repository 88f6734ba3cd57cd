"""Find the maximum, then its first position."""

import sys


def first_maximum(beauties):
    return beauties.index(max(beauties)) + 1


if __name__ == "__main__":
    print(first_maximum([int(token) for token in sys.stdin.read().split()[1:]]))
