"""Searches over the lattice. Each word's candidates come in.

`viterbi` finds the best path, `forward_backward` each candidate's probability, and `nbest` the
best few tag sequences.
"""
