title: Two sum
uuid: 57d53abb-4ffe-4e26-9258-791abdafcdfc
time_limit: 1s
function: two_sum
match: ["*sum*"]

reference: seen_values.py
solutions:
  wrong_same_place.py: WA

generate:
  - {name: small, run: "gen.py 6 {seed}", count: 6}
  - {name: large, run: "gen.py 20000 {seed}"}
