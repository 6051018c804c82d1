"""Estimates the tables that split raw text from counts. docs/splitting.md describes the method."""

from collections import Counter
from math import sqrt

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.rescore.train import shuffled
from hmm_pos.split import defaults, sentence_defaults
from hmm_pos.split.graphemes import word_keys
from hmm_pos.split.model import Role
from hmm_pos.split.sentence_features import Ending, Opening
from hmm_pos.split.tables import N_ENDINGS, N_OPENINGS, N_RULES, SCALE, with_schema_types
from hmm_pos.split.train.clitics import fused_words, has_productive_clitics, plain_words
from hmm_pos.split.train.learner import SplitLearner
from hmm_pos.split.train.multiword_tokens import Multiwords, TokenEntry, token_tables
from hmm_pos.split.train.sentence_examples import EndExamples
from hmm_pos.split.train.vocabulary import word_tables
from hmm_pos.split.word_boundaries import Stage, any_word_key
from hmm_pos.split.word_rules import Rule

_HYPHENATED = 0.015  # a vocabulary with such a share of hyphenated words keeps them whole
_LEAST_JOINED = 0.005  # the share of runs that have several tokens, in text as it was written
_RARELY_CUT = 0.01  # letters that are parted less often than this are never parted
# A gap in a protected form is opened if its cuts weigh more than so many times the rest, plus this.
_OVERRULING_ODDS, _OVERRULING_MARGIN = 2, 1.5
# The passes, and AdaGrad's rate, L2 penalty and first sum of squares, tuned on dev splits.
_CUT_PASSES, _CUT_FITTING = 8, (0.5, 0.0002, 0.3)
_END_PASSES, _END_FITTING = 5, (0.15, 0.001, 0.3)

# A stretch of text to learn cuts from: the text before it, its pieces, the text after it, whether
# it ends a sentence, and its weight.
_Stretch = tuple[str, tuple[str, ...], str, bool, float]


def splitting_tables(counts: Counts) -> Tables:
    runs, gaps = (counts.tallies.get(name, Counter()) for name in ("runs", "gaps"))
    multiwords, expanded = Multiwords(counts), "multiwords" in counts.tallies
    # Text that was tokenised before it was kept says nothing about where to cut.
    has_spacing = sum(n for key, n in runs.items() if len(key) > 3) > _LEAST_JOINED * runs.total()
    size = 1 << min(19, max(14, (8 * len(runs)).bit_length())) if runs or expanded else 1
    tables = with_schema_types(
        _default_scores(counts)
        | word_tables(counts, multiwords.forms, _terminals(counts))
        | token_tables(multiwords.entries if expanded or has_spacing else _fused(counts))
        | {"split_weights": np.zeros(size), "split_pair_keys": np.zeros(0)}
    )
    weights = np.zeros(size, "f4")
    stretches, licences = {}, []
    if has_spacing:
        stretches[Stage.TOKENS] = _run_stretches(runs)
        licences += _token_licences(runs)
    if expanded:
        pieces = sorted(multiwords.pieces.values())
        stretches[Stage.WORDS] = [("", parts, "", False, 1) for parts in pieces]
        if multiwords.has_clitics:
            licences.append(any_word_key(Stage.WORDS))
    if stretches:
        tables["split_pair_keys"] = np.array(licences, "u8")
        tables["split_pair_keys"] = _open_pairs(tables, weights, stretches)
        _fit_cuts(tables, weights, stretches)
    if runs:
        _fit_ends(tables, weights, EndExamples(runs, gaps))
    return with_schema_types(tables | {"split_weights": np.rint(weights.clip(-100, 100) * SCALE)})


def _default_scores(counts: Counts) -> Tables:
    cuts, ends = np.zeros(N_RULES), np.zeros((N_ENDINGS, N_OPENINGS))
    for name, score in defaults.CUTS.items():
        cuts[Rule[name]] = score
    for name, scores in sentence_defaults.ENDS.items():
        ends[Ending[name], [Opening[opening] for opening in sentence_defaults.OPENINGS]] = scores
    word, _, previous = unpack(counts.before.keys)
    starts = np.bincount(word, counts.before.counts * (previous == 0), len(counts.words))
    small, capital = (
        starts @ [case(w[:1]) for w in counts.words] for case in (str.islower, str.isupper)
    )
    if small > capital:  # the corpus is in lower case, as Georgian always is
        ends[:, Opening["SMALL"]] = ends[:, Opening["CASELESS"]]
    hyphenated = sum("-" in w[1:-1] and w[0].isalpha() and w[-1].isalpha() for w in counts.words)
    if hyphenated > _HYPHENATED * len(counts.words) or "-" not in counts.words:
        cuts[[Rule.COMPOUND, Rule.RANGE]] *= -1
    return {"split_cut_scores": cuts * SCALE, "split_end_scores": ends * SCALE}


def _fused(counts: Counts) -> list[TokenEntry]:
    """Entries for the default fused words, such as "gonna", that suit this vocabulary."""
    known, fused = set(counts.words), [tuple(words.split()) for words in defaults.FUSED]
    return [
        (role, "".join(words), words)
        for words in fused
        if known.issuperset(words) and "".join(words) not in known
        for role in (Role.WHOLE_TOKEN, Role.NAME_LIKE)
    ]


def _terminals(counts: Counts) -> list[str]:
    """The marks that nearly always end a sentence, as the Greek question mark does."""
    seen, ending = Counter[str](), Counter[str]()
    if "runs" in counts.tallies:  # the runs leave out a mark that a closing quote follows
        runs = sorted(item for item in counts.tallies["runs"].items() if len(item[0][-1]) == 1)
        rows = [(key[-1], not key[1], n) for key, n in runs if key[1][:1] in ("", " ")]
    else:
        word, _, following = unpack(counts.after.keys)
        at = np.flatnonzero(np.array([len(w) == 1 for w in counts.words], bool)[word])
        rows = [(counts.words[word[i]], not following[i], counts.after.counts[i]) for i in at]
    for mark, is_last, count in rows:
        if not mark.isalnum():
            seen[mark] += count
            ending[mark] += count * is_last
    return [mark for mark in seen if ending[mark] >= 0.85 * (seen[mark] + 1)]


def _run_stretches(runs: Tally) -> list[_Stretch]:
    merged: Counter[tuple[str, tuple[str, ...], str, bool]] = Counter()
    for key, count in sorted(runs.items()):
        before, after, tokens = key[0], key[1], key[2:]
        last = not after and "." in "".join(tokens)
        merged[before * (" " not in before), tokens, after * (" " not in after), last] += count
    # Frequent runs count for less than their share, since the errors are among the rare ones.
    return [(*key, sqrt(min(count, 100))) for key, count in merged.items()]


def _token_licences(runs: Tally) -> list[int]:
    """The keys that let a plain word be cut into tokens. `may_part_letters` reads them."""
    words = plain_words(runs)
    if has_productive_clitics(words):
        return [any_word_key(Stage.TOKENS)]
    halves = [
        ("".join(pieces[:i]), "".join(pieces[i:]))
        for pieces in fused_words(words)
        for i in range(1, len(pieces))
    ]
    before, after = (word_keys([pair[side] for pair in halves]) for side in (0, 1))
    keys: list[int] = pair_keys(before, after).tolist()
    return keys


def _open_pairs(tables: Tables, weights: Array, stretches: dict[Stage, list[_Stretch]]) -> Array:
    """The keys in `tables`, and those of the gaps that the corpus cuts often enough to be asked."""
    learner = SplitLearner(tables, weights, *_CUT_FITTING)
    gaps = np.concatenate([learner.gap_examples(s, stage, True) for stage, s in stretches.items()])
    keys, first, inverse = np.unique(gaps["key"], return_index=True, return_inverse=True)
    weight = np.where(gaps["is_protected"], gaps["weight"], 1)
    seen, cut = (np.bincount(inverse, w, len(keys)) for w in (weight, weight * gaps["is_cut"]))
    overruling = _OVERRULING_ODDS * (seen - cut) + _OVERRULING_MARGIN
    least = np.where(gaps["is_protected"][first], overruling, _RARELY_CUT * seen)
    return np.union1d(tables["split_pair_keys"], keys[cut > least])


def _fit_cuts(tables: Tables, weights: Array, stretches: dict[Stage, list[_Stretch]]) -> None:
    learner = SplitLearner(tables, weights, *_CUT_FITTING)
    examples = np.concatenate([learner.gap_examples(s, n, False) for n, s in stretches.items()])
    for seed in range(_CUT_PASSES):
        learner.fit_gaps(examples, shuffled(len(examples), seed))


def _fit_ends(tables: Tables, weights: Array, examples: EndExamples) -> None:
    learner = SplitLearner(tables, weights, *_END_FITTING)
    runs = learner.run_examples(examples.runs)
    for seed in range(_END_PASSES if examples.size else 0):
        learner.fit_ends(runs, examples.draw(seed))
