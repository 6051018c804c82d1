"""Logistic regression for the splitter, on the very features that scanning uses."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from hmm_pos.split.graphemes cimport Grapheme, Graphemes, key_of
from hmm_pos.split.word_rules cimport Rule, apply_rules
from hmm_pos.split.word_boundaries cimport Stage, Stretch, describe_gap, is_open, onset_key, pair_key
from hmm_pos.split.sentence_features cimport (
    GATE, Edges, Ending, Gap, describe_end, describe_run, ending_at, is_sure_end,
)
from hmm_pos._native.memory cimport data
from hmm_pos._native.signals cimport heed_signals
from hmm_pos.split.model cimport (
    MOST_FEATURES, MOST_HELD, N_OPENINGS, SCALE, FeatureKeys, SplitTables, SplitModel,
)

cdef enum:
    SIDE_FEATURES = 15

cdef double SMALL_GRADIENT = 0.002  # updates below this are skipped, which keeps weights sparse

# The slots of the weights that one thing has: their number, and then themselves.
cdef struct GapExample:
    int32_t slots[MOST_FEATURES + 1]
    float score, weight
    bint is_cut

cdef struct RunExample:
    Edges edges
    int32_t sides[2][SIDE_FEATURES + 1]


cdef inline double sigmoid(double score) noexcept nogil:
    """By arithmetic alone, since `exp` differs between platforms."""
    cdef double power = 1 + min(fabs(score), 30.0) / 1024
    cdef int i
    for i in range(10):
        power *= power
    return (power if score > 0 else 1) / (1 + power)


cdef inline void keep(const SplitTables* model, const FeatureKeys* features, int32_t* slots) noexcept nogil:
    cdef int i
    slots[0] = features.count
    for i in range(features.count):
        slots[i + 1] = features.keys[i] & model.mask


cdef class SplitLearner:
    """Weights that AdaGrad fits, for features as `tables` give them."""

    cdef SplitModel tables
    cdef SplitTables* model
    cdef readonly object weights
    cdef object squares
    cdef float* weight
    cdef float* square
    cdef double rate, l2

    def __cinit__(self, tables, weights, double rate, double l2, double damping):
        self.tables = SplitModel(tables)
        self.model, self.rate, self.l2 = &self.tables.model, rate, l2
        if len(weights) != self.model.mask + 1:
            raise ValueError("the weights do not fit the tables")
        self.weights, self.squares = weights, np.full(len(weights), damping, "f4")
        self.weight, self.square = <float*> data(weights, "f4"), <float*> data(self.squares, "f4")

    cdef inline double total(self, const int32_t* slots) noexcept nogil:
        cdef double total = 0
        cdef int i
        for i in range(1, slots[0] + 1):
            total += self.weight[slots[i]]
        return total

    cdef inline void descend(self, const int32_t* slots, double error) noexcept nogil:
        cdef double gradient
        cdef int i
        if fabs(error) > SMALL_GRADIENT:
            for i in range(1, slots[0] + 1):
                gradient = error + self.l2 * self.weight[slots[i]]
                self.square[slots[i]] += gradient * gradient
                self.weight[slots[i]] -= self.rate * gradient / sqrt(self.square[slots[i]])

    def gap_examples(self, list stretches, int stage, bint pairs_only):
        """The gaps that the classifier decides, in (before, pieces, after, is last, weight)s.

        With `pairs_only`, rows of (key, is cut) for the gaps that a table of pairs could open.
        """
        cdef Graphemes graphemes = Graphemes()
        cdef Stretch stretch
        cdef FeatureKeys features
        cdef GapExample example
        cdef uint64_t row[4]
        cdef Py_ssize_t i, piece, first, last, n_pieces
        cdef bytearray marks, examples = bytearray()
        cdef uint8_t* rules
        cdef uint8_t* cuts
        for before, pieces, after, is_last, weight in stretches:
            PyErr_CheckSignals()
            text = before + "".join(pieces) + after
            graphemes.read_string(text)
            marks = bytearray(2 * graphemes.count + 2)
            rules = marks
            cuts = rules + graphemes.count + 1
            self.model.n_held, i, position = 0, 0, len(before)
            while graphemes.at[i].start < position:
                i += 1
            first = last = i
            for part in pieces:
                position += len(part)
                while graphemes.at[i].start < position:
                    i += 1
                if self.model.n_held < MOST_HELD:
                    self.model.held[self.model.n_held] = key_of(graphemes.at, last, i)
                    self.model.n_held += 1
                cuts[i], last = True, i
            if stage == Stage.WORDS and 1 < self.model.n_held < MOST_HELD:
                self.model.held[self.model.n_held] = key_of(graphemes.at, first, last)
                self.model.n_held += 1
            apply_rules(self.model, graphemes.at, graphemes.count, is_last, rules)
            stretch, piece = Stretch(graphemes.at, rules, 0, graphemes.count, stage), first
            for i in range(first + 1, min(last + 1, graphemes.count)):
                if pairs_only:
                    if rules[i] == Rule.LETTERS or stage == Stage.WORDS and rules[i] > Rule.ALWAYS:
                        row[0], row[2] = pair_key(graphemes.at, i, stage), onset_key(&stretch, i)
                        row[1] = row[3] = cuts[i]
                        examples += (<char*> row)[:16 * stage]
                elif is_open(self.model, &stretch, i):
                    example.score = describe_gap(self.model, &stretch, piece, i, &features)
                    example.score /= SCALE
                    example.weight, example.is_cut = weight, cuts[i]
                    keep(self.model, &features, example.slots)
                    examples += (<char*> &example)[:sizeof(GapExample)]
                if cuts[i]:
                    piece = i
        self.model.n_held = 0
        if pairs_only:
            return np.frombuffer(examples, "u8").reshape(-1, 2)
        return np.frombuffer(examples, "u1").reshape(-1, sizeof(GapExample))

    def fit_gaps(self, examples, order):
        cdef const GapExample* all = <GapExample*> data(examples, "u1")
        cdef const int64_t* visit = <int64_t*> data(order, "i8")
        cdef const GapExample* example
        cdef Py_ssize_t i, count = len(order)
        cdef double error
        cdef long long done = 0
        with nogil:
            for i in range(count):
                heed_signals(&done, MOST_FEATURES)
                example = all + visit[i]
                error = sigmoid(example.score + self.total(example.slots)) - example.is_cut
                self.descend(example.slots, example.weight * error)

    def run_examples(self, list runs):
        """The edges of each (text, whether it was seen inside a sentence)."""
        examples = np.zeros((len(runs), sizeof(RunExample)), "u1")
        cdef RunExample* example = <RunExample*> data(examples, "u1")
        cdef Graphemes graphemes = Graphemes()
        cdef FeatureKeys sides[2]
        self.model.holds_word = True
        for text, self.model.holds_capital in runs:
            graphemes.read_string(text)
            describe_run(self.model, graphemes.at, graphemes.count, &example.edges, sides)
            keep(self.model, sides, example.sides[0])
            keep(self.model, sides + 1, example.sides[1])
            example += 1
        self.model.holds_word = self.model.holds_capital = False
        return examples

    def fit_ends(self, runs, gaps):
        """A row of `gaps` has four runs (-1 for none), length, effects, and whether it is an end.

        The two runs' own scores are also fitted to do without the rest, as the gates need.
        """
        cdef const RunExample* run = <RunExample*> data(runs, "u1")
        cdef const int64_t* row = <int64_t*> data(gaps, "i8")
        cdef Py_ssize_t i, count = len(gaps)
        cdef int32_t slots[MOST_FEATURES + 1]
        cdef FeatureKeys features
        cdef Gap gap
        cdef int ending
        cdef bint gated
        cdef double own, alone, error, joint
        cdef long long done = 0
        with nogil:
            for i in range(count):
                heed_signals(&done, MOST_FEATURES)
                gap.previous = &run[row[0]].edges if row[0] >= 0 else NULL
                gap.left, gap.right = &run[row[1]].edges, &run[row[2]].edges
                gap.following, gap.length, gap.effects = &run[row[3]].edges, row[4], row[5]
                gap.ending = ending_at(gap.left, gap.previous.ending if gap.previous else Ending.OPEN)
                own = self.total(run[row[1]].sides[0]) + self.total(run[row[2]].sides[1])
                ending = gap.left.ending
                gated = ending == Ending.OPEN or ending == Ending.FULL_STOP
                alone = own + <double> self.model.end_scores[ending * N_OPENINGS + gap.right.opening] / SCALE
                error = sigmoid(alone) - row[6] if gated else 0
                if (
                    alone * SCALE > GATE if ending == Ending.OPEN
                    else not is_sure_end(self.model, gap.left, gap.right, own * SCALE)
                ):
                    joint = own + <double> describe_end(self.model, &gap, &features) / SCALE
                    keep(self.model, &features, slots)
                    joint = sigmoid(joint + self.total(slots)) - row[6]
                    self.descend(slots, joint)
                    error = (error + joint) / 2 if gated else joint
                self.descend(run[row[1]].sides[0], error)
                self.descend(run[row[2]].sides[1], error)
                row += 7
