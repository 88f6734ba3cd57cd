reference: size.sh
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
  - {name: ties-few, count: 2, vars: {N: 200, A: 75..100}}
  - {name: ties-many, vars: {N: 10^5, A: 10^9-100..10^9}}
