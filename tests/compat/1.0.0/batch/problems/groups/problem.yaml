input: {format: a b, vars: {a: 1..99, b: 1..99}}
groups:
  - {name: small, points: 30, vars: {a: 1..9}}
  - {name: full, points: 70.5, cases: "*", scoring: sum, requires: small}
solutions:
  three.sh: {verdict: WA, score: 65.25}
