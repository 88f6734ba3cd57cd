"""Make cases: `add` keeps one that is given, and `stress` and `strengthen` search for more."""
