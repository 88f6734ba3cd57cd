read -r count
[ "$count" -gt 1 ]
