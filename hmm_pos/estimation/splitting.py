"""Counts to the tables that split raw text. docs/splitting.md describes the method."""

from collections import Counter
from math import sqrt

import numpy as np

from hmm_pos._util.arrays import Array, unpack
from hmm_pos.estimation.splitting_ends import EndExamples, shuffled
from hmm_pos.estimation.splitting_tokens import Entry, Multiwords, token_tables
from hmm_pos.estimation.splitting_words import word_tables
from hmm_pos.kernel.cut_rules import Rule
from hmm_pos.kernel.cutting import Stage
from hmm_pos.kernel.edges import Ending, Opening
from hmm_pos.kernel.split_model import Role
from hmm_pos.kernel.split_training import Learner
from hmm_pos.model.counts import Counts, Tally
from hmm_pos.model.splitting_tables import N_ENDINGS, N_OPENINGS, N_RULES, SCALE, typed
from hmm_pos.model.tables import Tables
from hmm_pos.text import splitting as defaults

_HYPHENATED = 0.015  # a vocabulary with such a share of hyphenated words keeps them whole
_RARELY_CUT = 0.01  # letters that are parted less often than this are never parted
# Passes, and AdaGrad's rate, L2 penalty and first sum of squares. Tuned on dev splits.
_CUT_PASSES, _CUT_FITTING = 5, (0.2, 0.001, 1.0)
_END_PASSES, _END_FITTING = 5, (0.2, 0.001, 1.0)
_OPEN_END_PENALTY = 0.0

# The text before it, its pieces, the text after it, whether it ends a sentence, and its weight.
_Stretch = tuple[str, tuple[str, ...], str, bool, float]


def splitting_tables(counts: Counts) -> Tables:
    runs, gaps, expanded = (
        counts.tallies.get(n, Counter()) for n in ("runs", "gaps", "multiwords")
    )
    whole, names = _whole_tokens(counts, runs, expanded) if expanded else (Counter(), Counter())
    multiwords = Multiwords(expanded, whole, names)
    # Text that was tokenised before it was kept says nothing about where to cut.
    has_spacing = any(len(key) > 3 for key in runs)
    size = 1 << min(19, max(14, (8 * len(runs)).bit_length())) if has_spacing or expanded else 1
    tables = typed(
        _default_scores(counts)
        | word_tables(counts, multiwords.forms, _terminals(runs))
        | token_tables(multiwords.entries if expanded or has_spacing else _fused(counts))
        | {"split_weights": np.zeros(size), "split_pair_keys": np.zeros(0)}
    )
    weights = np.zeros(size, "f4")
    stretches = {}
    if has_spacing:
        stretches[Stage.TOKENS] = _run_stretches(runs)
    if expanded:
        pieces = {token: (token,) for token in whole} | multiwords.pieces
        stretches[Stage.WORDS] = [("", pieces[token], "", False, 1) for token in sorted(pieces)]
    if stretches:
        tables["split_pair_keys"] = _fit_cuts(tables, weights, stretches)
    if has_spacing:
        _fit_ends(tables, weights, EndExamples(runs, gaps))
        tables["split_end_scores"][Ending.OPEN] -= round(_OPEN_END_PENALTY * SCALE)
    return typed(tables | {"split_weights": np.rint(weights.clip(-100, 100) * SCALE)})


def _default_scores(counts: Counts) -> Tables:
    cuts, ends = np.zeros(N_RULES), np.zeros((N_ENDINGS, N_OPENINGS))
    for name, score in defaults.CUTS.items():
        cuts[Rule[name]] = score
    for name, scores in defaults.ENDS.items():
        ends[Ending[name], [Opening[opening] for opening in defaults.OPENINGS]] = scores
    hyphenated = sum("-" in w[1:-1] and w[0].isalpha() and w[-1].isalpha() for w in counts.words)
    if hyphenated > _HYPHENATED * len(counts.words) or "-" not in counts.words:
        cuts[[Rule.COMPOUND, Rule.RANGE]] *= -1
    return {"split_cut_scores": cuts * SCALE, "split_end_scores": ends * SCALE}


def _fused(counts: Counts) -> list[Entry]:
    known, fused = set(counts.words), [tuple(words.split()) for words in defaults.FUSED]
    return [
        (role, "".join(words), words)
        for words in fused
        if known.issuperset(words) and "".join(words) not in known
        for role in (Role.WHOLE_TOKEN, Role.NAME_LIKE)
    ]


def _whole_tokens(
    counts: Counts, runs: Tally, expanded: Tally
) -> tuple[Counter[str], Counter[str]]:
    """The tokens that are one word: all of them, and those with a capital inside a sentence."""
    whole, inner = Counter[str](), Counter[str]()
    for (before, _, *tokens), count in sorted(runs.items()):
        for i, token in enumerate(tokens):
            whole[token] += count
            if token[:1].isupper() and (before or (i and tokens[0].isalnum())):
                inner[token] += count
    if not runs:
        word, _, previous = unpack(counts.before.keys)
        for counter, share in (whole, 1), (inner, previous != 0):
            totals = np.bincount(word, counts.before.counts * share, len(counts.words))
            counter.update(dict(zip(counts.words, totals.tolist(), strict=True)))
    for (place, token, *words), count in sorted(expanded.items()):
        for part in [token] if runs else words:
            whole[part] -= count
            inner[part] -= count * (not place)
    return +whole, Counter(
        {token: n for token, n in inner.items() if n > 0 and token[:1].isupper()}
    )


def _terminals(runs: Tally) -> list[str]:
    """The marks that nearly always end a sentence, as the Greek question mark does."""
    seen, ending = Counter[str](), Counter[str]()
    for key, count in sorted(item for item in runs.items() if not item[0][-1][-1:].isalnum()):
        if len(key[-1]) == 1 and key[1][:1] in ("", " "):
            seen[key[-1]] += count
            ending[key[-1]] += count * (not key[1])
    return [mark for mark in seen if ending[mark] >= 0.85 * (seen[mark] + 1)]


def _run_stretches(runs: Tally) -> list[_Stretch]:
    merged: Counter[tuple[str, tuple[str, ...], str, bool]] = Counter()
    for key, count in sorted(runs.items()):
        before, after, tokens = key[0], key[1], key[2:]
        last = not after and "." in "".join(tokens)
        merged[before * (" " not in before), tokens, after * (" " not in after), last] += count
    # Frequent runs count for less than their share, since the errors are among the rare ones.
    return [(*key, sqrt(min(count, 100))) for key, count in merged.items()]


def _fit_cuts(tables: Tables, weights: Array, stretches: dict[Stage, list[_Stretch]]) -> Array:
    """Fit `weights`, and return the pairs of letters at which the classifier is asked."""
    learner = Learner(tables, weights, *_CUT_FITTING)
    rows = np.concatenate([learner.gap_examples(s, stage, True) for stage, s in stretches.items()])
    keys, inverse, seen = np.unique(rows[:, 0], return_inverse=True, return_counts=True)
    pairs: Array = keys[
        np.bincount(inverse, rows[:, 1].astype(float), len(keys)) > _RARELY_CUT * seen
    ]
    learner = Learner(tables | {"split_pair_keys": pairs}, weights, *_CUT_FITTING)
    examples = np.concatenate([learner.gap_examples(s, n, False) for n, s in stretches.items()])
    for seed in range(_CUT_PASSES):
        learner.fit_gaps(examples, shuffled(len(examples), seed))
    return pairs


def _fit_ends(tables: Tables, weights: Array, examples: EndExamples) -> None:
    learner = Learner(tables, weights, *_END_FITTING)
    runs = learner.run_examples(examples.runs)
    for seed in range(_END_PASSES if examples.size else 0):
        learner.fit_ends(runs, examples.draw(seed))
