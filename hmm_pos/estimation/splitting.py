"""Counts to the tables that split raw text."""

from collections import Counter

import numpy as np

from hmm_pos.estimation.splitting_words import word_tables
from hmm_pos.kernel.cut_rules import Rule
from hmm_pos.kernel.edges import Ending, Opening
from hmm_pos.model.counts import Counts
from hmm_pos.model.splitting_tables import N_ENDINGS, N_OPENINGS, N_RULES, SCALE, typed
from hmm_pos.model.tables import Tables
from hmm_pos.text import splitting as defaults

_HYPHENATED = 0.015  # a vocabulary with such a share of hyphenated words keeps them whole


def splitting_tables(counts: Counts) -> Tables:
    return typed(
        _default_scores(counts)
        | word_tables(counts, Counter(), [])
        | {
            "split_weights": np.zeros(1),
            "split_pair_keys": np.zeros(0),
            "split_token_keys": np.zeros(0),
            "split_token_cuts": np.zeros(0),
            "split_token_lengths": np.zeros((0, 3)),
            "split_text": np.zeros(0),
        }
    )


def _default_scores(counts: Counts) -> Tables:
    cuts, ends = np.zeros(N_RULES), np.zeros((N_ENDINGS, N_OPENINGS))
    for name, score in defaults.CUTS.items():
        cuts[Rule[name]] = score
    for name, scores in defaults.ENDS.items():
        ends[Ending[name], [Opening[opening] for opening in defaults.OPENINGS]] = scores
    hyphenated = sum("-" in w[1:-1] and w[0].isalpha() and w[-1].isalpha() for w in counts.words)
    if hyphenated > _HYPHENATED * len(counts.words) or "-" not in counts.words:
        cuts[Rule.COMPOUND] *= -1
        cuts[Rule["RANGE"]] *= -1
    return {"split_cut_scores": cuts * SCALE, "split_end_scores": ends * SCALE}
