"""Build inputs a value at a time, for `edges` and `count`. Locks pin the bytes that it makes."""
