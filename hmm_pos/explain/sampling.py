"""Sentences drawn from a model: each tag from its transitions, each word from its tag."""

from functools import lru_cache
from random import Random

import numpy as np

from hmm_pos._util.arguments import check_whole
from hmm_pos._util.arrays import Array, unpack
from hmm_pos.explain.distributions import Distributions

_USUAL_LENGTH = 10  # the sentence length for a model that knows nothing of how sentences end
_LONGEST = 100_000  # a sentence that has not ended by then may never end


class Sampler:
    def __init__(self, model: Distributions) -> None:
        self._model, self._words = model, model.counts.words
        places, symbols, masses = model.emissions
        self._emitted: dict[int, tuple[Array, Array]] = {}
        order = np.argsort(symbols, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(symbols[order])) + 1):
            self._emitted[int(symbols[rows[0]])] = places[rows], np.cumsum(masses[rows])
        # Pruning can leave a rare state without any word.
        self._emits = np.isin(np.arange(len(model.symbol_tags)), symbols)
        self._row = lru_cache(4096)(self._cumulative)
        self._endings = {} if model.options.end_transition else self._counted_endings()

    def sample(self, n: int, seed: int | None, length: int | None) -> list[list[tuple[str, str]]]:
        check_whole("n", n, 0)
        if length is not None:
            check_whole("length", length, 0)
        elif self._model.options.strict and not self._model.options.end_transition:
            length = _USUAL_LENGTH
        generator = Random(int(seed) if isinstance(seed, np.integer) else seed)
        return [self._sentence(generator, length) for _ in range(n)]

    def _sentence(self, generator: Random, length: int | None) -> list[tuple[str, str]]:
        sentence: list[tuple[str, str]] = []
        first = second = 0
        while len(sentence) != length:
            row = self._row(first, second, length is None and second != 0)
            if not row[-1] > 0:
                raise ValueError(
                    f"no word can follow the tag {sentence[-1][1]!r}, so the sentence stops at "
                    f"{len(sentence):,} of its {length} words; ask for fewer or, if the model has "
                    "end probabilities, leave length out"
                )
            first, second = second, _draw(generator, row)
            if second == 0:
                break
            places, masses = self._emitted[second]
            tag = self._model.tags[self._model.symbol_tags[second] - 1]
            sentence.append((self._words[places[_draw(generator, masses)]], tag))
            if length is None and self._endings and generator.random() < self._endings[tag]:
                break
            if length is None and len(sentence) == _LONGEST:
                raise ValueError(f"a sentence had not ended after {_LONGEST:,} words; pass length")
        return sentence

    def _cumulative(self, first: int, second: int, may_end: bool) -> Array:
        row = self._model.transitions.after(first, second)
        row[1:] *= self._emits[1:]
        row[0] *= may_end
        return np.cumsum(row)

    def _counted_endings(self) -> dict[str, float]:
        """How often each tag ended its sentence, for a model that does not score the end."""
        counts = self._model.counts
        _, states, following = unpack(counts.after.keys)
        numbers = {tag: i for i, tag in enumerate(self._model.tags)}
        tags = np.array([numbers.get(state.tag, 0) for state in counts.states])[states]
        totals = np.bincount(tags, counts.after.counts, len(numbers))
        ends = np.bincount(tags, counts.after.counts * (following == 0), len(numbers))
        return dict(zip(numbers, (ends / totals.clip(1e-300)).tolist(), strict=True))


def _draw(generator: Random, cumulative: Array) -> int:
    return int(cumulative.searchsorted(generator.random() * cumulative[-1], "right"))
