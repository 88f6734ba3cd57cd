def runs(items):
    items = list(items)
    firsts = [item for place, item in enumerate(items) if item not in items[:place]]
    return [Run(item, items.count(item)) for item in firsts]
