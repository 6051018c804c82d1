"""Counts made ready for estimation, with the states numbered from the commonest down."""

from itertools import compress

import numpy as np

from hmm_pos._util.arrays import CountTable, added, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts, renumber
from hmm_pos.tag.states.bare_tags import share_bare_tags, tag_ids
from hmm_pos.tag.states.word_states import WordStates

_WEIGHT = 0.3  # what an untagged token counts for, beside a tiny corpus
_HALVED_AT = 30_000  # the number of tagged tokens at which that weight is halved
_MOST_RATIO = 50  # the untagged text weighs at most this many times the corpus
_LEAST_WORD = 0.05  # a word of the untagged text is dropped if its weighted count is lower


class Frequencies:
    """Like `Counts`, but no tag is both bare and layered, so counts may be fractions.

    Numbering the states by frequency keeps the most used entries of each sparse row together.
    The tables and `word_states` include untagged text, at a low weight; `tagged` does not.
    """

    def __init__(self, counts: Counts, dictionary: Tables | None = None) -> None:
        self.words, self.counts = list(counts.words), counts
        self.dictionary = dictionary if dictionary and dictionary["dictionary_guesses"][0] else {}
        tables = [CountTable(table.keys, table.counts.astype(float)) for table in counts.tables]
        tables = share_bare_tags(counts.states, tables)
        totals = np.bincount(unpack(tables[1].keys)[1], tables[1].counts, len(counts.states))
        totals[0] = np.inf
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        state_ids = np.zeros(len(counts.states), "i8")
        state_ids[order] = np.arange(len(order))
        self.states = [counts.states[i] for i in order]
        # By state; and by (tag,), which stands for the commonest state with that tag.
        self.numbers = {state[:1]: i for i, state in reversed(list(enumerate(self.states)))}
        self.numbers |= {state: i for i, state in enumerate(self.states)}
        tables = renumber(tables, np.arange(len(self.words)), state_ids)
        self.tagged = self.word_states = WordStates.of_side(tables[1])
        self.guessed = self.tagged.where(slice(0))
        if counts.untagged and counts.trust:
            more = self._untagged(counts.untagged, untagged_weight(counts))
            tables = list(map(added, zip(tables, more, strict=True)))
            self.guessed, self.word_states = map(WordStates.of_side, (more[1], tables[1]))
        self.trigrams, self.before, self.after = tables
        self.state_tags = tag_ids(self.states)
        self.tag_ids = dict(zip((state.tag for state in self.states), self.state_tags, strict=True))
        self.state_counts = np.bincount(*self.word_states[1:], len(self.states))

    def _untagged(self, text: Counts, weight: float) -> list[CountTable]:
        """The untagged text's tables, weighted, without the words that weigh next to nothing."""
        # An update may have given a bare tag layers.
        state_ids = np.array([self.numbers.get(s, self.numbers[s[:1]]) for s in text.states])
        totals = np.bincount(unpack(text.before.keys)[0], text.before.counts, len(text.words))
        heavy = weight * totals >= _LEAST_WORD
        ids = {word: i for i, word in enumerate(self.words)}
        word_ids = np.full(len(heavy), -1)
        word_ids[heavy] = [ids.setdefault(word, len(ids)) for word in compress(text.words, heavy)]
        self.words = list(ids)
        tables = renumber(text.tables, word_ids, state_ids)
        return [CountTable(keys, weight * counts).where(keys >= 0) for keys, counts in tables]


def untagged_weight(counts: Counts) -> float:
    """What a token of untagged text counts for. It fades as the tagged corpus grows.

    `pipeline.train.learning` may also have chosen to trust only a share of the text.
    """
    assert counts.untagged is not None
    tagged, untagged = counts.n_tokens, counts.untagged.n_tokens
    full = min(_WEIGHT, _MOST_RATIO * tagged / untagged) / (1 + (tagged / _HALVED_AT) ** 2)
    return counts.trust * full
