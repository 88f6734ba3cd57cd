title: Run lengths
time_limit: 1s
function: runs
tests: checks.py
prelude: prelude.py

reference: groupby_items.py
solutions:
  wrong_counts_all.py: WA
