"""The judge's own layout."""
