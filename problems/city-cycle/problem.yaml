title: City cycle
uuid: 2de7524a-cfde-4784-afc7-f9595a433993
time_limit: 2s
memory_limit: 256MiB
points: 100
files: {input: citycirc.in, output: citycirc.out}

reference: greedy.py
solutions:
  "wrong_*": WA
  brute.py: TLE
  doubled_lists.py: MLE
  recursive.py: RE

input:
  format: |
    N
    b[N]
  vars:
    N: 2..2_000_000
    b: -10^4..10^4

generate:
  - {name: edge, edges: true}
  - {name: shape, shapes: true, vars: {N: 2..2000}}
  - {name: random-small, count: 3, vars: {N: 10..15, b: -4..5}}
  - {name: random-wide, vars: {N: 5000, b: -9500..10^4}}
  - {name: zeros, vars: {N: 300_000, b: 0}}

  # Totals whose sign flips in 32 bits.
  - {name: total-high, vars: {N: 600_000, b: -1000..10^4}}
  - {name: total-low, vars: {N: 600_000, b: -10^4..1000}}

  # No slack, or one euro short: balanced N START TOTAL.
  - {name: balanced-first, run: "gen.py balanced 1000 1 0 {seed}"}
  - {name: balanced-last, run: "gen.py balanced 1001 1001 0 {seed}"}
  - {name: balanced-short, run: "gen.py balanced 1000 400 -1 {seed}"}
  - {name: max-balanced, run: "gen.py balanced 2000000 1999999 0 {seed}"}

  # Many valid starts, of which START is the first: ties N START TOURS.
  - {name: ties-small, run: "gen.py ties 40 4 5 {seed}", count: 2}
  - {name: ties-many, run: "gen.py ties 100000 77 1000 {seed}"}
  - {name: max-ties, run: "gen.py ties 2000000 654321 3 {seed}"}

  # Slow for a search that tries each start, in either direction: cliff N START TOTAL.
  - {name: cliff-early, run: "gen.py cliff 400000 2 0 {seed}"}
  - {name: cliff-short, run: "gen.py cliff 400000 1 -1 {seed}"}
  - {name: max-cliff, run: "gen.py cliff 2000000 2000000 0 {seed}"}

  # Running sums beyond 32 bits: swing N START TOTAL.
  - {name: swing-peak, run: "gen.py swing 500000 1 0 {seed}"}
  - {name: swing-short, run: "gen.py swing 500000 250001 -1 {seed}"}
  - {name: max-swing, run: "gen.py swing 2000000 1000001 0 {seed}"}
