"""Walk the tour from each city in turn: right, but quadratic."""


def completes_tour(changes, start):
    amount = 0
    for step in range(len(changes)):
        amount += changes[(start + step) % len(changes)]
        if amount < 0:
            return False
    return True


def first_start(changes):
    for start in range(len(changes)):
        if completes_tour(changes, start):
            return start + 1
    return 0


if __name__ == "__main__":
    input()
    print(first_start(list(map(int, input().split()))))
