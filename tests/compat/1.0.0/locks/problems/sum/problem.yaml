reference: size.sh
input:
  format: |
    N
    a[N]
  vars:
    N: 1..10^5
    a: -10^9..10^9
generate:
  - {name: edge, edges: true}
  - {name: small, count: 3, vars: {N: 2..10}}
