author: The judge
license: cc0
uuid: 5ca6ba5b-36d5-4eff-8aa7-d967cbc4375e
tests: checks.py
prelude: prelude.py
