from itertools import groupby


def runs(items):
    return [Run(item, len(list(equal))) for item, equal in groupby(items)]
