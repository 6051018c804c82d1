"""The UPOS and features of a word that has only ever had a bare tag, guessed from its spelling.

Without this, a corrected sheet of words and tags would make the model less sure of each new word's
features than of an unknown word's. `states.bare_tags` shares out the remaining bare counts.
"""

from collections import Counter

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, locate, pack, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.options import Options
from hmm_pos.tag.emissions.unknown_words import guessed_within_tags
from hmm_pos.tag.emissions.vocabulary import Vocabulary
from hmm_pos.tag.states.bare_tags import tag_ids
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.states.word_states import WordStates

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
    known = CountTable(pack(words, states, 0)[has_layers], counts.before.counts[has_layers])
    split, tables = _guessed(counts, options, known, keys), [counts.trigrams]
    for side in counts.before, counts.after:
        tables.append(split.divide(side, 1, locate(keys, pack(*unpack(side.keys)[:2], 0))))
    return Counts.assemble(counts.words, counts.states, tables, counts.tallies, counts.untagged)


def _guessed(counts: Counts, options: Options, known: CountTable, keys: Array) -> WordStates:
    """For each (word, bare state) of `keys`, by its place there: the likely layered states."""
    none = known.where(slice(0))
    layered = Counts.assemble(counts.words, counts.states, [none, known, known], counts.tallies)
    frequencies = Frequencies(layered)
    words, bare, _ = unpack(keys)
    tags = np.array([frequencies.tag_ids[counts.states[state].tag] for state in bare.tolist()])
    seen = frequencies.tagged
    usual = np.bincount(seen.states, seen.shares, len(frequencies.states))  # by word types
    prior = _PRIOR_WORDS * usual / usual.sum() ** 2
    vocabulary = Vocabulary(frequencies, options)
    guessed = guessed_within_tags(vocabulary, words, tags, prior)
    numbers = {state: i for i, state in enumerate(counts.states)}
    renumbered = np.array([numbers[state] for state in frequencies.states])
    return guessed._replace(states=renumbered[guessed.states])
