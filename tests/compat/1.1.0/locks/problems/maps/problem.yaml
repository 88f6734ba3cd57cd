reference: size.sh
input:
  format: |
    H W N M
    repeat H:
      row
    repeat M:
      u v w
    e
    repeat until "0 0" at most 20:
      x y
  vars:
    H: 2..12
    W: 2..12
    N: 2..60
    M: 1..200
    row: {chars: ".#S", length: W}
    u: 1..N
    v: 1..N
    w: 1..10^6
    e: {pattern: '[123](\+[123])*', length: 1..30}
    x: 0..9
    y: 0..9
  require:
    - count(row, "S") == 1
    - simple_graph(N, u, v)
    - connected(N, u, v)
    - x > 0 or y > 0
generate:
  - {name: shape, shapes: true}
  - {name: random, count: 3}
