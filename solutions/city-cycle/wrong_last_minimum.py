"""Bug: among equally low running sums it starts after the last, not the first."""


def first_start(changes):
    amount, lowest, start = 0, 0, 1
    for city, change in enumerate(changes, 1):
        if amount <= lowest:
            lowest, start = amount, city
        amount += change
    return start if amount >= 0 else 0


if __name__ == "__main__":
    input()
    print(first_start(list(map(int, input().split()))))
