"""What a word's neighbours in untagged text say about its state.

A softmax regression corrects the guess from a word's spelling. Its inputs are the states that a
first tagging put beside the word; the states of other words that begin like it; its capitals; and
which suffixes the text adds to it or takes from it. It learns from the rare words that the corpus
and the text share.
"""

from collections import Counter

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, first_seen_ids, tally, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.tag.emissions.unknown_words import guesses
from hmm_pos.tag.emissions.vocabulary import Vocabulary
from hmm_pos.tag.states.word_states import WordStates

_WEIGHT = 4.0  # the number of tokens that a word's predicted states count for
_RARE, _MOST_EXAMPLES, _FOLDS = 30, 5000, 3
_NEIGHBORS, _SUFFIXES = 100, 60  # how many of the commonest states and suffixes are inputs
_STEMS = 3, 5, 7  # the lengths of the beginnings by which words are grouped
_L2, _STEPS, _RATE = 2.0, 60, 0.1
_LEAST_SHARE = 0.01  # a state is dropped below this share of the word's likeliest state


def neighbor_hints(vocabulary: Vocabulary, text: Counts, seen: WordStates) -> WordStates:
    """States for the words of `text`, which the vocabulary must have. Guessers learn `seen`."""
    distribution = _Distribution(vocabulary, text)
    counts = vocabulary.counts[distribution.words]
    examples = distribution.words[(counts > 0) & (counts <= _RARE)]
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    if len(examples) < 10 * _FOLDS:
        return seen.where(slice(0))
    folds = [examples[vocabulary.families[examples] % _FOLDS == i] for i in range(_FOLDS)]
    blocks = [guessed for fold in folds for _, guessed in guesses(vocabulary, seen, fold, True)]
    examples, tagged = np.concatenate(folds), vocabulary.frequencies.tagged
    targets = _dense(tagged._replace(counts=tagged.shares), examples, blocks[0].shape[1])
    weights = _fit(distribution.features(examples), _scores(np.concatenate(blocks)), targets)

    parts = []
    for places, guessed in guesses(vocabulary, seen, distribution.words):
        words = distribution.words[places]
        probabilities = _softmax(_scores(guessed) + distribution.features(words) @ weights)
        probabilities[:, 0] = 0  # the boundary
        parts.append(WordStates.likeliest(words, _WEIGHT * probabilities, _LEAST_SHARE))
    return WordStates.joined(parts)


class _Distribution:
    """The regression's inputs for the text's `words`. All casings of a word share neighbours."""

    def __init__(self, vocabulary: Vocabulary, text: Counts) -> None:
        self._vocabulary = vocabulary
        ids = vocabulary.ids(text.words)
        self.words = tally(ids).keys
        words, states, previous = unpack(text.before.keys)
        sizes = np.bincount(states, text.before.counts)
        sizes[0] = np.inf
        columns = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), _NEIGHBORS - 1)
        self._width = int(columns.max()) + 1
        self._sides = [self._side(side, ids, columns) for side in (text.before, text.after)]

        size, families = len(vocabulary.words), vocabulary.families
        self._counts = np.bincount(ids[words], text.before.counts, size)
        inside = np.bincount(ids[words], text.before.counts * (previous != 0), size)
        total = np.bincount(families, inside) + 0.5
        self._capital = (np.bincount(families, inside * vocabulary.capitals) / total)[families]
        self._small = (np.bincount(families, inside * (1 - vocabulary.capitals)) / total)[families]
        lower = [word.lower() for word in vocabulary.spellings]
        self._relatives = _relatives(lower)
        tagged = WordStates.add_up(families[ids[words]], columns[states], text.before.counts)
        self._tagged = tagged._replace(counts=tagged.shares)
        names = [lower[word] for word in np.unique(families, return_index=True)[1].tolist()]
        self._kin = [self._by_stem([name[:size] for name in names]) for size in _STEMS]

    def _by_stem(self, stems: list[str]) -> tuple[Array, WordStates]:
        """The number of each family's stem, and each stem's states."""
        groups = first_seen_ids(stems)
        return groups, WordStates.add_up(groups[self._tagged.words], *self._tagged[1:])

    def _of_kin(self, families: Array, stems: Array, states: WordStates) -> Array:
        """The states of the other words with the same stem."""
        itself = _dense(self._tagged, families, self._width)
        rows = np.maximum(_dense(states, stems[families], self._width) - itself, 0)
        return np.asarray(np.sqrt(rows / (rows.sum(axis=1, keepdims=True) + 1)))

    def _side(self, side: CountTable, ids: Array, columns: Array) -> WordStates:
        words, _, neighbors = unpack(side.keys)
        families = self._vocabulary.families[ids[words]]
        rows = WordStates.add_up(families, columns[neighbors], side.counts)
        totals = np.bincount(rows.words, rows.counts)[rows.words]
        return rows._replace(counts=2 * np.sqrt(rows.counts / (totals + 1)))

    def features(self, words: Array) -> Array:
        families, capital = self._vocabulary.families[words], self._vocabulary.capitals[words]
        features = [
            *(_dense(side, families, self._width) for side in self._sides),
            *(self._of_kin(families, *kin) for kin in self._kin),
            _dense(self._relatives, words, 2 * _SUFFIXES),
            2 * capital * self._capital[words],
            2 * capital * self._small[words],
            2 * (1 - capital) * self._capital[words],
            np.log(self._counts[words]) / 2,
            np.ones(len(words)),
        ]
        return np.column_stack(features).astype("f4")


def _relatives(words: list[str]) -> WordStates:
    """By word, the common suffixes that make another of the words when added, or when cut."""
    known = set(words)
    pairs = [
        (w[:-n], w[-n:]) for w in known for n in range(1, min(5, len(w) - 1)) if w[:-n] in known
    ]
    counts = Counter(suffix for _, suffix in pairs)
    common = sorted(counts, key=lambda suffix: (-counts[suffix], suffix))[:_SUFFIXES]
    numbers = {suffix: i for i, suffix in enumerate(common)}
    columns: dict[str, list[int]] = {}
    for stem, suffix in pairs:
        if suffix in numbers:
            columns.setdefault(stem, []).append(numbers[suffix])
            columns.setdefault(stem + suffix, []).append(_SUFFIXES + numbers[suffix])
    found = [(i, column) for i, word in enumerate(words) for column in columns.get(word, ())]
    rows, states = np.array(found, "i8").reshape(-1, 2).T
    return WordStates(rows, states, np.ones(len(found)))


def _dense(table: WordStates, rows: Array, width: int) -> Array:
    which, entries = table.rows_of(rows)
    matrix = np.zeros((len(rows), width), "f4")
    matrix[which, table.states[entries]] = table.counts[entries]
    return matrix


def _scores(guessed: Array) -> Array:
    return np.asarray(np.log(guessed + 1e-4), "f4")


def _softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def _fit(features: Array, offsets: Array, targets: Array) -> Array:
    """The weights, by AdaGrad with momentum over all examples at once."""
    weights, velocity, squares = np.zeros((3, features.shape[1], targets.shape[1]), "f4")
    for _ in range(_STEPS):
        gradient = features.T @ (_softmax(offsets + features @ weights) - targets) + _L2 * weights
        squares += gradient**2
        velocity = 0.8 * velocity + gradient / np.sqrt(squares + 1)
        weights -= _RATE * velocity
    return np.asarray(weights)
