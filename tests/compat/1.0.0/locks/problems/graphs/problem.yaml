reference: size.sh
input:
  format: |
    N M
    a[N]
    repeat M:
      u v
  vars: {N: 3..500, M: N-1..N, a: -1000..1000, u: 0..N-1, v: 0..N-1}
  require: [distinct(a), sorted(a), "simple_graph(N, u, v)", "connected(N, u, v)"]
generate:
  - {name: edge, edges: true}
  - {name: any, count: 4}
