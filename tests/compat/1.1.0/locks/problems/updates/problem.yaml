reference: size.sh
input:
  format: |
    N Q
    a[N]
    p[i in 2..N]
    repeat Q:
      either:
        ask l r
        set k x
  vars: {N: 2..40, Q: 1..30, a: -10^9..10^9, p: 1..i-1, l: 1..N, r: l..N, k: 1..N, x: {real: 0..1, digits: 3}}
  require: [distinct(a)]
generate:
  - {name: shape, shapes: true}
  - {name: deep, size: max, shape: {tree: path, queries: mostly ask}, count: 2}
  - {name: least, size: min}
