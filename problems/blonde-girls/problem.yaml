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

input:
  format: |
    N
    repeat N:
      A
  vars:
    N: 1..10^5
    A: 0..10^9

generate:
  - {name: edge, edges: true}
  - {name: random-small, count: 3, vars: {N: 10, A: 0..5}}
  # Scattered ties, which an unstable sort reorders.
  - {name: ties-few, count: 2, vars: {N: 200, A: 75..100}}
  - {name: ties-many, vars: {N: 10^5, A: 10^9-100..10^9}}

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

  - {name: hill, run: "gen.py hill 100000 {seed}"}
  - {name: mixed-digits, run: "gen.py digits 1000 {seed}"}
