reference: count.sh
input:
  format: |
    N Q
    repeat N:
      w a
    repeat Q:
      q
  vars:
    N: 1..30
    Q: 1..30
    w: {pattern: 'all|[a-z]{1,6}'}
    a: 1..10^9
    q: {chars: a-z, length: 1..6}
generate:
  - {name: edge, edges: true}
  - {name: shape, shapes: true}
  - {name: random, count: 3, where: ["distinct(a)"]}
