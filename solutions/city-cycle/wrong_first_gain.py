"""Bug: it starts at the first city that needs no refund, without looking further ahead."""


def first_start(changes):
    if sum(changes) < 0:
        return 0
    return next(city for city, change in enumerate(changes, 1) if change >= 0)


if __name__ == "__main__":
    input()
    print(first_start(list(map(int, input().split()))))
