function: add
scoring: sum
