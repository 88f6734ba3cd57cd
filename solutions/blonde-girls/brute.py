"""Compare each value with all the others: right, but quadratic."""

import sys


def first_maximum(beauties):
    return next(
        number
        for number, beauty in enumerate(beauties, 1)
        if all(beauty >= other for other in beauties)
    )


if __name__ == "__main__":
    print(first_maximum([int(token) for token in sys.stdin.read().split()[1:]]))
