"""Print one blonde-girls input: gen.py MODE ARGS... SEED, where ARGS and SEED are integers."""

import sys
from random import Random

LIMIT = 10**9


def uniform(rng, count, low, high):
    """Independent values from low to high inclusive."""
    # random() is the only method whose sequence Python promises to keep between versions.
    return [low + int(rng.random() * (high - low + 1)) for _ in range(count)]


def peaks(rng, count, top, depth, *positions):
    """`top` at the given positions, counted from 1; the rest are 1 to `depth` lower."""
    values = uniform(rng, count, top - depth, top - 1)
    for position in positions:
        values[position - 1] = top
    return values


def hill(rng, count):
    """Values that rise to a tie in the middle and fall again."""
    rising = sorted(uniform(rng, (count + 1) // 2, 0, LIMIT))
    return (rising + rising[::-1])[:count]


def digits(rng, count):
    """Values of mixed lengths, where the largest number is not the last in text order."""
    values = [int(rng.random() * 10**length) for length in uniform(rng, count, 1, 8)]
    [index] = uniform(rng, 1, 0, count - 1)
    values[index] = 10**8
    return values


MODES = {mode.__name__: mode for mode in (peaks, hill, digits)}


def main():
    if len(sys.argv) < 4 or sys.argv[1] not in MODES:
        sys.exit(f"usage: gen.py {{{','.join(MODES)}}} ARGS... SEED")
    *arguments, seed = map(int, sys.argv[2:])
    values = MODES[sys.argv[1]](Random(seed), *arguments)
    print(len(values))
    print("\n".join(map(str, values)))


if __name__ == "__main__":
    main()
