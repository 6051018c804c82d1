"""Digits and punctuation for a corpus that lacks them, as many of old or spoken text do.

Each is added to the corpus's word list. At tagging, it stands in for the other tokens of its kind
(see `hmm_pos.text.alphabet`).
"""

from collections import Counter

import numpy as np

from hmm_pos._util.arrays import unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State

_DEFAULTS = {"0": "NUM", ".": "PUNCT", ",": "PUNCT"}
_LEAST_TOKENS = 1000  # a smaller corpus is a toy, whose tags and words are left as they are


def with_default_words(counts: Counts) -> Counts:
    """The counts, with each of those words that they lack. Only a corpus with UPOS gains any."""
    if counts.n_tokens < _LEAST_TOKENS:
        return counts
    has_digits = any(map(str.isdecimal, counts.words))
    lacked = [
        word for word in _DEFAULTS if word not in counts.words and not (word == "0" and has_digits)
    ]
    classes = [state.upos or state.tag for state in counts.states]
    if not (lacked and {"NOUN", "VERB"} <= set(classes)):
        return counts
    words, states, _ = unpack(counts.before.keys)
    has_letters = np.array([any(map(str.isalpha, word)) for word in counts.words])[words]
    # A state of words without letters, as when a corpus writes "#" for numbers, comes first.
    weights = counts.before.counts * np.where(has_letters, 1e-6, 1)
    order = np.argsort(-np.bincount(states, weights, len(classes)), kind="stable").tolist()
    sentences, listed = [], Counter[tuple[str, ...]]()
    for word in lacked:
        upos = _DEFAULTS[word]
        new = State(upos, upos if counts.states[-1].upos else "")
        state = next((counts.states[i] for i in order if classes[i] == upos), new)
        sentences.append([(word, *state)])
        listed[word, state.tag, ""] = 1
    return (counts + Counts(sentences, sample=False)).with_tallies({"listed": listed})
