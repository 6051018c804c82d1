"""Searches over the lattice. Each word's scored candidates come in.

`viterbi` finds the best path, `forward_backward` each candidate's probability, and `nbest` the best
few tag sequences. Start at `viterbi`. It is arranged for speed; `hmm_pos.explain.grid` has
the same recurrence in a few lines of NumPy.

`max_marginals` finds the candidates that nearly won, and `rescoring_search` searches those again.
"""
