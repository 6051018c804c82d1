"""Stage 2, the hidden Markov model: words to states.

A sentence's words come in, and a state (tag, UPOS and features) for each goes out.

- `states` decides which states there are.
- `transitions` estimates P(state | the two states before).
- `emissions` estimates P(word | state), and gives each word its candidate states.
- `lattice.pyx` adds their logs to score one edge: a candidate state after two others.
- `decoding` has Viterbi, forward-backward and n-best, which all use that score.

Start reading at `estimate` for training, and at `lattice.pyx` for tagging. `tables` lists the
arrays that pass from one to the other.
"""
