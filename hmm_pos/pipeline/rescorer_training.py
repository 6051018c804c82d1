"""Training the rescorer of sentence ends on real passages.

The rescorer must learn from the mistakes that the first pass makes on new text. So each passage is
read by a model that has not counted it: the sample is cut into folds, and each fold's counts are
subtracted from the corpus's.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.passages import PackedPassage, folds
from hmm_pos.corpus.sentence import Sentence, written
from hmm_pos.options import Options
from hmm_pos.pipeline.build import with_lattice
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.pipeline.sentence_rescoring import ATOMS, END, GapRecorder
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.rescore.train import Examples, Fitting, fitted_weights
from hmm_pos.split.train.estimate import splitting_tables
from hmm_pos.storage.model_file import Model, unpack_rescorer
from hmm_pos.text.characters import kind_of

N_FOLDS = 2
LEAST_SENTENCES = 200  # in the sample; from fewer, the dev splits lost more than they gained
_FITTING = Fitting(passes=3, rate=0.05, l2=0.001, dropout=0.2, damping=1.0)
_UPDATE_DAMPING = 10.0  # so that a little new text does not undo what much old text taught
_N_WEIGHTS = 1 << 18
_THRESHOLD = 0.0
# Inside a run, a kind of gap is rescored if it ends sentences so often, and in such a share.
_LEAST_INNER_ENDS, _LEAST_INNER_SHARE = 5, 0.02

# Tuned on dev splits.
TEMPLATES = tuple(
    template.strip()
    for template in """
    ending; ending opening; ending first_pass; ending gain; ending opening gain; first_pass gain;
    ending length; ending open_marks; ending opening open_marks; shape[-1] shape[1] open_marks;
    ending verb_before; ending verb_after; ending verb_before verb_after;
    first_word ending; first_shape ending opening; first_word length; first_shape ending length;
    word[-1]; word[1] ending; word[-2] ending; word[2] ending; word[-1] word[1]; word[1] word[2];
    word[-2] word[-1]; word[1] shape[1] ending; word[-1] shape[1]; word[-2] shape[-1] shape[1];
    suffix[-1] ending; suffix[1] ending; suffix[-2] shape[-1];
    shape[-1] shape[1]; shape[-2] shape[-1] shape[1]; shape[-1] shape[1] shape[2];
    shape[-3] shape[-2] shape[-1] ending; shape[1] shape[2] shape[3] ending;
    shape[-1] spacing[-2] spacing[-1] shape[1] spacing[1];
    familiarity[1] shape[1] ending; familiarity[-2] shape[-2] shape[-1]; familiarity[-1] shape[-1];
    tag[-1] ending; tag[1] ending; tag[-1] tag[1]; tag[-2] tag[-1] ending; tag[1] tag[2] ending;
    tag[-2] tag[-1] tag[1]; tag[-1] tag[1] tag[2]; tag[-3] tag[-2] tag[-1]; tag[1] tag[2] tag[3];
    tag_apart[-1] tag_apart[1]; tag_apart[1] tag_apart[2] ending; tag_apart[1] shape[1] ending;
    tag_apart[1] tag_apart[2] tag_apart[3]; tag[1] tag_apart[1] ending; tag[-1] tag_apart[-1];
    state[-1]; state_apart[1] ending; state[-1] state[1]; state_apart[2] ending; state[-2] ending;
    word[-1] tag_apart[1]; tag[-1] word[1]; word[1] tag_apart[2]; tag[-2] word[-1];
    tag_apart[1] verb_before ending; word[1] verb_before; tag[-1] length; tag_apart[1] verb_after
    """.split(";")
)


class Passage(NamedTuple):
    """Text, and the offsets at which its sentences start."""

    text: str
    starts: list[int]


class Fold(NamedTuple):
    """Some passages, and counts that do not include them."""

    passages: list[Passage]
    other_counts: Counts


def with_rescorers(model: Model, counts: Counts, options: Options) -> Model:
    """The model with a rescorer trained, or trained on, from the passages of `counts`."""
    if not options.rescore:
        return model
    parts = [[passage.sentences() for passage in fold] for fold in folds(counts.passages, N_FOLDS)]
    if not all(parts) or sum(len(own) for part in parts for own in part) < LEAST_SENTENCES:
        return model
    inner_gaps = _inner_gaps(sentences for part in parts for sentences in part)
    held_out = (
        Fold(list(map(passage_of, part)), counts.without(_counts_of(packed, part)))
        for packed, part in zip(folds(counts.passages, N_FOLDS), parts, strict=True)
    )
    return with_sentence_rescorer(model, options, held_out, inner_gaps)


def with_sentence_rescorer(
    model: Model, options: Options, held_out: Iterable[Fold], inner_gaps: dict[str, float]
) -> Model:
    earlier = unpack_rescorer(model, "sentences", "the model")
    templates, weights, fitting = TEMPLATES, np.zeros(_N_WEIGHTS, "i2"), _FITTING
    if earlier is not None:
        templates, weights = earlier.templates, earlier.weights
        inner_gaps = inner_gaps | earlier.settings["inner_gaps"]
        fitting = fitting._replace(damping=_UPDATE_DAMPING)
    examples = _examples([_recorded(model, options, fold, inner_gaps) for fold in held_out])
    weights = fitted_weights(templates, ATOMS, examples, fitting, weights)
    rescorer = Rescorer(templates, weights, {"inner_gaps": inner_gaps, "threshold": _THRESHOLD})
    return model._replace(rescorers={**model.rescorers, "sentences": rescorer})


def passage_of(sentences: Sequence[Sentence]) -> Passage:
    text, placed = written(sentences)
    return Passage(text, [tokens[0].start for tokens in placed])


def _counts_of(packed: list[PackedPassage], passages: list[list[Sentence]]) -> Counts:
    """Of sentences without their passages' sample, which nothing will read."""
    return Counts(
        sentence
        for passage, sentences in zip(packed, passages, strict=True)
        for sentence in sentences * passage.repeats
    )


def _inner_gaps(passages: Iterable[list[Sentence]]) -> dict[str, float]:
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
    first_pass = with_lattice(model._replace(rescorers={}), fold.other_counts, options)
    first_pass.extras["splitting"] = splitting_tables(fold.other_counts)
    runtime = Runtime(first_pass, options, "the model")
    runtime.splitter.rescorer = recorder = GapRecorder(*runtime.lattice_states(), inner_gaps)
    for passage in fold.passages:
        recorder.read(runtime.workers, runtime.splitter, *passage)
    return recorder


def _examples(recorders: list[GapRecorder]) -> Examples:
    """Each gap has two outcomes: the sentence goes on, or it ends."""
    atoms = np.frombuffer(b"".join(recorder.atoms for recorder in recorders), "u4")
    priors = np.array([prior for recorder in recorders for prior in recorder.priors])
    answers = np.array([answer for recorder in recorders for answer in recorder.answers], "i8")
    return Examples(
        atoms.reshape(-1, len(ATOMS)),
        2 * np.arange(len(answers) + 1),
        np.column_stack([np.zeros(len(priors)), priors]).ravel(),
        np.tile([0, END], len(answers)).reshape(-1, 1),
        answers,
    )
