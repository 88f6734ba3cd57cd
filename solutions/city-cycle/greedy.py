"""Start just after the first lowest running sum; that works unless the total is negative."""

import sys
from itertools import accumulate


def first_start(blocks):
    """`blocks` are consecutive runs of the changes, so that the loops over them run in C."""
    amount = lowest = cities_seen = cities_skipped = 0
    for changes in blocks:
        amounts = list(accumulate(changes, initial=amount))
        # Any start up to a new low would be in debt at that city.
        if (low := min(amounts)) < lowest:
            lowest, cities_skipped = low, cities_seen + amounts.index(low)
        amount = amounts[-1]
        cities_seen += len(amounts) - 1
    return cities_skipped + 1 if amount >= 0 else 0


def read_blocks(stream):
    """Parse a block at a time: two million tokens held at once take about 100 MiB."""
    unfinished = b""
    while block := stream.read(1 << 16):
        tokens = (unfinished + block).split()
        unfinished = b"" if block[-1:].isspace() else tokens.pop()
        yield map(int, tokens)
    yield map(int, unfinished.split())


if __name__ == "__main__":
    sys.stdin.buffer.readline()
    print(first_start(read_blocks(sys.stdin.buffer)))
