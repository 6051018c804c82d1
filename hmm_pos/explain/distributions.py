"""A model's transitions and emissions as probabilities, with the weights of its score undone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hmm_pos._util.arguments import as_words, not_one_of
from hmm_pos._util.arrays import Array, CountTable, pack, starts_of, tally, unpack
from hmm_pos._util.lazy import lazy
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.explain.probabilities import END, MOST_SHOWN, START, ProbabilityTable
from hmm_pos.options import Options
from hmm_pos.pipeline.expectation import emission_masses, expected_counts
from hmm_pos.pipeline.rescoring.state_atoms import searched_states
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage.model_file import Model, unpack_counts


def check_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}")


class TransitionMatrix:
    """Rows of P(symbol | the symbols before it). Symbol 0 is the boundary."""

    def __init__(self, tables: Tables, options: Options) -> None:
        self._tables, self._options = tables, options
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
        self._tables = model.tables
        self.tags = self._in_given_order(sorted(runtime.by_tag), "tags")
        symbols = self._tables["class_symbols"][:, :2]
        self._states = np.empty(len(self._tables["symbol_scores"]), "i8")  # by symbol
        self._states[symbols] = np.arange(len(symbols))[:, None]
        self._sizes = np.empty(len(self._states))  # each symbol's count
        self._sizes[symbols] = np.exp(self._tables["class_log_counts"][:, :2].astype(float))
        numbers = {"": 0} | {tag: i for i, tag in enumerate(self.tags, 1)}
        self.symbol_tags = np.array([numbers[s.tag] for s in self.lattice_states])[self._states]

    @lazy
    def counts(self) -> Counts:
        return unpack_counts(self._model.counts, self._name)

    @lazy
    def lattice_states(self) -> list[State]:
        """The lattice's states, each with the features that all the states of its group share."""
        return [each.state for each in searched_states(self._model.states, self._model.groups)]

    @lazy
    def state_names(self) -> list[str]:
        """The tag of each lattice state, and its other layers where the tag has several."""
        shared = Counter(state.tag for state in self.lattice_states)
        return [
            "/".join(filter(None, state)) if shared[state.tag] > 1 else state.tag
            for state in self.lattice_states
        ]

    @lazy
    def transitions(self) -> TransitionMatrix:
        if self.options.transition_weight:
            return TransitionMatrix(self._tables, self.options)
        return self._estimated(self.options.order)

    @lazy
    def emissions(self) -> tuple[Array, Array, Array]:
        """The `emission_masses` of all the corpus's words."""
        return emission_masses(self._runtime.workers, list(self.counts.words), True)

    def expect(
        self, sentences: list[list[str]], word_ids: dict[str, int]
    ) -> tuple[float, CountTable, CountTable]:
        return expected_counts(self._runtime.workers, sentences, word_ids, self.options.strict)

    def transition_table(self, after: str | None) -> ProbabilityTable:
        labels = [START, *self.tags]
        if after is not None and after not in labels:
            raise not_one_of("tag", after, labels)
        transitions, options = self.transitions, self.options
        if after is None and options.order == 3 and not options.smoothing.backs_off:
            transitions = self._estimated(2)  # its own tables have no bigrams
        firsts = [None] if after is None else self._symbols_of(labels.index(after))
        rows = np.zeros((len(labels), len(labels)))
        for first in firsts:
            # A tag's symbols, and pairs of them, count as often as they occur.
            weights = self._sizes.copy()
            if first is not None:
                weights = self._sizes[first] * transitions.after(None, first).clip(1e-300)
                weights[0] = first == 0
            for second in np.flatnonzero(weights).tolist():
                row = np.bincount(self.symbol_tags, transitions.after(first, second), len(labels))
                rows[self.symbol_tags[second]] += weights[second] * row
        rows /= rows.sum(axis=1, keepdims=True).clip(1e-320)
        columns = [*self.tags, END][: len(self.tags) + options.end_transition]
        table = {
            label: dict(zip(columns, np.roll(row, -1).tolist(), strict=False))
            for label, row in zip(labels, rows, strict=True)
            if label != START or after in (None, START)
        }
        given = "row" if after is None else f"{after}, row"
        return ProbabilityTable(f"Transitions: P(column | {given})", table, columns)

    def emission_table(self, words: Iterable[str] | None) -> ProbabilityTable:
        if words is None:
            listed, (places, symbols, masses) = list(self.counts.words), self.emissions
            order = np.argsort(-np.bincount(places, masses, len(listed)), kind="stable")
            columns = [listed[i] for i in order.tolist()] if len(listed) > MOST_SHOWN else listed
            columns = self._in_given_order(columns, "words")
        else:
            listed = as_words(words)
            places, symbols, masses = emission_masses(
                self._runtime.workers, listed, self.options.strict
            )
            columns = list(dict.fromkeys(listed))
        keys, masses = tally(pack(places, self.symbol_tags[symbols], 0), masses)
        places, tags, _ = unpack(keys)
        shares = masses / np.bincount(self.symbol_tags, self._sizes)[tags]
        table: dict[str, dict[str, float]] = {tag: {} for tag in self.tags}
        for place, tag, share in zip(places.tolist(), tags.tolist(), shares.tolist(), strict=True):
            table[self.tags[tag - 1]][listed[place]] = share
        return ProbabilityTable("Emissions: P(column | row)", table, columns, words is not None)

    def _in_given_order(self, items: list[str], kind: str) -> list[str]:
        """The "tags" or "words" of the user's own tables first, in the order that they had."""
        ranks = {item: i for i, item in enumerate(self._model.table_order.get(kind, []))}
        return sorted(items, key=lambda item: ranks.get(item, len(ranks)))

    def _symbols_of(self, tag: int) -> list[int | None]:
        return list(np.flatnonzero(self.symbol_tags == tag).tolist())

    def _estimated(self, order: int) -> TransitionMatrix:
        """Estimate transitions from the counts, where the model's own tables have lost them."""
        from hmm_pos.pipeline.train.build import with_missing_tables

        options = replace(self.options, order=order, transition_weight=1)
        tables = with_missing_tables(self._model._replace(tables=None), self.counts, options).tables
        assert tables is not None
        return TransitionMatrix(tables, options)
