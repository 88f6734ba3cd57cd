# verification-helper: PROBLEM https://example.org/third
# verification-helper: ERROR 1e-2
print(1 / int(input()))
