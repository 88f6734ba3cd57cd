"""Try every split in turn."""

from itertools import product

count = int(input())
weights = list(map(int, input().split()))
total, heaviest = sum(weights), max(weights)
for heaps in product("BA", repeat=count):
    on_a = sum(weight for weight, heap in zip(weights, heaps, strict=True) if heap == "A")
    if abs(total - 2 * on_a) <= heaviest:
        print("".join(heaps))
        break
