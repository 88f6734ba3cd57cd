reference: size.sh
input:
  format: |
    T
    repeat T:
      N M kind
      p[N]
      s
      repeat N-1:
        u v
      repeat M:
        l r x
  vars:
    T: 1..50
    N: 2..2000
    M: 1..N
    kind: {one_of: [add, 2, drop]}
    p: 1..N
    s: {chars: a-z0-9, length: 1..N}
    u: 1..N
    v: 1..N
    l: 1..N
    r: l..N
    x: {real: -1..1, digits: 3}
  require:
    - sum(N) <= 4000
    - permutation(p)
    - tree(N, u, v)
generate:
  - {name: edge, edges: true}
  - {name: any, count: 4}
  - {name: small, count: 3, vars: {T: 2, N: 3..6}}
