checker: {type: testlib, run: check.py}
