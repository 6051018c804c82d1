"""The states that a known word is likely to take although it was never seen with them.

A word seen only as VBD may well be VBN. Good-Turing says how likely: leave one token out, and
see how often it had a state that the rest of its word's tokens lack.
"""

import numpy as np

from hmm_pos.arrays import Array, expand, shares
from hmm_pos.estimation.frequencies import Lexicon

_PRIOR_WORDS = 3  # added to each state's words, so that one odd word sets no rate
_LEAST_SHARE = 0.001  # of a word's count; a smaller addition is not made
_MOST_STATES = 64  # a word with more says nothing about any pair of them


def _rows_of(table: Lexicon, keys: Array) -> tuple[Array, Array]:
    return expand(np.searchsorted(table.words, np.arange(keys.max(initial=0) + 2)), keys)


def companion_rates(lexicon: Lexicon, weight: float) -> Lexicon:
    """By pair of states: the tokens of the second to expect of a word that has the first."""
    totals = np.bincount(lexicon.words, lexicon.counts)[lexicon.words]
    repeated = (totals > 1.5) & (np.bincount(lexicon.words)[lexicon.words] <= _MOST_STATES)
    once = np.flatnonzero(repeated & np.isclose(lexicon.counts, 1))
    which, rest = _rows_of(lexicon, lexicon.words[once])
    once, rest = once[which][once[which] != rest], rest[once[which] != rest]
    pairs = Lexicon.add_up(
        lexicon.states[rest], lexicon.states[once], lexicon.counts[rest] / (totals[rest] - 1)
    )
    words = np.bincount(lexicon.states, repeated * lexicon.counts / totals) + _PRIOR_WORDS
    return pairs._replace(counts=weight * pairs.counts / words[pairs.words])


def with_companions(lexicon: Lexicon, rates: Lexicon) -> Lexicon:
    """The lexicon with the expected counts added."""
    which, pairs = _rows_of(rates, lexicon.states)
    words = lexicon.words[which]
    expected = shares(lexicon.words, lexicon.counts)[which] * rates.counts[pairs]
    worthwhile = expected > _LEAST_SHARE * np.bincount(lexicon.words, lexicon.counts)[words]
    added = Lexicon(words, rates.states[pairs], expected).where(worthwhile)
    return Lexicon.add_up(*map(np.concatenate, zip(lexicon, added, strict=True)))
