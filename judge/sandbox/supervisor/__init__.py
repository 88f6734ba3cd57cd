"""The process that forks, confines, executes and reaps the programs of one box.

It runs as `python -S -I` and imports almost nothing, since its size is the floor of every memory
figure. For the same reason it is imported there as a top-level package, without `judge`: the
modules here use relative imports and the standard library alone.
"""
