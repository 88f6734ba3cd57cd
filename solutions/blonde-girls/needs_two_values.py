"""Begin with the better of the first two values, which raises IndexError when N is 1."""

import sys


def first_maximum(beauties):
    best = 0 if beauties[0] >= beauties[1] else 1
    for index in range(2, len(beauties)):
        if beauties[index] > beauties[best]:
            best = index
    return best + 1


if __name__ == "__main__":
    print(first_maximum([int(token) for token in sys.stdin.read().split()[1:]]))
