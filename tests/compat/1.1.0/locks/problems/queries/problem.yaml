reference: size.sh
input:
  format: |
    N Q
    p[i in 2..N]
    a[N]
    s
    repeat Q:
      either:
        1 v x
        2 l r
  vars:
    N: 2..300
    Q: 1..300
    p: 1..i-1
    a: -10^9..10^9
    s: {chars: a-c, length: N}
    v: 1..N
    x: {real: 0.1..1, digits: 1, exact: true}
    l: 1..N
    r: l..N
groups:
  - {name: small, points: 30, vars: {N: 2..10}}
  - {name: all, points: 70, cases: "*"}
generate:
  - {name: edge, edges: true}
  - {name: shape, shapes: true}
  - {name: small, count: 2, group: small}
  - {name: deep, count: 2, size: max, shape: {tree: caterpillar, range: long}}
