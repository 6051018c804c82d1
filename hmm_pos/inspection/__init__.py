"""A model's own numbers, read back out of it: its tables, its Viterbi grid, and samples."""
