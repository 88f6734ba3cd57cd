"""Mark each value in a table of all possible values: right, but the table takes 954 MiB."""

import sys

LIMIT = 10**9


def first_maximum(beauties):
    present = bytearray(LIMIT + 1)
    for beauty in beauties:
        present[beauty] = 1
    return beauties.index(present.rindex(1)) + 1


if __name__ == "__main__":
    print(first_maximum([int(token) for token in sys.stdin.read().split()[1:]]))
