"""Each figure is a ratio to a baseline that is timed in turns with it. `make bench` runs them."""
