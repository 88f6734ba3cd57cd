"""Decide whether an output is right, and say where it is not."""
