"""Find out, by trying, which languages and which guarantees work on this host."""
