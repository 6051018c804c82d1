"""Rescoring the HMM's doubts: which of its rival states does this word have?

Viterbi finds the words whose best candidate won narrowly (`tag.decoding.rivals`). `tag_atoms`
describes each. `TagRescorer` weighs the features, and has its verdicts put into the lattice, which is
searched again (`tag.decoding.second_look`). In training, `TagRecorder` collects the descriptions.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.memory cimport data
from hmm_pos._native.signals cimport check_signals
from hmm_pos.pipeline.rescoring.tag_atoms cimport (
    MOST_LABELS, N_KINDS, N_PARTNERS, USUAL, Batch, Description, StateAtoms, Wanted, agreement, describe,
    labels_of, take_notes, wanted_by,
)
from hmm_pos.pipeline.worker cimport TagJudge, Worker, WorkerPool
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, N_LABELS, SCALE, Scorer
from hmm_pos.tag.decoding.rivals cimport MOST_CHOICES, Choice, Doubt, Rivals
from hmm_pos.tag.decoding.second_look cimport SecondLook, Verdict
from hmm_pos.tag.decoding.viterbi cimport Viterbi
from hmm_pos.tag.lattice cimport Candidate, Column

from hmm_pos.pipeline.rescoring.tag_atoms import ATOMS

cdef enum:
    STEPS_FOR_A_CHOICE = 256  # about what rescoring one costs, as `check_signals` counts


cdef struct RecordedChoice:
    int64_t word  # its word's number, among all that the recorder has met
    uint16_t state, n_labels
    float prior

RECORDED_CHOICE = np.dtype([("word", "i8"), ("state", "u2"), ("n_labels", "u2"), ("prior", "f4")])


cdef class TagReader(TagJudge):
    """`by_state` comes from `state_atoms.state_atoms`, and `margin` is that of `Rivals`."""

    cdef object owner
    cdef const StateAtoms* by_state
    cdef Wanted wanted

    def __init__(self, by_state, float margin, templates=ATOMS):
        if by_state.shape[1:] != (sizeof(StateAtoms),):
            raise ValueError("these are not the atoms of states")
        self.owner, self.n_states, self.margin = by_state, len(by_state), margin
        self.by_state = <StateAtoms*> data(by_state, "u1")
        self.wanted = wanted_by(templates)


cdef class TagRescorer(TagReader):
    """A trained rescorer for one search. Threads may share it."""

    cdef Scorer scorer
    cdef readonly tuple template_texts
    cdef float trust  # what the first pass's score was multiplied by in training
    cdef float strength  # how much of a verdict enters the lattice, where neighbours add theirs

    def __init__(self, by_state, rescorer):
        super().__init__(by_state, rescorer.settings["margin"], rescorer.templates)
        self.trust, self.strength = rescorer.settings["trust"], rescorer.settings["strength"]
        if not (0 <= self.trust <= 1 and 0 <= self.strength <= 1 and 0 <= self.margin <= 20):
            raise ValueError("the rescorer's settings are out of range")
        self.scorer, self.template_texts = Scorer(rescorer, ATOMS), rescorer.templates

    cdef int rescore(
        self, Worker worker, Viterbi viterbi, Column* columns, SecondLook look
    ) except -1 nogil:
        cdef Batch batch
        cdef Description words[2]
        cdef uint32_t rows[2][MOST_TEMPLATES]
        cdef const Doubt* doubt
        cdef Py_ssize_t i
        cdef long long done = 0
        if look.n_doubts == 0:
            return 0
        look.reserve_verdicts()
        take_notes(self.by_state, worker, columns, look, &batch)
        # Each doubt is described one turn early, so that its weights load while another is judged.
        for i in range(-1, look.n_doubts):
            if i + 1 < look.n_doubts:
                describe(&batch, &look.doubts[i + 1], self.wanted, &words[(i + 1) & 1])
                self.scorer.templates.features(words[(i + 1) & 1].atoms, rows[(i + 1) & 1])
                self.scorer.expect(rows[(i + 1) & 1])
            if i >= 0:
                doubt = &look.doubts[i]
                check_signals(&done, STEPS_FOR_A_CHOICE * doubt.count)
                self.judge(look, doubt, columns[doubt.word].candidates, &words[i & 1], rows[i & 1])
        look.search_again(viterbi, columns)
        return look.apply_changes(columns) if worker.keeps_verdicts else 0

    cdef void judge(
        self, SecondLook look, const Doubt* doubt, const Candidate* candidates,
        const Description* word, const uint32_t* rows,
    ) noexcept nogil:
        """Set the verdicts on one doubt's choices."""
        cdef int16_t by_label[N_LABELS]
        cdef int scores[MOST_CHOICES]
        cdef float totals[MOST_CHOICES]
        cdef uint32_t classes[MOST_CHOICES]
        cdef Verdict* verdicts = look.verdicts + doubt.first
        cdef const Choice* choices = look.choices + doubt.first
        cdef const StateAtoms* state
        cdef uint64_t blocks = 1  # the labels that depend on the sentence are in the first
        cdef float change, best = -INFINITY
        cdef Py_ssize_t i
        for i in range(doubt.count):
            blocks |= self.by_state[candidates[choices[i].index].state].label_blocks
        self.scorer.sum_weights(rows, blocks, by_label)
        by_label[0] = 0
        for i in range(doubt.count):
            state = &self.by_state[candidates[choices[i].index].state]
            scores[i], classes[i] = score_of(state, choices[i].index == 0, word, by_label), state.word_class
        for i in range(doubt.count):
            change = <float> (self.scorer.step * (scores[i] - scores[0])) / <int> SCALE
            change += (self.trust - 1) * choices[i].prior
            verdicts[i] = Verdict(self.strength * change, 0)
            totals[i] = choices[i].prior + verdicts[i].change
            best = max(best, totals[i])
        for i in range(doubt.count):  # the winner stays as far ahead of the other candidates
            verdicts[i].change -= best
        if doubt.count > 2:
            add_support(verdicts, totals, classes, doubt.count)

    def weigh(self, WorkerPool workers not None, sentence, dict allowed):
        """The first pass's states for a sentence, and what the features say of its doubts.

        The doubts are by position. Each has its `Description.nearest`, its atoms, and for each
        state among its choices what each template adds.
        """
        cdef Worker worker = workers.acquire(None, None)
        cdef SecondLook rivals = worker.tag_search.second_look
        cdef Batch batch
        cdef uint16_t labels[MOST_LABELS]
        cdef Description word
        cdef const Doubt* doubt
        cdef uint32_t rows[MOST_TEMPLATES]
        cdef Py_ssize_t number, i, j, k, state
        if worker.tagging.judge is not self:
            raise ValueError("the rescorer was opened for another model")
        worker.add_sentence(sentence)
        worker.look_up()
        worker.recase()
        worker.constrain(allowed or {}, False)
        rivals.margin, doubts = self.margin, {}
        memset(&word, 0, sizeof(word))  # no template reads the atoms that `describe` leaves out
        worker.tag_search.viterbi.best_paths(worker.tag_search.columns, worker.ends, 1, rivals)
        take_notes(self.by_state, worker, worker.tag_search.columns, rivals, &batch)
        for number in range(rivals.n_doubts):
            doubt, weights = &rivals.doubts[number], {}
            describe(&batch, doubt, self.wanted, &word)
            self.scorer.templates.features(word.atoms, rows)
            for i in range(doubt.count):
                own, state = np.zeros(self.scorer.templates.count), state_of_choice(worker.tag_search.columns, rivals, doubt, i)
                for j in range(labels_of(&self.by_state[state], is_usual(rivals, doubt, i), &word, labels)):
                    for k in range(len(own)):
                        own[k] += self.scorer.weights[rows[k] + labels[j]]
                weights[state] = own * self.scorer.step * self.strength / <int> SCALE
            nearest = [(<char*> word.nearest[j])[:<int> N_KINDS] for j in range(2)]
            doubts[doubt.word] = nearest, word.atoms, weights
        states = [worker.tag_search.columns[i].best.state for i in range(worker.n_words)]
        workers.release(worker)
        return states, doubts


cdef class TagRecorder(TagReader):
    """Stands in for the rescorer in training: it notes each doubt, and changes nothing."""

    cdef readonly bytearray atoms  # a row of 32-bit values for each doubt
    cdef readonly bytearray choices  # a `RECORDED_CHOICE` for each choice
    cdef readonly bytearray labels  # 16-bit values
    cdef int64_t n_words

    def __cinit__(self):
        self.atoms, self.choices, self.labels = bytearray(), bytearray(), bytearray()

    cdef int rescore(
        self, Worker worker, Viterbi viterbi, Column* columns, SecondLook look
    ) except -1 nogil:
        cdef Batch batch
        cdef Description word
        cdef RecordedChoice choice
        cdef uint16_t labels[MOST_LABELS]
        cdef const Doubt* doubt
        cdef Py_ssize_t number, i
        take_notes(self.by_state, worker, columns, look, &batch)
        with gil:
            for number in range(look.n_doubts):
                doubt = &look.doubts[number]
                describe(&batch, doubt, self.wanted, &word)
                self.atoms += (<char*> word.atoms)[:sizeof(word.atoms)]
                for i in range(doubt.count):
                    choice.word, choice.prior = self.n_words + doubt.word, look.choices[doubt.first + i].prior
                    choice.state = state_of_choice(columns, look, doubt, i)
                    choice.n_labels = labels_of(&self.by_state[choice.state], is_usual(look, doubt, i), &word, labels)
                    self.choices += (<char*> &choice)[:sizeof(choice)]
                    self.labels += (<char*> labels)[:choice.n_labels * sizeof(uint16_t)]
        self.n_words += worker.n_words
        return 0


cdef inline int state_of_choice(
    const Column* columns, Rivals rivals, const Doubt* doubt, Py_ssize_t i
) noexcept nogil:
    return columns[doubt.word].candidates[rivals.choices[doubt.first + i].index].state


cdef inline bint is_usual(Rivals rivals, const Doubt* doubt, Py_ssize_t i) noexcept nogil:
    return rivals.choices[doubt.first + i].index == 0


cdef inline int score_of(
    const StateAtoms* state, bint is_usual, const Description* word, const int16_t* by_label
) noexcept nogil:
    """The sum for a choice's labels. Label 0 fills the places that have none, and adds nothing."""
    cdef int i, total = by_label[USUAL * is_usual]
    cdef uint32_t verdict
    for i in range(8 if state.n_labels <= 8 else 16):
        total += by_label[state.labels[i]]
    for i in range(N_PARTNERS):
        verdict = agreement(state.inflection, word.partners[i])
        total += by_label[(USUAL + 2 * i + verdict) & -<uint32_t> (verdict != 0)]
    return total


cdef void add_support(
    Verdict* verdicts, const float* scores, const uint32_t* classes, Py_ssize_t count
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
        verdicts[i].support = 2 * (total - top) / (total + top)
