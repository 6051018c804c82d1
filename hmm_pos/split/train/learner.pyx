"""Logistic regression for the splitter, on the very features that scanning uses.

`tables` has the vocabulary that the features read. Each `fit_` function trains on from `weights`.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.memory cimport data
from hmm_pos.rescore.learner cimport AdaGrad, add_weights, descend
from hmm_pos.rescore.scorer cimport SCALE
from hmm_pos.split.graphemes cimport key_of
from hmm_pos.split.model cimport MOST_HELD, N_OPENINGS, FeatureKeys, RunText, SplitModel, Stage
from hmm_pos.split.sentence_features cimport (
    GATE, Edges, Ending, Gap, describe_end, describe_run, ending_at, is_sure_end,
)
from hmm_pos.split.word_boundaries cimport (
    describe_gap, is_open, may_part_letters, onset_key, pair_key, protected_key,
)
from hmm_pos.split.word_rules cimport Rule, apply_rules

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.rescore.train import Fitting, shuffled

if TYPE_CHECKING:
    from hmm_pos.split.train.estimate import CutExample
    from hmm_pos.split.train.sentence_examples import EndExamples

CUT_FITTING = Fitting(passes=8, rate=0.5, l2=0.0002, dropout=0, damping=0.3, least_error=0.002)
END_FITTING = CUT_FITTING._replace(passes=5, rate=0.15, l2=0.001)
UNCUT_FOR_A_CUT = 99  # letters that stay together so many times for each cut are never parted
# A gap in a protected form is opened if its cuts weigh more than so many times the rest, plus this.
OVERRULING_ODDS, OVERRULING_MARGIN = 2, 1.5


cdef struct GapExample:
    FeatureKeys features
    float score, weight
    bint is_cut


cdef struct RunExample:
    Edges edges
    FeatureKeys sides[2]


cdef inline double sigmoid(double score) noexcept nogil:
    cdef double odds = decay(score)
    return (1 if score > 0 else odds) / (1 + odds)


cdef inline double total(AdaGrad learner, const FeatureKeys* features) noexcept nogil:
    return add_weights(learner, <double> 0, features.keys, features.count, 0)


cdef inline void learn(AdaGrad learner, const FeatureKeys* features, double error) noexcept nogil:
    descend(learner, error, features.keys, features.count, 0)


cdef Py_ssize_t read_example(RunText run, example) except -1:
    """Read a `CutExample` with its cuts. Its gaps lie after `run.piece`, and before the result."""
    PyErr_CheckSignals()
    stage, before, pieces, after, is_last = example
    run.read_string(before + "".join(pieces) + after)
    cdef Py_ssize_t start, i = 0, position = len(before)
    while run.at[i].start < position:
        i += 1
    run.start, run.end, run.piece, run.stage, run.n_held = 0, run.count, i, stage, 0
    for piece in pieces:
        start, position = i, position + len(piece)
        while run.at[i].start < position:
            i += 1
            run.at[i].is_cut = run.at[i].start >= position
        hold(run, start, i)
    if run.stage == Stage.WORDS and len(pieces) > 1:
        hold(run, run.piece, i)
    apply_rules(run, is_last)
    return min(i + 1, run.count)


cdef void hold(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept:
    if run.n_held < MOST_HELD:
        run.held[run.n_held] = key_of(run.at, start, end)
        run.n_held += 1


def open_pairs(tables: Tables, examples: Mapping[CutExample, float]) -> Array:
    """The keys by which `is_open` opens the gaps that the corpus cuts often enough to be asked."""
    cdef RunText run = RunText(SplitModel(tables))
    cdef Py_ssize_t i, end
    cdef dict leads = {}  # by key: how far its cuts outweigh the gaps that are left whole
    cdef int rule, in_token
    for example, weight in examples.items():
        end = read_example(run, example)
        in_token = run.stage == Stage.WORDS
        for i in range(run.piece + 1, end):
            rule = run.at[i].rule
            if rule == Rule.PROTECTED:
                lead = weight * (1 if run.at[i].is_cut else -OVERRULING_ODDS)
                key = protected_key(run, i)
                leads[key] = leads.get(key, -OVERRULING_MARGIN) + lead
            elif may_part_letters(run, i) if rule == Rule.LETTERS else in_token and rule > Rule.ALWAYS:
                lead = UNCUT_FOR_A_CUT if run.at[i].is_cut else -1
                key = pair_key(run, i)
                leads[key] = leads.get(key, 0) + lead
                if in_token:
                    key = onset_key(run, i)
                    leads[key] = leads.get(key, 0) + lead
    return np.array([key for key, lead in leads.items() if lead > 0], "u8")


def fit_cuts(tables: Tables, weights: Array, examples: Mapping[CutExample, float]) -> Array:
    """Fit the classifier of cuts to each gap of these examples that it decides."""
    cdef RunText run = RunText(SplitModel(tables))
    cdef GapExample gap
    cdef Py_ssize_t i, end
    cdef bytearray listed = bytearray()
    for example, weight in examples.items():
        end, gap.weight = read_example(run, example), weight
        for i in range(run.piece + 1, end):
            gap.is_cut = run.at[i].is_cut
            if is_open(run, i):
                gap.score = <float> describe_gap(run, i, &gap.features) / SCALE
                listed += (<char*> &gap)[:sizeof(GapExample)]
            if gap.is_cut:
                run.piece = i
    cdef AdaGrad learner = AdaGrad(weights, CUT_FITTING)
    cdef const GapExample* gaps = <GapExample*> <char*> listed
    cdef double error
    for seed in range(CUT_FITTING.passes):
        for i in shuffled(len(listed) // sizeof(GapExample), seed).tolist():
            PyErr_CheckSignals()
            error = sigmoid(gaps[i].score + total(learner, &gaps[i].features)) - gaps[i].is_cut
            learn(learner, &gaps[i].features, gaps[i].weight * error)
    return learner.weights


def fit_ends(tables: Tables, weights: Array, examples: EndExamples) -> Array:
    """Fit the classifier of sentence ends."""
    cdef RunText text = RunText(SplitModel(tables))
    cdef bytearray described = bytearray(len(examples.runs) * sizeof(RunExample))
    cdef RunExample* runs = <RunExample*> <char*> described
    cdef Py_ssize_t i
    text.holds_word = True
    for i, (written, text.holds_capital) in enumerate(examples.runs):
        text.read_string(written)
        describe_run(text, &runs[i].edges, runs[i].sides)
    cdef AdaGrad learner = AdaGrad(weights, END_FITTING)
    cdef const int64_t* rows
    for seed in range(END_FITTING.passes if examples.size else 0):
        drawn = examples.draw(seed)
        rows = <int64_t*> data(drawn, "i8")
        for i in range(len(drawn)):
            PyErr_CheckSignals()
            learn_end(learner, text.model, runs, rows + 7 * i)
    return learner.weights


cdef void learn_end(
    AdaGrad learner, SplitModel model, const RunExample* runs, const int64_t* row
) noexcept nogil:
    """Take one step on a row of `EndExamples.draw`.

    The two runs' edge scores are also fitted to do without the rest, as GATE and SURE need.
    """
    cdef const FeatureKeys* tail = &runs[row[1]].sides[0]
    cdef const FeatureKeys* head = &runs[row[2]].sides[1]
    cdef FeatureKeys features
    cdef Gap gap
    gap.previous = &runs[row[0]].edges if row[0] >= 0 else NULL
    gap.left, gap.right = &runs[row[1]].edges, &runs[row[2]].edges
    gap.following, gap.length, gap.effects = &runs[row[3]].edges, row[4], row[5]
    gap.ending = ending_at(gap.left, gap.previous.ending if gap.previous else Ending.OPEN)
    cdef int ending = gap.left.ending
    cdef bint gated = ending == Ending.OPEN or ending == Ending.FULL_STOP
    cdef double joint, edge_score = total(learner, tail) + total(learner, head)
    cdef double alone = edge_score + <double> model.end_scores[ending * N_OPENINGS + gap.right.opening] / SCALE
    cdef double error = sigmoid(alone) - row[6] if gated else 0
    if (
        alone * SCALE > GATE if ending == Ending.OPEN
        else not is_sure_end(model, gap.left, gap.right, edge_score * SCALE)
    ):
        joint = edge_score + <double> describe_end(model, &gap, &features) / SCALE
        joint = sigmoid(joint + total(learner, &features)) - row[6]
        learn(learner, &features, joint)
        error = (error + joint) / 2 if gated else joint
    learn(learner, tail, error)
    learn(learner, head, error)
