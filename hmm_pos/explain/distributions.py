"""A model's transitions and emissions as plain probabilities: tables, and random sentences."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np

from hmm_pos._util.arguments import as_words, check_whole, not_one_of
from hmm_pos._util.arrays import Array, pack, starts_of, tally, unpack
from hmm_pos._util.lazy import lazy
from hmm_pos.corpus.counts import Counts
from hmm_pos.explain.probabilities import END, MOST_SHOWN, START, ProbabilityTable, SparseRow
from hmm_pos.options import Options
from hmm_pos.pipeline.expectation import emission_masses
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage.model_file import Model, unpack_counts

_USUAL_LENGTH = 10  # the sentence length for a model that knows nothing of how sentences end
_LONGEST = 100_000  # a sentence that has not ended by then may never end


class TransitionMatrix:
    """Rows of P(symbol | the symbols before it), without the weight. Symbol 0 is the boundary."""

    def __init__(self, model: Model, options: Options) -> None:
        assert model.tables is not None
        tables = self._tables = model.tables
        self._options = options
        self._pairs, self._rows = map(starts_of, (tables["pair_lengths"], tables["row_lengths"]))

    def after(self, first: int | None, second: int) -> Array:
        """P(symbol | first, second). Without a `first`, the bigrams that trigrams back off to."""
        tables, cells = self._tables, slice(*self._pairs[second : second + 2])
        scores = tables["symbol_scores"].astype(float) + tables["symbol_backoffs"][second]
        scores[tables["pair_columns"][cells]] += tables["pair_values"][cells]
        if first is not None:
            cells = slice(*self._pairs[first : first + 2])
            for row in tables["pair_rows"][cells][tables["pair_columns"][cells] == second]:
                entries = slice(*self._rows[row : row + 2])
                scores += tables["row_backoffs"][row]
                scores[tables["row_columns"][entries]] += tables["row_values"][entries]
        if not self._options.end_transition:
            scores[0] = -np.inf
        weight = self._options.transition_weight / tables["temperature"][0]
        return np.asarray(np.exp(scores / weight))


class Distributions:
    """Transitions run between symbols (see `TransitionEstimator`); tables add them up by tag."""

    def __init__(self, model: Model, options: Options, runtime: Runtime, name: str) -> None:
        assert model.tables is not None
        self.options, self._model, self._runtime, self._name = options, model, runtime, name
        self.tags = self._in_given_order(sorted(runtime.by_tag), "tags")
        self.states = [each.state for each in runtime.searched]  # those of the lattice
        numbers = {"": 0} | {tag: i for i, tag in enumerate(self.tags, 1)}
        symbols = model.tables["class_symbols"][:, :2]
        self.symbol_tags = np.empty(len(model.tables["symbol_scores"]), "i8")
        self.symbol_tags[symbols] = [[numbers[state.tag]] for state in self.states]
        self._sizes = np.empty(len(self.symbol_tags))  # each symbol's count
        self._sizes[symbols] = np.exp(model.tables["class_log_counts"][:, :2].astype(float))

    @lazy
    def counts(self) -> Counts:
        return unpack_counts(self._model.counts, self._name)

    @lazy
    def transitions(self) -> TransitionMatrix:
        if self.options.transition_weight:
            return TransitionMatrix(self._model, self.options)
        return self._estimated(self.options.order)

    @lazy
    def emissions(self) -> tuple[Array, Array, Array]:
        """The `emission_masses` of all the corpus's words."""
        return emission_masses(self._runtime.workers, list(self.counts.words), True)

    @lazy
    def sampler(self) -> "Sampler":
        return Sampler(self)

    def transition_table(self, after: str | None) -> ProbabilityTable:
        labels = [START, *self.tags]
        if after is not None and after not in labels:
            raise not_one_of("tag", after, labels)
        transitions, options = self.transitions, self.options
        if after is None and options.order == 3 and not options.smoothing.backs_off:
            transitions = self._estimated(2)  # its own tables have no bigrams
        tags = self.symbol_tags
        firsts = [None] if after is None else np.flatnonzero(tags == labels.index(after)).tolist()
        rows = np.zeros((len(labels), len(labels)))
        for first in firsts:
            # A tag's symbols, and pairs of them, count as often as they occur.
            weights = self._sizes.copy()
            if first is not None:
                weights = self._sizes[first] * transitions.after(None, first).clip(1e-300)
                weights[0] = first == 0
            for second in np.flatnonzero(weights).tolist():
                row = np.bincount(tags, transitions.after(first, second), len(labels))
                rows[tags[second]] += weights[second] * row
        rows /= rows.sum(axis=1, keepdims=True).clip(1e-320)
        columns = [*self.tags, END][: len(self.tags) + options.end_transition]
        table = {
            label: SparseRow(zip(columns, np.roll(row, -1).tolist(), strict=False))
            for label, row in zip(labels, rows, strict=True)
            if label != START or after in (None, START)
        }
        given = "row" if after is None else f"{after}, row"
        return ProbabilityTable(f"Transitions: P(column | {given})", table, columns)

    def emission_table(self, words: Iterable[str] | None) -> ProbabilityTable:
        workers = self._runtime.workers
        if words is None:
            listed, (places, symbols, masses) = list(self.counts.words), self.emissions
            order = np.argsort(-np.bincount(places, masses, len(listed)), kind="stable")
            columns = [listed[i] for i in order.tolist()] if len(listed) > MOST_SHOWN else listed
            columns = self._in_given_order(columns, "words")
        else:
            listed = as_words(words)
            places, symbols, masses = emission_masses(workers, listed, self.options.strict)
            columns = list(dict.fromkeys(listed))
        keys, masses = tally(pack(places, self.symbol_tags[symbols], 0), masses)
        places, tags, _ = unpack(keys)
        shares = masses / np.bincount(self.symbol_tags, self._sizes)[tags]
        table = {tag: SparseRow() for tag in self.tags}
        for place, tag, share in zip(places.tolist(), tags.tolist(), shares.tolist(), strict=True):
            table[self.tags[tag - 1]][listed[place]] = share
        return ProbabilityTable("Emissions: P(column | row)", table, columns, words is not None)

    def _in_given_order(self, items: list[str], kind: str) -> list[str]:
        """The "tags" or "words" of the user's own tables first, in the order that they had."""
        ranks = {item: i for i, item in enumerate(self._model.table_order.get(kind, []))}
        return sorted(items, key=lambda item: ranks.get(item, len(ranks)))

    def _estimated(self, order: int) -> TransitionMatrix:
        """Estimate transitions from the counts, where the model's own tables have lost them."""
        from hmm_pos.pipeline.train.build import with_missing_tables

        options = replace(self.options, order=order, transition_weight=1)
        model = with_missing_tables(self._model._replace(tables=None), self.counts, options)
        return TransitionMatrix(model, options)


class Sampler:
    """Draws each tag from its transitions, and each word from its tag."""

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
