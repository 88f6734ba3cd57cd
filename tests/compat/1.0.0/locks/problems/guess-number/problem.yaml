reference: size.sh
input:
  format: |
    N secret
  vars:
    N: 1..10^9
    secret: 1..N
generate:
  - {name: edge, edges: true}
  - {name: large, count: 3, vars: {N: 10^9}}
