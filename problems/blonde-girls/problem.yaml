title: Blonde girls
uuid: 73d38293-55a2-4417-b04c-118c8d17e695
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

  # The maximum barely stands out, in the middle and at the very end.
  - {name: peak-middle, size: max, vars: {A: 10^9-1..10^9}, shape: {A: spike}}
  - {name: peak-last, size: max, vars: {A: 10^9-1..10^9}, shape: {A: last-spike}}
  - {name: peak-among-zeros, size: max, vars: {A: 0..1}, shape: {A: last-spike}}
  - {name: hill, size: max, shape: {A: organ-pipe}}
  - {name: shape, shapes: true, vars: {N: 1..20_000}}
