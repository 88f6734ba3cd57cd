"""Bug: the tour stops at city N instead of going on round the circle."""


def first_start(changes):
    start, amount = 1, 0
    for city, change in enumerate(changes, 1):
        amount += change
        if amount < 0:
            start, amount = city + 1, 0
    return start if start <= len(changes) else 0


if __name__ == "__main__":
    input()
    print(first_start(list(map(int, input().split()))))
