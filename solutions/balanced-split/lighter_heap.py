"""Put each stone on whichever heap is lighter."""

input()
lead, heaps = 0, []
for weight in map(int, input().split()):
    heaps.append("A" if lead <= 0 else "B")
    lead += weight if lead <= 0 else -weight
print("".join(heaps))
