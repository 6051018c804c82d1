"""What a word list says of its words, in terms of the corpus's states."""

from collections import Counter, defaultdict

import numpy as np

from hmm_pos._util.arrays import Array, pack, shares, tally, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.tag.emissions.unknown_words import guesses
from hmm_pos.tag.emissions.vocabulary import Vocabulary
from hmm_pos.tag.states.word_states import WordStates
from hmm_pos.unknown.guesser import Guesser

_WEIGHT = 1.0  # the number of tokens that a listed word counts for
_EVEN = 0.5  # this share goes evenly to the word's tags, and the rest as the guesser suggests
_LEAST_STATE = 0.05  # a state is dropped below this share of its tag's likeliest state


def with_listed_tags(counts: Counts) -> Counts:
    """The counts, with a one-word sentence for each tag that only the list has."""
    known = {state.tag for state in counts.states}
    listed = counts.tallies.get("listed", Counter())
    new = [(word, tag) for word, tag, _ in listed if tag not in known]
    if not new:
        return counts
    # The word is counted as if seen, so it had better be a new one with no other tag.
    entries, seen = Counter(word for word, *_ in listed), set(counts.words)
    new.sort(key=lambda pair: (pair[0] in seen, entries[pair[0]], pair[0]), reverse=True)
    words = {tag: word for word, tag in new}
    return counts + Counts(([(word, tag)] for tag, word in words.items()), sample=False)


class Listing:
    """The listed (word, tag) pairs, numbered as the vocabulary numbers them."""

    def __init__(self, counts: Counts, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        states, self._state_tags = vocabulary.frequencies.states, vocabulary.frequencies.state_tags
        tag_ids = dict(zip((state.tag for state in states), self._state_tags, strict=True))
        by_spelling = defaultdict(list)
        for i, plain in enumerate(vocabulary.spellings):
            by_spelling[plain].append(i)
        words, tags, _ = zip(*counts.tallies["listed"], strict=True)
        pairs = [
            (i, tag_ids[tag])
            for plain, tag in zip(vocabulary.plain(words), tags, strict=True)
            for i in by_spelling[plain]
        ]
        word_ids, tag_numbers = np.array(pairs).T
        self.words, self._tags, _ = unpack(tally(pack(word_ids, tag_numbers, 0)).keys)

    def hints(self, guesser: Guesser) -> WordStates:
        """Each word's tags as counts of their states, shared out with the corpus's guesser."""
        words, rows = np.unique(self.words, return_inverse=True)
        parts = []
        for start, guessed in guesses(guesser, self._vocabulary, words):
            own = np.arange(*np.searchsorted(rows, [start, start + len(guessed)]))
            masses = guessed[rows[own] - start] * (self._state_tags == self._tags[own, None])
            pairs, states = np.nonzero(masses >= _LEAST_STATE * masses.max(axis=1, keepdims=True))
            parts.append((own[pairs], states, masses[pairs, states]))
        pairs, states, masses = map(np.concatenate, zip(*parts, strict=True))
        even = shares(pairs, masses) / np.bincount(self.words)[self.words[pairs]]
        mixed = _EVEN * even + (1 - _EVEN) * shares(self.words[pairs], masses)
        return WordStates.add_up(self.words[pairs], states, _WEIGHT * mixed)


def has_tag(rows: WordStates, own: WordStates, tags: Array) -> Array:
    """By row: whether `own` gives its word a state with the same tag."""
    return np.isin(pack(rows.words, tags[rows.states], 0), pack(own.words, tags[own.states], 0))


def within_tags(found: WordStates, own: WordStates, limited: Array, tags: Array) -> WordStates:
    """The candidates `found`, but a `limited` word keeps only those with a tag of its `own`.

    If pruning has left a word no such candidate, it gets its own states instead.
    """
    found = found.where(~limited[found.words] | has_tag(found, own, tags))
    bare = own.where(~np.isin(own.words, found.words))
    joined = WordStates(*map(np.concatenate, zip(found, bare, strict=True)))
    return joined.where(np.argsort(joined.words, kind="stable"))
