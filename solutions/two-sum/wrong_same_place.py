"""It lets a number pair with itself."""


def two_sum(numbers, target):
    place_of = {number: place for place, number in reversed(list(enumerate(numbers)))}
    for place, number in enumerate(numbers):
        if target - number in place_of:
            return [place, place_of[target - number]]
    return []
