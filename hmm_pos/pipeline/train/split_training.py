"""Training the splitter's rescorers on held-out passages.

Their tasks are "sentences" (does one end before word[1]?) and "tokens" (is word[1] several words?).
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise

import numpy as np

from hmm_pos.corpus.passages import Passage
from hmm_pos.corpus.sentence import Sentence, written
from hmm_pos.options import Options
from hmm_pos.pipeline.rescoring.split_rescoring import APART, ATOMS, GapRecorder
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.pipeline.train.held_out import LEAST_SENTENCES, Fold
from hmm_pos.rescore.train import Decisions, Fitting, blank_rescorer, trained_rescorer
from hmm_pos.split.train.estimate import splitting_tables
from hmm_pos.storage.model_file import Model, unpack_rescorer
from hmm_pos.text.characters import kind_of

_LEAST_TOKENS = 100  # doubtful ones, for a rescorer of tokens
_FITTING = Fitting(passes=8, rate=0.2, l2=0.03, dropout=0.2, damping=200)
_UPDATE_DAMPING = 1000  # so that a little new text does not undo what much old text taught
_TRUST = 0.35  # the first pass's score is multiplied by this before the weights are added
# A gap is tagged only if its words alone score within a margin of the threshold. Tags matter more
# where ends have no mark, so these are the margins where all ends have one, and where none has.
_MARGINS = 0.5, 2.5
# Where ends are hard to see, more sentences come out right if an end needs less than even odds.
# This is the threshold, in log odds, for a corpus that marks none of its ends.
_UNMARKED_THRESHOLD = -0.9
# Inside a run, a kind of gap is rescored if it ends at least this many sentences, and if at least
# this share of such gaps are ends.
_LEAST_INNER_ENDS, _LEAST_INNER_SHARE = 5, 0.02
_N_WEIGHTS = {"sentences": 1 << 18, "tokens": 1 << 15}  # by task


def with_split_rescorers(model: Model, options: Options, folds: list[Fold]) -> Model:
    """The model with weights learnt from the doubtful gaps of these folds, added to its own."""
    spaced = [[p for p in fold.passages if p[0].spaces is not None] for fold in folds]
    if sum(map(len, chain(*spaced))) < LEAST_SENTENCES:
        return model
    earlier = {task: unpack_rescorer(model, task, "the model") for task in _N_WEIGHTS}
    kept = earlier["sentences"].settings if earlier["sentences"] else {}
    inner_gaps = _inner_gaps(chain(*spaced)) | kept.get("inner_gaps", {})
    recorders, passages = [], []
    for fold, part in zip(folds, spaced, strict=True):
        texts = [*map(Passage.of, part), *fold.texts]
        recorders.append(_recorded(fold, texts, options, inner_gaps))
        passages += texts
    unmarked = _unmarked_share(passages)
    threshold = round(_UNMARKED_THRESHOLD * unmarked, 2)
    margin = round(_MARGINS[0] + unmarked * (_MARGINS[1] - _MARGINS[0]), 2)
    settings = kept or {"threshold": threshold, "trust": _TRUST, "margin": margin}
    rescorers = dict(model.rescorers)
    for task, size in _N_WEIGHTS.items():
        examples = _examples(recorders, task == "tokens", settings["trust"])
        if task == "tokens" and len(examples.golds) < _LEAST_TOKENS:
            continue
        old = earlier[task] or blank_rescorer(task, size)
        fitting = _FITTING._replace(damping=_UPDATE_DAMPING) if earlier[task] else _FITTING
        saved = settings | {"inner_gaps": inner_gaps} if task == "sentences" else {}
        rescorers[task] = trained_rescorer(old, ATOMS, examples, fitting)._replace(settings=saved)
    return model._replace(rescorers=rescorers)


def _unmarked_share(passages: list[Passage]) -> float:
    """The share of the sentence ends that have no mark."""
    before_ends = [p.text[max(at - 2, 0) : at] for p in passages for at in p.starts[1:]]
    n_unmarked = sum(before.rstrip(" ")[-1:].isalnum() for before in before_ends)
    return n_unmarked / max(len(before_ends), 1)


def _inner_gaps(passages: Iterable[list[Sentence]]) -> dict[str, float]:
    """The log odds of an end, for each kind of gap without a space at which the corpus has some.

    A kind of gap is named for the kinds of character on each side, as in "IDEOGRAPH IDEOGRAPH".
    """
    gaps, ends, kind = Counter[str](), Counter[str](), cache(kind_of)
    for sentences in passages:
        text, placed = written(sentences)
        starts = {tokens[0].start for tokens in placed}
        for before, after in pairwise(token for tokens in placed for token in tokens):
            if before.start < before.end == after.start < after.end:
                name = f"{kind(text[after.start - 1])} {kind(text[after.start])}"
                gaps[name] += 1
                ends[name] += after.start in starts
    return {
        name: round(math.log(ends[name] / (count - ends[name] + 1)), 2)
        for name, count in gaps.items()
        if ends[name] >= max(_LEAST_INNER_ENDS, _LEAST_INNER_SHARE * count)
    }


def _recorded(
    fold: Fold, texts: list[Passage], options: Options, inner_gaps: dict[str, float]
) -> GapRecorder:
    """The doubtful gaps of a fold's texts, as found by a first pass that never counted those."""
    splitting = splitting_tables(fold.other_counts)
    runtime = Runtime(
        fold.first_pass._replace(lazy_sets={"splitting": splitting}), options, "the model"
    )
    runtime.splitter.rescorer = recorder = GapRecorder(runtime.searched, inner_gaps)
    for passage in texts:
        recorder.read(runtime.workers, runtime.splitter, passage)
    return recorder


def _examples(recorders: list[GapRecorder], of_tokens: bool, trust: float) -> Decisions:
    """The recorded gaps of one task, each as a choice between "together" and "apart"."""
    atoms = np.frombuffer(b"".join(recorder.atoms for recorder in recorders), "u4")
    gaps = [gap for recorder in recorders for gap in recorder.gaps]
    priors, answers, are_tokens = np.reshape(gaps, (-1, 3)).T
    chosen = np.flatnonzero(are_tokens == of_tokens)
    return Decisions(
        atoms.reshape(-1, len(ATOMS))[chosen],
        2 * np.arange(len(chosen) + 1),
        np.column_stack([np.zeros(len(chosen)), trust * priors[chosen]]).ravel(),
        np.arange(2 * len(chosen) + 1) // 2,
        np.full(len(chosen), APART),
        answers[chosen],
    )
