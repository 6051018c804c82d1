"""Phrases by tag pattern, such as `ADJ* NOUN+`. There is no parser.

`pattern` reads a pattern into an automaton, `matching` runs that over tagged words, and `finder`
turns the matches into rows. `noun_phrases` has the patterns that are used by default,
and `strings` searches and joins their words.
"""
