reference: size.sh
input:
  format: |
    T
    repeat T:
      N
      repeat N-1:
        u v
  vars: {T: 1..3, N: 2..60, u: 1, v: 1..N}
  require: ["tree(N, u, v)", "sum(N) <= 90"]
generate:
  - {name: large, size: max, count: 2}
  - {name: random, count: 2}
