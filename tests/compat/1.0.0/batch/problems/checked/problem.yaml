checker: {type: testlib, run: check.sh loosely}
