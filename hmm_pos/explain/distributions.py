"""A model's transitions and emissions as probabilities, with the weights of its score undone."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hmm_pos._util.arguments import as_words, not_one_of
from hmm_pos._util.arrays import Array, pack, starts_of, tally, unpack
from hmm_pos._util.lazy import lazy
from hmm_pos.corpus.counts import Counts
from hmm_pos.explain.probabilities import END, MOST_SHOWN, START, ProbabilityTable, Row
from hmm_pos.options import Options
from hmm_pos.pipeline.expectation import emission_masses
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage.model_file import Model, unpack_counts


class TransitionMatrix:
    """Rows of P(symbol | the symbols before it). Symbol 0 is the boundary."""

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
            label: Row(zip(columns, np.roll(row, -1).tolist(), strict=False))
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
        table = {tag: Row() for tag in self.tags}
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
