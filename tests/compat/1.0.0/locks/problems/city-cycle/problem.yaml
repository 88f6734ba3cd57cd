reference: size.sh
input:
  format: |
    N
    b[N]
  vars:
    N: 2..2_000_000
    b: -10^4..10^4
generate:
  - {name: edge, edges: true}
  - {name: random-small, count: 3, vars: {N: 10..15, b: -4..5}}
  - {name: random-wide, vars: {N: 5000, b: -9500..10^4}}
  - {name: zeros, vars: {N: 300_000, b: 0}}
  - {name: total-high, vars: {N: 600_000, b: -1000..10^4}}
  - {name: total-low, vars: {N: 600_000, b: -10^4..1000}}
