reference: size.sh
input:
  format: |
    N
    w[N]
  vars:
    N: 1..10^5
    w: 1..10^9
generate:
  - {name: edge, edges: true}
  - {name: small, count: 4, vars: {N: 8..12}}
  - {name: ones, vars: {N: 1000, w: 1}}
