"""What a word list says of its words, in terms of the corpus's states.

Digits and punctuation join the list if the corpus lacks them, as many of old or spoken text do. At
tagging, each stands in for the other tokens of its kind (see `hmm_pos.text.alphabet`).
"""

from collections import Counter, defaultdict

import numpy as np

from hmm_pos._util.arrays import Array, pack, shares, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.tag.emissions.unknown_words import guessed_within_tags
from hmm_pos.tag.emissions.vocabulary import Vocabulary
from hmm_pos.tag.states.word_states import WordStates

_WEIGHT = 1.0  # the number of tokens that a listed word counts for
_EVEN = 0.5  # this share goes evenly to the word's tags, and the rest as the guesser suggests
_DEFAULTS = {"0": "NUM", ".": "PUNCT", ",": "PUNCT"}
_LEAST_TOKENS = 1000  # a smaller corpus is a toy, whose tags and words are left as they are


def with_listed_tags(counts: Counts) -> Counts:
    """The counts, with a one-word sentence for each tag that only the list has."""
    known = {state.tag for state in counts.states}
    listed = counts.tallies.get("listed", Counter())
    new = [(word, tag) for word, tag, _ in listed if tag not in known]
    if not new:
        return counts
    # The tag's word is counted as if seen, so prefer a new word that has no other tag.
    entries, seen = Counter(word for word, *_ in listed), set(counts.words)
    new.sort(key=lambda pair: (pair[0] in seen, entries[pair[0]], pair[0]), reverse=True)
    words = {tag: word for word, tag in new}
    return counts + Counts(([(word, tag)] for tag, word in words.items()), sample=False)


def listed_hints(vocabulary: Vocabulary) -> WordStates:
    """Each listed word's tags as counts of their states, shared out with the corpus's guesser."""
    by_spelling = defaultdict(list)
    for i, plain in enumerate(vocabulary.spellings):
        by_spelling[plain].append(i)
    texts, names, _ = zip(*vocabulary.frequencies.counts.tallies["listed"], strict=True)
    listed = {
        (word, vocabulary.frequencies.tag_ids[name])
        for plain, name in zip(vocabulary.plain(texts), names, strict=True)
        for word in by_spelling[plain]
    }
    words, tags = np.array(sorted(listed)).T
    pairs, states, masses = guessed_within_tags(vocabulary, words, tags)
    even = shares(pairs, masses) / np.bincount(words)[words[pairs]]
    mixed = _EVEN * even + (1 - _EVEN) * shares(words[pairs], masses)
    return WordStates.add_up(words[pairs], states, _WEIGHT * mixed)


def has_tag(rows: WordStates, seen: WordStates, tags: Array) -> Array:
    """By row: whether `seen` gives its word a state with the same tag."""
    return np.isin(pack(rows.words, tags[rows.states], 0), pack(seen.words, tags[seen.states], 0))


def within_tags(found: WordStates, seen: WordStates, limited: Array, tags: Array) -> WordStates:
    """The candidates `found`, but a `limited` word keeps only those with a tag that it has `seen`.

    If pruning has left a word no such candidate, it gets its states in `seen` instead.
    """
    found = found.where(~limited[found.words] | has_tag(found, seen, tags))
    joined = WordStates.joined([found, seen.where(~np.isin(seen.words, found.words))])
    return joined.where(np.argsort(joined.words, kind="stable"))


def with_default_words(counts: Counts) -> Counts:
    """The counts, with the `_DEFAULTS` that they lack. Only a corpus with UPOS gains any."""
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
