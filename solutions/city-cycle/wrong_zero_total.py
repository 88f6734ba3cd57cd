"""Bug: a tour that ends with exactly 0 euros counts as a failure."""


def first_start(changes):
    amount, lowest, start = 0, 0, 1
    for city, change in enumerate(changes, 1):
        amount += change
        if amount < lowest:
            lowest, start = amount, city + 1
    return start if amount > 0 else 0


if __name__ == "__main__":
    input()
    print(first_start(list(map(int, input().split()))))
