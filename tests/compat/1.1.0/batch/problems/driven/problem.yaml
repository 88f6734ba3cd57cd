driver: {c: grader.c}
