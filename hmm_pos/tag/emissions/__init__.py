"""Emissions: P(word | state), and the candidate states of each word.

In training, counts come in and tables go out: start at `estimate`. In tagging, a word comes in and
its scored candidates go out: start at `candidates.pyx`.
"""
