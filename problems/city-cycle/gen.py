"""Print one city-cycle input: gen.py MODE ARGS... SEED, where ARGS and SEED are integers."""

import sys
from itertools import accumulate
from random import Random

LIMIT = 10_000


def uniform(rng, count, low, high):
    """Independent values from low to high inclusive."""
    # random() is the only method whose sequence Python promises to keep between versions.
    draw, span = rng.random, high - low + 1
    return [low + int(draw() * span) for _ in range(count)]


# Each mode builds a tour, the values in the order a successful officer meets
# them, and turns the circle so that the tour begins at city `start`. A total of 0 leaves no slack,
# and a total of -1 makes the same tour fail at its very last city.


def balanced(rng, count, start, total):
    """Random values over the whole range."""
    return begin_at(start, random_tour(rng, count, LIMIT, total))


def ties(rng, count, start, tours):
    """Several tours of small values that each end on 0, so each begins at a valid start."""
    length, extra = divmod(count, tours)
    values = random_tour(rng, length + extra, 3, 0)
    for _ in range(tours - 1):
        values += random_tour(rng, length, 3, 0)
    # The last tour covers the cities before `start`; keeping it above 0 rules them all out.
    values[-length] += 1
    values[-1] -= 1
    return begin_at(start, values)


def cliff(rng, count, start, total):
    """Small gains, then a few huge refunds: a wrong start fails only after a long walk."""
    refunds = count // 1000 + 1
    gains = uniform(rng, count - refunds, 2, 9)
    # Tiny refunds in between defeat a search that tries only the first city of each run of gains.
    gains[1::2] = [-1] * (len(gains) // 2)
    share, rest = divmod(total - sum(gains), refunds)
    return begin_at(start, gains + [share + 1] * rest + [share] * (refunds - rest))


def swing(rng, count, start, total):
    """Huge gains, then huge refunds: the running sum outgrows 32-bit integers and floats."""
    # A float loses the single euros at the far end of the swing, but not the others. The huge
    # refunds mirror the gains so that their own rounding errors cancel and cannot hide that loss.
    singles = count // 20 + 1
    gains = uniform(rng, count // 2 - singles, LIMIT - 99, LIMIT)
    refunds = [-gain for gain in reversed(gains)]
    tour = gains + [1] * singles + [0] * (count % 2) + refunds + [-1] * singles
    tour[-1] += total
    return begin_at(start, tour)


def random_tour(rng, count, bound, total):
    """Random values within the bound, turned to begin just after their lowest running sum."""
    values = with_total(uniform(rng, count, -bound, bound), bound, total)
    sums = list(accumulate(values))
    after_lowest = sums.index(min(sums)) + 1
    return values[after_lowest:] + values[:after_lowest]


def with_total(values, bound, total):
    """Move the leading values, within the bound, until all add up to the total."""
    missing = total - sum(values)
    for index, value in enumerate(values):
        values[index] = max(-bound, min(bound, value + missing))
        missing -= values[index] - value
        if missing == 0:
            return values
    raise ValueError(f"{len(values)} values within {bound} cannot add up to {total}")


def begin_at(start, tour):
    """Lay the tour round the circle with its first value at city `start`."""
    before_wrap = len(tour) - start + 1
    return tour[before_wrap:] + tour[:before_wrap]


MODES = {mode.__name__: mode for mode in (balanced, ties, cliff, swing)}


def main():
    if len(sys.argv) < 4 or sys.argv[1] not in MODES:
        sys.exit(f"usage: gen.py {{{','.join(MODES)}}} ARGS... SEED")
    *arguments, seed = map(int, sys.argv[2:])
    values = MODES[sys.argv[1]](Random(seed), *arguments)
    # Formatting each distinct value once saves time and memory at two million values.
    text = {value: str(value) for value in set(values)}
    print(len(values))
    print(" ".join(map(text.get, values)))


if __name__ == "__main__":
    main()
