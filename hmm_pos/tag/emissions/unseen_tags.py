"""The states that a known word is likely to take although it was never seen with them.

A word seen only as VBD may well be VBN. Good-Turing says how likely: leave one token out, and
see how often it had a state that the rest of its word's tokens lack.
"""

import numpy as np

from hmm_pos._util.arrays import first_seen_ids, pack
from hmm_pos.corpus.states import State
from hmm_pos.tag.states.word_states import WordStates

_PRIOR_WORDS = 3  # added to each state's words, so that one odd word sets no rate
_LEAST_SHARE = 0.001  # an addition below this share of a word's count is not made
_SIBLING_COUNT, _SIBLING_SHARE = 10, 0.5  # the most of a word's count that moves: tokens, and share
_LEAST_VARIETY = 0.3  # how often two tokens of a word must differ, for any to move
_LEAST_SIBLING = 0.02  # a state receives counts only if it has this share of its group's words
_MOST_STATES = 64  # a word with more says nothing about any pair of them


def companion_rates(seen: WordStates, weight: float) -> WordStates:
    """By pair of states: the tokens of the second to expect of a word that has the first."""
    totals = np.bincount(seen.words, seen.counts)[seen.words]
    repeated = (totals > 1.5) & (np.bincount(seen.words)[seen.words] <= _MOST_STATES)
    once = np.flatnonzero(repeated & np.isclose(seen.counts, 1))
    which, rest = seen.rows_of(seen.words[once])
    once, rest = once[which][once[which] != rest], rest[once[which] != rest]
    rest_shares = seen.counts[rest] / (totals[rest] - 1)
    pairs = WordStates.add_up(seen.states[rest], seen.states[once], rest_shares)
    words = np.bincount(seen.states, repeated * seen.counts / totals) + _PRIOR_WORDS
    return pairs._replace(counts=weight * pairs.counts / words[pairs.words])


def with_companions(seen: WordStates, rates: WordStates) -> WordStates:
    """The counts, plus those that `companion_rates` expects of each word's other states."""
    which, pairs = rates.rows_of(seen.states)
    words = seen.words[which]
    expected = seen.shares[which] * rates.counts[pairs]
    worthwhile = expected > _LEAST_SHARE * np.bincount(seen.words, seen.counts)[words]
    added = WordStates(words, rates.states[pairs], expected).where(worthwhile)
    return seen.plus(added)


def with_siblings(seen: WordStates, states: list[State], weight: float) -> WordStates:
    """Move some of each word's count to the states that differ from its own only in features.

    This is done where the corpus shows that the features come from the sentence and not from the
    word, as an English verb's person does: one never seen after "we" can still follow it.
    """
    # A tag that is only a UPOS leaves the word's own inflection to the features.
    groups = first_seen_ids(state if state.tag == state.upos else state[:2] for state in states)
    if groups.max() + 1 == len(states):
        return seen
    group = groups[seen.states]
    _, in_group = np.unique(pack(seen.words, group, 0), return_inverse=True)
    totals = np.bincount(in_group, seen.counts)[in_group]
    votes = seen.counts / totals  # one for each word in each group
    # The chance that a second token of a word has another state of the group than the first.
    repeated = votes * (totals > 1.5)
    differing = repeated * (totals - seen.counts) / np.maximum(totals - 1, 1)
    variety = np.bincount(group, differing) / (np.bincount(group, repeated) + _PRIOR_WORDS)

    usual = WordStates.add_up(group, seen.states, votes)
    usual = usual.where(usual.shares >= _LEAST_SIBLING)
    varies = (variety[group] >= _LEAST_VARIETY) & np.isin(group, usual.words)
    moved = varies * seen.counts * np.minimum(weight * _SIBLING_COUNT / totals, _SIBLING_SHARE)
    which, rows = usual.rows_of(group)
    added = WordStates(seen.words[which], usual.states[rows], moved[which] * usual.shares[rows])
    return seen._replace(counts=seen.counts - moved).plus(added.where(added.counts > 0))
