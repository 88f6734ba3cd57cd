"""Recurse once per city, which passes Python's recursion limit at about 1,000 cities."""


def first_start(changes, visited=0, start=1, amount=0):
    if visited == len(changes):
        return start if sum(changes) >= 0 else 0
    amount += changes[visited]
    if amount < 0:
        start, amount = visited + 2, 0
    return first_start(changes, visited + 1, start, amount)


if __name__ == "__main__":
    input()
    print(first_start(list(map(int, input().split()))))
