title: Blonde girls
time_limit: 2s
memory_limit: 256MiB
points: 40

reference: first_maximum.py
solutions:
  "wrong_*": WA
  brute.py: TLE
  presence_table.py: MLE
  needs_two_values.py: RE

generate:
  # Plain cases: uniform N LOW HIGH, constant N VALUE, ascending N, descending N.
  - {name: random-small, run: "gen.py uniform 10 0 5 {seed}", count: 3}
  - {name: random-large, run: "gen.py uniform 100000 0 1000000000 {seed}", count: 2}
  - {name: all-lowest, run: "gen.py constant 100000 0 {seed}"}
  - {name: all-highest, run: "gen.py constant 100000 1000000000 {seed}"}
  - {name: ascending, run: "gen.py ascending 100000 {seed}"}
  - {name: descending, run: "gen.py descending 100000 {seed}"}

  # The maximum barely stands out, at chosen places: peaks N TOP DEPTH POSITION...
  - {name: peak-first, run: "gen.py peaks 100000 1000000000 1 1 {seed}"}
  - {name: peak-middle, run: "gen.py peaks 100000 1000000000 1 65537 {seed}"}
  - {name: peak-last, run: "gen.py peaks 100000 1000000000 1 100000 {seed}"}
  - {name: peak-last-odd, run: "gen.py peaks 99999 999999999 20 99999 {seed}"}
  - {name: peak-among-zeros, run: "gen.py peaks 100000 1 1 99999 {seed}"}
  - {name: tie-ends, run: "gen.py peaks 100000 1000000000 1000 1 100000 {seed}"}
  - {name: tie-last-two, run: "gen.py peaks 100000 1000000000 1000 99999 100000 {seed}"}
  # Positions 9999 and 10000 swap places when compared as text.
  - {name: tie-position-digits, run: "gen.py peaks 20000 500 500 9999 10000 {seed}"}

  # Scattered ties, which an unstable sort reorders: ties N TOP COPIES.
  - {name: ties-few, run: "gen.py ties 200 100 8 {seed}", count: 2}
  - {name: ties-many, run: "gen.py ties 100000 1000000000 1000 {seed}"}

  - {name: hill, run: "gen.py hill 100000 {seed}"}
  - {name: mixed-digits, run: "gen.py digits 1000 {seed}"}
