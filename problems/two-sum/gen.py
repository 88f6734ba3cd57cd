"""Usage: gen.py N SEED. Prints N numbers, and a target that just one pair of them adds up to."""

import random
import sys

count, seed = map(int, sys.argv[1:])
draw = random.Random(seed).random

# All but two are multiples of 4. Those two leave 1, so only they add up to what leaves 2.
numbers = [4 * int(draw() * 3 * count) for _ in range(count - 2)]
pair = [4 * int(draw() * count) + 1 for _ in range(2)]
for number in pair:
    numbers.insert(int(draw() * (len(numbers) + 1)), number)
print(numbers)
print(sum(pair))
