"""Logistic regression for the splitter, on the very features that scanning uses."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from hmm_pos.split.graphemes cimport Graphemes, key_of
from hmm_pos.split.word_rules cimport Rule, apply_rules
from hmm_pos.split.word_boundaries cimport (
    Stage, Stretch, describe_gap, is_open, may_part_letters, onset_key, pair_key, protected_key,
)
from hmm_pos.split.sentence_features cimport (
    GATE, Edges, Ending, Gap, describe_end, describe_run, ending_at, is_sure_end,
)
from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.memory cimport data
from hmm_pos._native.signals cimport check_signals
from hmm_pos.split.model cimport (
    MOST_FEATURES, MOST_HELD, N_OPENINGS, SCALE, FeatureKeys, SplitTables, SplitModel,
)

cdef enum:
    SIDE_FEATURES = 15

cdef double SMALL_GRADIENT = 0.002  # updates below this are skipped, which keeps weights sparse

# An example lists its features as slots of the weights. The first item is the number of slots.
cdef struct GapExample:
    int32_t slots[MOST_FEATURES + 1]
    float score, weight
    bint is_cut

# A gap whose key may go into the table of pairs. `PAIR_EXAMPLE` is the same layout for NumPy.
cdef struct PairExample:
    uint64_t key
    float weight
    uint16_t is_cut, is_protected

PAIR_EXAMPLE = np.dtype([("key", "u8"), ("weight", "f4"), ("is_cut", "u2"), ("is_protected", "u2")])

cdef struct RunExample:
    Edges edges
    int32_t sides[2][SIDE_FEATURES + 1]


cdef inline double sigmoid(double score) noexcept nogil:
    cdef double odds = decay(score)
    return (1 if score > 0 else odds) / (1 + odds)


cdef inline void keep(const SplitTables* model, const FeatureKeys* features, int32_t* slots) noexcept nogil:
    cdef int i
    slots[0] = features.count
    for i in range(features.count):
        slots[i + 1] = features.keys[i] & model.mask


cdef int pair_keys_at(
    const SplitTables* model, const Stretch* stretch, Py_ssize_t i, uint64_t* keys
) noexcept nogil:
    """List the keys by which `is_open` could open the gap before `i`. Returns their number."""
    cdef int rule = stretch.rules[i]
    if rule == Rule.PROTECTED:
        keys[0] = protected_key(stretch, i)
        return 1
    if rule == Rule.LETTERS:
        if not may_part_letters(model, stretch, i):
            return 0
    elif rule <= Rule.ALWAYS or stretch.stage == Stage.TOKENS:
        return 0
    keys[0], keys[1] = pair_key(stretch.graphemes, i, stretch.stage), onset_key(stretch, i)
    return 2 if stretch.stage == Stage.WORDS else 1


cdef class SplitLearner:
    """Fits `weights` in place by AdaGrad. `tables` has the vocabulary that the features read."""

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
        """An example for each gap of these stretches that the classifier decides.

        A stretch is (text before, pieces, text after, whether it ends a sentence, weight). With
        `pairs_only`, the examples are `PAIR_EXAMPLE`s, of the gaps that a table of pairs could open.
        """
        cdef Graphemes graphemes = Graphemes()
        cdef Stretch stretch
        cdef FeatureKeys features
        cdef GapExample example
        cdef PairExample pair
        cdef uint64_t keys[2]
        cdef Py_ssize_t i, j, piece, first, last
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
                    for j in range(pair_keys_at(self.model, &stretch, i, keys)):
                        pair = PairExample(keys[j], weight, cuts[i], rules[i] == Rule.PROTECTED)
                        examples += (<char*> &pair)[:sizeof(PairExample)]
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
            return np.frombuffer(examples, PAIR_EXAMPLE)
        return np.frombuffer(examples, "u1").reshape(-1, sizeof(GapExample))

    def fit_gaps(self, examples, order):
        """Make one pass over the examples of `gap_examples`, in this order."""
        cdef const GapExample* all = <GapExample*> data(examples, "u1")
        cdef const int64_t* visit = <int64_t*> data(order, "i8")
        cdef const GapExample* example
        cdef Py_ssize_t i, count = len(order)
        cdef double error
        cdef long long done = 0
        with nogil:
            for i in range(count):
                check_signals(&done, MOST_FEATURES)
                example = all + visit[i]
                error = sigmoid(example.score + self.total(example.slots)) - example.is_cut
                self.descend(example.slots, example.weight * error)

    def run_examples(self, list runs):
        """The edges and features of each run, given as (text, whether it was inside a sentence)."""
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
        """Make one pass over `gaps`, to fit the classifier of sentence ends.

        A row of `gaps` has four runs (-1 for none), length, effects, and whether it is an end.
        The two runs' own scores are also fitted to do without the rest, as GATE and SURE need.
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
                check_signals(&done, MOST_FEATURES)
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
