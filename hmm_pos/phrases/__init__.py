"""Phrases by tag pattern, such as `ADJ* NOUN+`. There is no parser.

`pattern` reads a pattern into an automaton, `matching` runs that over tagged words, and `finder`
turns the matches into rows. The default patterns are in `data/noun_phrases.tsv`.
"""
