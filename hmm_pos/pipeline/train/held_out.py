"""Passages, with a first pass that has never seen them.

A rescorer must learn from the mistakes that the first pass makes on new text. So the sample of
passages is cut into folds, and each fold's counts are subtracted from the corpus's.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hmm_pos._util.arrays import Array
from hmm_pos._util.progress import report
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.passages import Passage
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.states import State, parse_token
from hmm_pos.options import Options
from hmm_pos.pipeline.collector import Collector
from hmm_pos.pipeline.rescoring.state_atoms import searched_states
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.pipeline.train.build import with_hmm_tables
from hmm_pos.pipeline.worker import BaseTagRescorer
from hmm_pos.storage.model_file import Model

N_FOLDS = 2  # five take three times as long, and gain 0.05 points
LEAST_SENTENCES = 200  # for a rescorer; with fewer in the sample, the first pass does as well alone


class Fold(NamedTuple):
    """Some passages, counts that do not include them, and the HMM of those counts."""

    passages: list[list[Sentence]]
    other_counts: Counts
    first_pass: Model
    texts: Sequence[Passage] = ()  # more passages, of which only the sentence ends are known

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for passage in self.passages for sentence in passage]

    @property
    def gold_states(self) -> list[State]:
        """The corpus's state for each word of the sentences."""
        state_of = cache(lambda layers: parse_token(("", *layers), 0)[1])
        return [state_of(token[1:4]) for sentence in self.sentences for token in sentence]

    def tagged(self, options: Options, recorders: Mapping[str, BaseTagRescorer] = {}) -> Array:
        """The number of the first pass's state for each word of the sentences."""
        runtime = Runtime(self.first_pass, options, "the model", recorders)
        collector = Collector(runtime.workers, ["state"], runtime.morphology, None)
        words = ([token[0] for token in sentence] for sentence in self.sentences)
        return collector.read_sentences(words)["state"]


def held_out_folds(model: Model, counts: Counts, options: Options, least: int) -> list[Fold]:
    """The folds of the sample that `counts` carry, or none if it has under `least` sentences."""
    packed = [list(counts.passages.values())[i::N_FOLDS] for i in range(N_FOLDS)]
    parts = [[passage.sentences() for passage in fold] for fold in packed]
    if not all(parts) or sum(len(passage) for part in parts for passage in part) < least:
        return []
    found = []
    for number, (fold, part) in enumerate(zip(packed, parts, strict=True)):
        report("Estimating without held-out passages", 0.35 + 0.3 * number / N_FOLDS)
        held_out = []
        for passage, sentences in zip(fold, part, strict=True):
            held_out += sentences * passage.repeats
        others = counts.without(Counts(held_out, sample=False))
        found.append(Fold(part, others, first_pass(model, others, options)))
    return found


def first_pass(
    model: Model, counts: Counts, options: Options, draft: Counts | None = None
) -> Model:
    """The HMM of some of a model's counts. Its states are grouped as the model's are."""
    searched = searched_states(model.states, model.groups)
    coarse = {model.states[i]: searched[group].state for i, group in enumerate(model.groups)}
    blank = model._replace(rescorers={})
    return with_hmm_tables(blank, counts, options, draft, draft is None, coarse)
