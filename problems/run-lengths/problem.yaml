title: Run lengths
uuid: 848fb568-ccab-4645-ae34-af342d411d1f
time_limit: 1s
function: runs
tests: checks.py
prelude: prelude.py

reference: groupby_items.py
solutions:
  wrong_counts_all.py: WA
