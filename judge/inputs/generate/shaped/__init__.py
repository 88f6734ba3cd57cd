"""Build inputs a column at a time, in named shapes, meeting their rules by construction.

It serves `shapes`, `shape` and `size`, and whatever the plain `Draft` cannot make. That one stays
because locks pin its bytes.
"""
