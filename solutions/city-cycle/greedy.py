"""Start just after the first lowest running sum; that works unless the total is negative."""

import sys


def first_start(changes):
    amount = lowest = cities_skipped = 0
    for city, change in enumerate(changes, 1):
        amount += change
        # Any start up to here would be in debt at this city.
        if amount < lowest:
            lowest, cities_skipped = amount, city
    return cities_skipped + 1 if amount >= 0 else 0


def read_integers(stream):
    """Parse a block at a time: two million tokens held at once take about 100 MiB."""
    unfinished = b""
    while block := stream.read(1 << 16):
        tokens = (unfinished + block).split()
        unfinished = b"" if block[-1:].isspace() else tokens.pop()
        yield from map(int, tokens)
    if unfinished:
        yield int(unfinished)


if __name__ == "__main__":
    sys.stdin.buffer.readline()
    print(first_start(read_integers(sys.stdin.buffer)))
