reference: size.sh
validator: no_single_word.sh
input:
  format: |
    N
    repeat N:
      w
    text
  vars: {N: 1..12, w: {chars: a-c, length: 1..20}, text: {line: "a-z ", length: 1..40}}
groups:
  - {name: few, points: 40, vars: {N: 1..3}}
  - {name: all, points: 60, cases: "*"}
generate:
  - {name: edge, edges: true}
  - {name: same, size: max, shape: {string: same}}
  - {name: both, size: max, shape: {string: same, N: high}}
  - {name: few, count: 2, group: few}
