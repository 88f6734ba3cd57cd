files: {input: sum.in, output: sum.out}
checker: {type: lines, ignore_case: true}
solutions: {wrong.py: WA, broken.c: CE, mixed: CE}
