"""Rescoring the HMM's ambiguous words: which of its rival states does this word have?

Viterbi finds the words whose best candidate won narrowly (`tag.decoding.max_marginals`), and
`tag_atoms` describes each. `TagRescorer` weighs the features to give each choice a `ScoreDelta`,
and the lattice is searched again. In training, `TagRecorder` collects the descriptions.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.memory cimport data
from hmm_pos._native.scratch cimport grow
from hmm_pos._native.signals cimport check_signals
from hmm_pos.pipeline.rescoring.tag_atoms cimport (
    N_KINDS, N_PARTNERS, USUAL, BatchNotes, Description, StateAtoms, Wanted, agreement, describe, take_notes,
    wanted_by,
)
from hmm_pos.pipeline.worker cimport BaseTagRescorer, Worker, WorkerPool
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, N_LABELS, SCALE, Scorer
from hmm_pos.tag.decoding.max_marginals cimport MOST_CHOICES, AmbiguousWord, Choice
from hmm_pos.tag.decoding.rescoring_search cimport RescoringSearch, ScoreDelta
from hmm_pos.tag.lattice cimport Candidate

from hmm_pos._util.arrays import Array
from hmm_pos.pipeline.rescoring.tag_atoms import ATOMS
from hmm_pos.rescore.rescorer import Rescorer

cdef enum:
    STEPS_FOR_A_CHOICE = 256  # about what rescoring one costs, as `check_signals` counts
    MOST_LABELS = 24  # of one choice


cdef struct RecordedChoice:
    int64_t word  # its word's number, among all that the recorder has met
    uint16_t state, n_labels
    float prior

RECORDED_CHOICE = np.dtype([("word", "i8"), ("state", "u2"), ("n_labels", "u2"), ("prior", "f4")])


cdef class TagReader(BaseTagRescorer):
    """`by_state` comes from `state_atoms.state_atoms`, and `margin` is that of `MaxMarginals`."""

    cdef object owner
    cdef const StateAtoms* by_state
    cdef Wanted wanted

    def __init__(self, by_state: Array, float margin, templates: Sequence[str] = ATOMS):
        if by_state.shape[1:] != (sizeof(StateAtoms),):
            raise ValueError("these are not the atoms of states")
        self.owner, self.margin = by_state, margin
        self.by_state = <StateAtoms*> data(by_state, "u1")
        self.wanted = wanted_by(templates)

    cdef RecordedChoice choice_of(
        self, RescoringSearch search, const AmbiguousWord* word, Py_ssize_t i,
        const Description* description, uint16_t* labels,
    ) noexcept:
        """A word's choice `i`. Its `labels` are those whose weights `score_of` adds up."""
        cdef Choice choice = search.choices[word.first + i]
        cdef uint16_t state = search.columns[word.position].candidates[choice.index].state
        cdef int partner, agrees, count = self.by_state[state].n_labels
        memcpy(labels, self.by_state[state].labels, count * sizeof(uint16_t))
        labels[count] = USUAL
        count += choice.index == 0
        for partner in range(N_PARTNERS):
            agrees = agreement(self.by_state[state].inflection, description.partners[partner])
            labels[count] = USUAL + 2 * partner + agrees
            count += agrees != 0
        return RecordedChoice(word.position, state, count, choice.prior)


cdef class TagRescorer(TagReader):
    """A trained rescorer for one search. Threads may share it."""

    cdef Scorer scorer
    cdef readonly tuple template_texts
    cdef float trust  # what the first pass's score was multiplied by in training
    cdef float strength  # how much of a delta enters the lattice, where neighbours add theirs

    def __init__(self, by_state: Array, rescorer: Rescorer):
        super().__init__(by_state, rescorer.settings["margin"], rescorer.templates)
        self.trust, self.strength = rescorer.settings["trust"], rescorer.settings["strength"]
        if not (0 <= self.trust <= 1 and 0 <= self.strength <= 1 and 0 <= self.margin <= 20):
            raise ValueError("the rescorer's settings are out of range")
        self.scorer, self.template_texts = Scorer(rescorer, ATOMS), rescorer.templates

    cdef int rescore(self, Worker worker, RescoringSearch search) except -1 nogil:
        cdef BatchNotes batch
        cdef Description descriptions[2]
        cdef uint32_t rows[2][MOST_TEMPLATES]
        cdef Py_ssize_t i
        cdef long long done = 0
        if search.n_ambiguous == 0:
            return 0
        grow(search, &search.deltas, search.n_choices * sizeof(ScoreDelta))
        take_notes(self.by_state, worker, search, &batch)
        # Each word is described one turn early, so that its weights load while another is scored.
        for i in range(-1, search.n_ambiguous):
            if i + 1 < search.n_ambiguous:
                describe(&batch, &search.ambiguous[i + 1], self.wanted, &descriptions[(i + 1) & 1])
                self.scorer.templates.features(descriptions[(i + 1) & 1].atoms, rows[(i + 1) & 1])
                self.scorer.expect(rows[(i + 1) & 1])
            if i >= 0:
                check_signals(&done, STEPS_FOR_A_CHOICE * search.ambiguous[i].count)
                self.set_deltas(search, &search.ambiguous[i], &descriptions[i & 1], rows[i & 1])
        search.search_again()
        return search.apply_deltas() if worker.keeps_deltas else 0

    cdef void set_deltas(
        self, RescoringSearch search, const AmbiguousWord* word, const Description* description,
        const uint32_t* rows,
    ) noexcept nogil:
        """Score one word's choices. `rows` has where its features' weights start."""
        cdef const Candidate* candidates = search.columns[word.position].candidates
        cdef int16_t by_label[N_LABELS]
        cdef int scores[MOST_CHOICES]
        cdef float totals[MOST_CHOICES]
        cdef uint32_t classes[MOST_CHOICES]
        cdef ScoreDelta* deltas = search.deltas + word.first
        cdef const Choice* choices = search.choices + word.first
        cdef const StateAtoms* state
        cdef uint64_t blocks = 1  # the labels that depend on the sentence are in the first
        cdef float change, best = -INFINITY
        cdef Py_ssize_t i
        for i in range(word.count):
            blocks |= self.by_state[candidates[choices[i].index].state].label_blocks
        self.scorer.sum_weights(rows, blocks, by_label)
        by_label[0] = 0
        for i in range(word.count):
            state = &self.by_state[candidates[choices[i].index].state]
            scores[i] = score_of(state, choices[i].index == 0, description, by_label)
            classes[i] = state.word_class
        for i in range(word.count):
            change = <float> (self.scorer.step * (scores[i] - scores[0])) / <int> SCALE
            change += (self.trust - 1) * choices[i].prior
            deltas[i] = ScoreDelta(self.strength * change, 0)
            totals[i] = choices[i].prior + deltas[i].change
            best = max(best, totals[i])
        for i in range(word.count):  # the winner stays as far ahead of the other candidates
            deltas[i].change -= best
        if word.count > 2:
            add_support(deltas, totals, classes, word.count)

    def weigh(
        self, workers: WorkerPool, sentence: Iterable[str], allowed: Mapping[int, tuple[int, ...]] | None
    ) -> tuple[list[int], dict[int, tuple[list[bytes], list[int], dict[int, Array]]]]:
        """The first pass's states for a sentence, and what the features say of its ambiguous words.

        Those are by position. Each has its `Description.nearest`, its atoms, and for each state
        among its choices what each template adds.
        """
        cdef Worker worker = workers.acquire(None, None)
        cdef RescoringSearch search = worker.tag_search
        cdef BatchNotes batch
        cdef uint16_t labels[MOST_LABELS]
        cdef Description description
        cdef const AmbiguousWord* word
        cdef uint32_t rows[MOST_TEMPLATES]
        cdef Py_ssize_t number, i, j, k
        if worker.tagging.rescorer is not self:
            raise ValueError("the rescorer was opened for another model")
        worker.add_sentence(sentence)
        worker.look_up()
        worker.recase()
        worker.constrain(dict(allowed or {}), False)
        search.margin, found = self.margin, {}
        memset(&description, 0, sizeof(description))  # no template reads what `describe` leaves out
        search.viterbi.best_paths(search.columns, worker.ends, 1, search)
        take_notes(self.by_state, worker, search, &batch)
        for number in range(search.n_ambiguous):
            word, weights = &search.ambiguous[number], {}
            describe(&batch, word, self.wanted, &description)
            self.scorer.templates.features(description.atoms, rows)
            for i in range(word.count):
                choice = self.choice_of(search, word, i, &description, labels)
                sums = np.zeros(self.scorer.templates.count)
                for j in range(choice.n_labels):
                    for k in range(len(sums)):
                        sums[k] += self.scorer.weights[rows[k] + labels[j]]
                weights[choice.state] = sums * self.scorer.step * self.strength / <int> SCALE
            nearest = [(<char*> description.nearest[j])[:<int> N_KINDS] for j in range(2)]
            found[word.position] = nearest, description.atoms, weights
        states = [search.columns[i].best.state for i in range(worker.n_words)]
        workers.release(worker)
        return states, found


cdef class TagRecorder(TagReader):
    """Stands in for the rescorer in training: it notes each ambiguous word, and changes nothing."""

    cdef readonly bytearray atoms  # a row of 32-bit values for each word
    cdef readonly bytearray choices  # a `RECORDED_CHOICE` for each choice
    cdef readonly bytearray labels  # 16-bit values
    cdef int64_t n_words

    def __init__(self, by_state: Array, float margin):
        super().__init__(by_state, margin)
        self.atoms, self.choices, self.labels = bytearray(), bytearray(), bytearray()

    cdef int rescore(self, Worker worker, RescoringSearch search) except -1 with gil:
        cdef BatchNotes batch
        cdef Description description
        cdef uint16_t labels[MOST_LABELS]
        cdef Py_ssize_t number, i
        take_notes(self.by_state, worker, search, &batch)
        for number in range(search.n_ambiguous):
            describe(&batch, &search.ambiguous[number], self.wanted, &description)
            self.atoms += (<char*> description.atoms)[:sizeof(description.atoms)]
            for i in range(search.ambiguous[number].count):
                choice = self.choice_of(search, &search.ambiguous[number], i, &description, labels)
                choice.word += self.n_words
                self.choices += (<char*> &choice)[:sizeof(choice)]
                self.labels += (<char*> labels)[:choice.n_labels * sizeof(uint16_t)]
        self.n_words += worker.n_words
        return 0


cdef inline int score_of(
    const StateAtoms* state, bint is_usual, const Description* word, const int16_t* by_label
) noexcept nogil:
    """The sum for a choice's labels. Label 0 fills the places that have none, and adds nothing."""
    cdef int i, total = by_label[USUAL * is_usual]
    cdef uint32_t agrees
    for i in range(8 if state.n_labels <= 8 else 16):
        total += by_label[state.labels[i]]
    for i in range(N_PARTNERS):
        agrees = agreement(state.inflection, word.partners[i])
        total += by_label[(USUAL + 2 * i + agrees) & -<uint32_t> (agrees != 0)]
    return total


cdef void add_support(
    ScoreDelta* deltas, const float* scores, const uint32_t* classes, Py_ssize_t count
) noexcept nogil:
    """Let the choices of one part of speech pool their probability.

    Otherwise a noun that may be in any of four cases loses to a less likely adverb. Each choice
    gets about the log of its class's probability, over that of the class's best choice.
    """
    cdef float masses[MOST_CHOICES]
    cdef float total, top, mass
    cdef Py_ssize_t i, j
    top = scores[0]
    for i in range(count):
        top = max(top, scores[i])
    for i in range(count):
        masses[i] = decay(top - scores[i])
    for i in range(count):
        total = top = 0
        for j in range(count):
            mass = masses[j] * (classes[i] == classes[j])
            total, top = total + mass, max(top, mass)
        deltas[i].support = 2 * (total - top) / (total + top)
