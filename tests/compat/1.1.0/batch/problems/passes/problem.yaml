checker: {type: icpc, run: check.sh, passes: 2}
