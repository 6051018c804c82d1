"""Training the splitter's rescorers on real passages.

A rescorer must learn from the mistakes that the first pass makes on new text. So each passage is
read by a model that has not counted it: the sample is cut into folds, and each fold's counts are
subtracted from the corpus's.
"""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.passages import PackedPassage, Passage, folds
from hmm_pos.corpus.sentence import Sentence, written
from hmm_pos.options import Options
from hmm_pos.pipeline import split_templates
from hmm_pos.pipeline.build import with_hmm_tables
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.pipeline.split_rescoring import APART, ATOMS, GapRecorder
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.rescore.train import Examples, Fitting, fitted_weights
from hmm_pos.split.train.estimate import splitting_tables
from hmm_pos.storage.model_file import Model, unpack_rescorer
from hmm_pos.text.characters import kind_of

N_FOLDS = 2
LEAST_SENTENCES = 200  # in the sample; with fewer, the first pass does as well alone
_LEAST_TOKENS = 100  # doubtful ones, for a rescorer of tokens
_FITTING = Fitting(passes=8, rate=0.2, l2=0.03, dropout=0.2, damping=200)
_UPDATE_DAMPING = 1000  # so that a little new text does not undo what much old text taught
_TRUST = 0.35  # the first pass's score is multiplied by this before the weights are added
# Where ends are hard to see, more sentences come out right if an end needs less than even odds.
# This is the threshold, in log odds, for a corpus that marks none of its ends.
_UNMARKED_THRESHOLD = -0.9
# Inside a run, a kind of gap is rescored if it ends at least this many sentences, and if at least
# this share of such gaps are ends.
_LEAST_INNER_ENDS, _LEAST_INNER_SHARE = 5, 0.02
# By task: the templates, and the number of weights.
_TASKS = {
    "sentences": (split_templates.SENTENCES, 1 << 18),
    "tokens": (split_templates.TOKENS, 1 << 15),
}


class Fold(NamedTuple):
    """Some passages, and counts that do not include them."""

    passages: list[Passage]
    other_counts: Counts


def with_rescorers(model: Model, counts: Counts, options: Options) -> Model:
    """The model with rescorers learnt from the passages of `counts`, after any that it has."""
    packed = list(folds(counts.passages, N_FOLDS)) if options.rescore else []
    parts = [[passage.sentences() for passage in fold] for fold in packed]
    if not all(parts) or sum(len(own) for part in parts for own in part) < LEAST_SENTENCES:
        return model
    held_out = (
        Fold(list(map(Passage.of, part)), counts.without(_counts_of(fold, part)))
        for fold, part in zip(packed, parts, strict=True)
    )
    inner_gaps = inner_gaps_of(sentences for part in parts for sentences in part)
    return trained_on_folds(model, options, held_out, inner_gaps)


def trained_on_folds(
    model: Model, options: Options, held_out: Iterable[Fold], inner_gaps: dict[str, float]
) -> Model:
    """The model with weights fitted to the doubtful gaps of these folds, starting from its own."""
    earlier = {task: unpack_rescorer(model, task, "the model") for task in _TASKS}
    kept = earlier["sentences"].settings if earlier["sentences"] else {}
    inner_gaps = inner_gaps | kept.get("inner_gaps", {})
    recorders, passages = [], []
    for fold in held_out:
        recorders.append(_recorded(model, options, fold, inner_gaps))
        passages += fold.passages
    settings = {"threshold": _threshold(passages), "trust": _TRUST} | kept
    rescorers = dict(model.rescorers)
    for task, (templates, size) in _TASKS.items():
        examples = _examples(recorders, task == "tokens", settings["trust"])
        if task == "tokens" and len(examples.golds) < _LEAST_TOKENS:
            continue
        old = earlier[task] or Rescorer(templates, np.zeros(size, "i2"), {})
        fitting = _FITTING._replace(damping=_UPDATE_DAMPING) if earlier[task] else _FITTING
        weights = fitted_weights(old.templates, ATOMS, examples, fitting, old.weights)
        own = settings | {"inner_gaps": inner_gaps} if task == "sentences" else {}
        rescorers[task] = Rescorer(old.templates, weights, own)
    return model._replace(rescorers=rescorers)


def _threshold(passages: list[Passage]) -> float:
    """The log odds above which a gap is an end. It is lower if more of the ends have no mark."""
    before_ends = [p.text[max(at - 2, 0) : at] for p in passages for at in p.starts[1:]]
    n_unmarked = sum(before.rstrip(" ")[-1:].isalnum() for before in before_ends)
    return round(_UNMARKED_THRESHOLD * n_unmarked / max(len(before_ends), 1), 2)


def _counts_of(packed: list[PackedPassage], passages: list[list[Sentence]]) -> Counts:
    return Counts(
        sentence
        for passage, sentences in zip(packed, passages, strict=True)
        for sentence in sentences * passage.repeats
    )


def inner_gaps_of(passages: Iterable[list[Sentence]]) -> dict[str, float]:
    """The log odds of an end, for each kind of gap without a space at which the corpus has some.

    A kind of gap is named for the kinds of character on each side, as in "IDEOGRAPH IDEOGRAPH".
    """
    gaps, ends = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for sentences in passages:
        text, placed = written(sentences)
        starts = {tokens[0].start for tokens in placed}
        for before, after in pairwise(token for tokens in placed for token in tokens):
            if before.start < before.end == after.start < after.end:
                gaps[pair := (text[after.start - 1], text[after.start])] += 1
                ends[pair] += after.start in starts
    totals: dict[str, list[int]] = {}
    for pair, count in gaps.items():
        total = totals.setdefault(" ".join(map(kind_of, pair)), [0, 0])
        total[:] = total[0] + ends[pair], total[1] + count
    return {
        kind: round(math.log(n_ends / (count - n_ends + 1)), 2)
        for kind, (n_ends, count) in totals.items()
        if n_ends >= max(_LEAST_INNER_ENDS, _LEAST_INNER_SHARE * count)
    }


def _recorded(
    model: Model, options: Options, fold: Fold, inner_gaps: dict[str, float]
) -> GapRecorder:
    """The doubtful gaps of a fold's passages, as a first pass sees them that never counted them."""
    first_pass = with_hmm_tables(model._replace(rescorers={}), fold.other_counts, options)
    first_pass.lazy_sets["splitting"] = splitting_tables(fold.other_counts)
    runtime = Runtime(first_pass, options, "the model")
    runtime.splitter.rescorer = recorder = GapRecorder(*runtime.lattice_states(), inner_gaps)
    for passage in fold.passages:
        recorder.read(runtime.workers, runtime.splitter, passage)
    return recorder


def _examples(recorders: list[GapRecorder], of_tokens: bool, trust: float) -> Examples:
    """The recorded gaps of one task, each as a choice between "together" and "apart"."""
    atoms = np.frombuffer(b"".join(recorder.atoms for recorder in recorders), "u4")
    priors, answers, are_tokens = (
        np.array([value for recorder in recorders for value in getattr(recorder, name)])
        for name in ("priors", "answers", "are_tokens")
    )
    chosen = np.flatnonzero(are_tokens == of_tokens)
    return Examples(
        atoms.reshape(-1, len(ATOMS))[chosen],
        2 * np.arange(len(chosen) + 1),
        np.column_stack([np.zeros(len(chosen)), trust * priors[chosen]]).ravel(),
        np.tile([0, APART], len(chosen)).reshape(-1, 1),
        answers[chosen],
    )
