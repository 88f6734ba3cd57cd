"""Bug: the values are compared as text, where "9" is greater than "10"."""

import sys


def first_maximum(tokens):
    return tokens.index(max(tokens)) + 1


if __name__ == "__main__":
    print(first_maximum(sys.stdin.read().split()[1:]))
