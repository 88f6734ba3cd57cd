title: Guess the number
uuid: 53662114-d33f-4b6a-bc43-5eac19a5a8ae
time_limit: 1s
interactor: {type: icpc, run: interact.py}

reference: bisect_range.py
solutions:
  "wrong_*": WA
  never_flushes.py: TLE

# Only the interactor reads this.
input:
  format: |
    N secret
  vars:
    N: 1..10^9
    secret: 1..N

generate:
  - {name: edge, edges: true}
  - {name: large, count: 3, vars: {N: 10^9}}
