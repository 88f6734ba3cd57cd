title: Sum
reference: add.py  # writes the missing answers
solutions:  # what each must get; AC when not listed
  "wrong_*": WA

# One description of the input validates cases, generates them, and drives `judge stress`.
input:
  format: |
    N
    a[N]
  vars:
    N: 1..10^5
    a: -10^9..10^9

generate:
  - {name: edge, edges: true}  # boundary cases
  - {name: shape, shapes: true, vars: {N: 1..1000}}  # structured ones, as large as allowed
  - {name: small, count: 3, vars: {N: 2..10}}
