"""The UPOS and features of a word that has only ever had a bare tag, guessed from its spelling.

Without this, a corrected sheet of words and tags would make the model less sure of each new word's
features than of an unknown word's. `states.bare_tags` shares out the remaining bare counts.
"""

from collections import Counter

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, expand, pack, shares, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.options import Options
from hmm_pos.tag.emissions.unknown_words import guesser_tables, guesses
from hmm_pos.tag.emissions.vocabulary import Vocabulary
from hmm_pos.tag.states.bare_tags import tag_ids
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.states.word_states import WordStates
from hmm_pos.tag.tables import with_schema_types
from hmm_pos.unknown.guesser import Guesser

_LEAST_SHARE = 0.05  # a state is dropped below this share of its tag's likeliest state
_PRIOR_WORDS = 20  # the states' overall shares weigh as much as this many of the guesser's words
_LEAST_MISMATCHES = 50  # tokens; fewer are no proof of a different tag set


def check_bare_tags(counts: Counts) -> None:
    """Refuse sentences whose only tag is a UPOS, among others that have finer tags."""
    layered = [state for state in counts.states if state.upos]
    classes = {state.upos for state in layered} - {state.tag for state in layered}
    totals = np.bincount(unpack(counts.before.keys)[1], counts.before.counts, len(counts.states))
    bare = Counter({s.tag: n for s, n in zip(counts.states, totals, strict=True) if not s.upos})
    strays = Counter({tag: bare[tag] for tag in sorted(classes)})
    if strays.total() > max(bare.total() / 2, _LEAST_MISMATCHES):
        tag = strays.most_common(1)[0][0]
        finer = next(state.tag for state in layered if state.upos == tag)
        raise ValueError(
            f"some sentences have tags such as {tag!r}, where the others have {finer!r} and that "
            "only as their UPOS; use one tag set, or read just the UPOS with --column upos"
        )


def with_guessed_layers(counts: Counts, options: Options) -> Counts:
    """The counts, with such words' bare tags divided among the layered states of those tags."""
    tags = tag_ids(counts.states)
    layered = np.array([bool(state.upos or state.feats) for state in counts.states])
    words, states, _ = unpack(counts.before.keys)
    pairs, has_layers = pack(words, tags[states], 0), layered[states]
    new = ~has_layers & np.isin(tags[states], tags[layered]) & ~np.isin(pairs, pairs[has_layers])
    if not new.any():
        return counts
    keys = np.unique(pack(words[new], states[new], 0))
    split = _guessed(
        counts, options, CountTable(*(part[has_layers] for part in counts.before)), keys
    )
    starts = np.searchsorted(split.words, np.arange(len(keys) + 1))
    tables = [counts.trigrams]
    for side in counts.before, counts.after:
        words, states, neighbors = unpack(side.keys)
        moved = np.isin(pack(words, states, 0), keys)
        which, rows = expand(starts, keys.searchsorted(pack(words[moved], states[moved], 0)))
        shared = pack(words[moved][which], split.states[rows], neighbors[moved][which])
        amounts = side.counts[moved][which] * shares(split.words, split.counts)[rows]
        tables.append(
            CountTable(
                np.append(side.keys[~moved], shared), np.append(side.counts[~moved], amounts)
            )
        )
    return Counts.assemble(counts.words, counts.states, tables, counts.tallies, counts.untagged)


def _guessed(counts: Counts, options: Options, known: CountTable, keys: Array) -> WordStates:
    """For each (word, bare state) of `keys`, by its place there: the likely layered states."""
    words, states, _ = unpack(known.keys)
    side, none = (
        CountTable(pack(words, states, 0), known.counts),
        CountTable(known.keys[:0], known.counts[:0]),
    )
    frequencies = Frequencies(
        Counts.assemble(counts.words, counts.states, [none, side, side], counts.tallies)
    )
    vocabulary = Vocabulary(frequencies, options.respell)
    tables = guesser_tables(options.unknown, vocabulary, frequencies.tagged, False)
    guesser = Guesser(
        with_schema_types(tables | {"class_symbols": np.zeros((len(frequencies.states), 3))}),
        options,
    )
    numbers = {state: i for i, state in enumerate(counts.states)}
    own, tags = np.array([numbers[state] for state in frequencies.states]), tag_ids(counts.states)
    words, bare, _ = unpack(keys)
    seen = frequencies.tagged
    usual = np.bincount(seen.states, shares(seen.words, seen.counts), len(own))  # by word types
    parts = []
    for start, guessed in guesses(guesser, vocabulary, words):
        guessed = guessed + _PRIOR_WORDS * usual / usual.sum() ** 2
        masses = guessed * (tags[own] == tags[bare[start : start + len(guessed)], None])
        rows, states = np.nonzero(masses >= _LEAST_SHARE * masses.max(axis=1, keepdims=True))
        parts.append((start + rows, own[states], masses[rows, states]))
    return WordStates(*map(np.concatenate, zip(*parts, strict=True)))
