"""Deal the stones out in turn, which is fair only if they weigh the same."""

count = int(input())
print(("AB" * count)[:count])
