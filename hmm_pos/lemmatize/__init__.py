"""Stage 3: a tagged word to its lemma.

A word and its state come in, and a lemma goes out. Start reading at `lemmatizer.pyx`, which looks
the word up and otherwise ranks its `candidates`. `estimate` makes the `tables` from `Counts`,
with weights that `learner.pyx` fits.
"""
