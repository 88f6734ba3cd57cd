# verification-helper: PROBLEM https://example.org/absent
