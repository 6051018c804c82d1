"""A dictionary: forms and their lemmas, without tags. The guesser and the lemmatiser consult it.

Pairs of a form and a lemma come in, and `tables` go out, in which `lookup.pyx` finds words.
"""
