def two_sum(numbers, target):
    place_of = {}
    for place, number in enumerate(numbers):
        if target - number in place_of:
            return [place_of[target - number], place]
        place_of[number] = place
    return []
