"""What the splitter knows of each word of the vocabulary."""

from collections import Counter

import numpy as np

from hmm_pos._util.arrays import Array, ranks, tally, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.split.graphemes import word_keys
from hmm_pos.split.model import Trait
from hmm_pos.split.tables import TRAITS_COLUMN
from hmm_pos.text.facts import facts

UNKNOWN_TAG = 255  # the same as in split/model.pxd


def word_tables(counts: Counts, tokens: Counter[str], terminals: list[str]) -> Tables:
    """The rows of the corpus's words, and of its multiword `tokens`."""
    word, state, previous = unpack(counts.before.keys)
    seen, size = counts.before.counts, len(counts.words)
    totals = np.bincount(word, seen, size)
    inner = np.bincount(word, seen * (previous != 0), size)
    lower = np.array([w[:1].islower() for w in counts.words], bool)
    upper = np.array([w[:1].isupper() for w in counts.words], bool)
    traits = _traits(counts, totals)
    traits[Trait.IS_TERMINAL] = terminals

    listed = [*tokens, *(w for words in traits.values() for w in words)]
    keys, rows = np.unique(word_keys([*counts.words, *listed]), return_inverse=True)
    word_rows, at = rows[:size], size + len(tokens)
    table = np.zeros((len(keys), TRAITS_COLUMN + 1))
    for column, values in enumerate((totals, totals * lower, inner * upper)):
        table[:, column] = np.bincount(word_rows, values, len(keys))
    np.add.at(table[:, 0], rows[size:at], list(tokens.values()))
    pairs, pair_counts = tally(word_rows[word] << 8 | state_tags(counts)[state], seen)
    commonest = pairs[ranks(pairs >> 8, pair_counts) == 0]
    table[commonest >> 8, 3] = commonest & 0xFF
    # Both casings are scaled down together, so that the commoner stays so.
    table[:, 1:3] *= 255 / np.maximum(255, table[:, 1:3].max(axis=1, keepdims=True, initial=0))
    packed = np.minimum(np.ceil(table), 255).astype("u1")
    for trait, words in traits.items():
        packed[rows[at : at + len(words)], TRAITS_COLUMN] |= np.uint8(trait)
        at += len(words)
    return {"split_word_keys": keys, "split_words": packed}


def tag_ids(counts: Counts) -> dict[str, int]:
    """A byte for each part of speech, and 0 for the sentence boundary."""
    names = sorted({state.upos or state.tag for state in counts.states[1:]})
    return {"": 0} | {name: i % (UNKNOWN_TAG - 1) + 1 for i, name in enumerate(names)}


def state_tags(counts: Counts) -> Array:
    ids = tag_ids(counts)
    return np.array([ids[state.upos or state.tag] for state in counts.states], "i8")


def _traits(counts: Counts, totals: Array) -> dict[Trait, list[str]]:
    written = dict(zip(counts.words, totals.tolist(), strict=True))

    def seen(word: str) -> float:
        return float(sum(written.get(w, 0) for w in {word, word.title(), word.upper()}))

    def is_ordinary(word: str) -> bool:
        """Whether a listed abbreviation is a word of this language, as Spanish "al" is."""
        return bool(written.get(word, 0) > max(2, counts_per_word, 5 * seen(word + ".")))

    counts_per_word = totals.sum() / 5000
    dotted = {w[:-1].lower() for w in counts.words if w[-1:] == "." and w[-2:-1].isalpha()}
    shortened = [w for w in dotted if 2 * seen(w + ".") > seen(w)]
    numbered = facts("numbered abbreviation")
    spaced = _spaced_words(written)
    return {
        Trait.IS_TITLE: [w for w in facts("title") if seen(w + ".") or not is_ordinary(w)],
        Trait.IS_LEADING: [w for w in facts("leading abbreviation") if not is_ordinary(w)],
        Trait.IS_ABBREVIATION: [
            *(w for w in shortened if w not in numbered),
            *(w for w in facts("abbreviation") if not is_ordinary(w)),
        ],
        Trait.IS_NUMBERED: list(numbered),
        Trait.IS_SPACED: spaced,
        Trait.STARTS_SPACED: [w[:i] for w in spaced for i, c in enumerate(w) if c == " "],
    }


def _spaced_words(written: dict[str, float]) -> list[str]:
    """The words with spaces, but for those whose parts would meet as often by chance."""
    total, words = sum(written.values()), []
    for word, count in written.items():
        parts = word.split()
        if len(parts) < 2:
            continue
        if all(map(str.isdecimal, parts)) and all(len(part) == 3 for part in parts[1:]):
            words += ["0" * first + " 000" * groups for first in (1, 2, 3) for groups in (1, 2, 3)]
        elif count > np.prod([written.get(part, 0) / total for part in parts]) * total:
            words.append(" ".join(parts))
    return words
