"""Restart after each debt, reading citycirc.in and writing citycirc.out."""


def first_start(changes):
    start, amount, debt = 1, 0, 0
    for city, change in enumerate(changes, 1):
        amount += change
        if amount < 0:
            debt -= amount
            start, amount = city + 1, 0
    return start if amount >= debt else 0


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
    with open("citycirc.in", "rb") as source, open("citycirc.out", "w") as answer:
        source.readline()
        print(first_start(read_integers(source)), file=answer)
