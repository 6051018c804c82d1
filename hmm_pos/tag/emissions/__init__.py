"""Emissions: P(word | state), and the candidate states of each word.

An emission is the word's mass (its smoothed count with the state) over the state's count. In
training, counts come in and tables of masses go out: start at `estimate`. In tagging, a word comes
in and its scored candidates go out: start at `candidates.pyx`.
"""
