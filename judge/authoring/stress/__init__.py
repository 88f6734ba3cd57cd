"""`judge stress`: find an input on which a solution fails."""
