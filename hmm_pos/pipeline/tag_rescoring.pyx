"""Rescoring the HMM's doubts: which of its rival states does this word have?

Viterbi finds the words whose best candidate won narrowly (`tag.decoding.rivals`). `tag_atoms`
describes each. `TagRescorer` weighs the features, and has its verdicts put into the lattice, which is
searched again (`tag.decoding.second_look`). In training, `TagRecorder` collects the descriptions.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint32_t

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.memory cimport data
from hmm_pos._native.signals cimport check_signals
from hmm_pos.pipeline.tag_atoms cimport Description, StateAtoms, describe
from hmm_pos.pipeline.worker cimport TagJudge, Worker, WorkerPool
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, SCALE, Outcomes, Scorer
from hmm_pos.tag.decoding.rivals cimport MOST_CHOICES, Choice, Doubt, Rivals
from hmm_pos.tag.decoding.second_look cimport SecondLook, Verdict
from hmm_pos.tag.decoding.viterbi cimport Viterbi
from hmm_pos.tag.lattice cimport Column

from hmm_pos.pipeline.tag_atoms import ATOMS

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

    def __init__(self, by_state, float margin):
        if by_state.shape[1:] != (sizeof(StateAtoms),):
            raise ValueError("these are not the atoms of states")
        self.owner, self.n_states, self.margin = by_state, len(by_state), margin
        self.by_state = <StateAtoms*> data(by_state, "u1")


cdef class TagRescorer(TagReader):
    """A trained rescorer for one search. Threads may share it."""

    cdef Scorer scorer
    cdef readonly tuple template_texts
    cdef float trust  # what the first pass's score was multiplied by in training
    cdef float strength  # how much of a verdict enters the lattice, where neighbours add theirs

    def __init__(self, by_state, rescorer):
        super().__init__(by_state, rescorer.settings["margin"])
        self.trust, self.strength = rescorer.settings["trust"], rescorer.settings["strength"]
        if not (0 <= self.trust <= 1 and 0 <= self.strength <= 1 and 0 <= self.margin <= 20):
            raise ValueError("the rescorer's settings are out of range")
        self.scorer, self.template_texts = Scorer(rescorer, ATOMS), rescorer.templates

    cdef int rescore(
        self, Worker worker, Viterbi viterbi, Column* columns, SecondLook look
    ) except -1 nogil:
        # Each word is judged while the next one's weights are on their way from memory.
        cdef Description words[2]
        cdef uint32_t rows[2][MOST_TEMPLATES]
        cdef Py_ssize_t i
        cdef long long done = 0
        look.reserve_verdicts()
        for i in range(look.n_doubts + 1):
            if i < look.n_doubts:
                check_signals(&done, STEPS_FOR_A_CHOICE * look.doubts[i].count)
                describe(self.by_state, worker, columns, look, i, &words[i & 1])
                self.scorer.templates.features(words[i & 1].atoms, rows[i & 1])
                self.scorer.prefetch(rows[i & 1])
            if i > 0:
                self.judge(look, &look.doubts[i - 1], &words[~i & 1], rows[~i & 1])
        look.apply_changes(columns)
        return look.search_again(viterbi, columns)

    cdef void judge(
        self, SecondLook look, const Doubt* doubt, const Description* word, const uint32_t* rows
    ) noexcept nogil:
        """Set the verdicts on one doubt's choices."""
        cdef int scores[MOST_CHOICES]
        cdef float totals[MOST_CHOICES]
        cdef Verdict* verdicts = look.verdicts + doubt.first
        cdef const Choice* choices = look.choices + doubt.first
        cdef float change, best = -INFINITY
        cdef Py_ssize_t i
        self.scorer.score_all(rows, Outcomes(doubt.count, &word.starts[0], &word.labels[0]), scores)
        for i in range(doubt.count):
            change = <float> scores[i] / <int> SCALE + (self.trust - 1) * choices[i].prior
            verdicts[i] = Verdict(self.strength * change, 0)
            totals[i] = choices[i].prior + verdicts[i].change
            best = max(best, totals[i])
        for i in range(doubt.count):  # the winner stays as far ahead of the other candidates
            verdicts[i].change -= best
        if doubt.count > 2:
            add_support(verdicts, totals, word.classes, doubt.count)

    def weigh(self, WorkerPool workers not None, sentence, dict allowed):
        """The first pass's states for a sentence, and what the features say of its doubts.

        The doubts are by position. Each has its `Description.nearest`, its atoms, and for each
        state among its choices what each template adds.
        """
        cdef Worker worker = workers.acquire(None, None)
        cdef Rivals rivals = worker.second_look
        cdef Description word
        cdef const Doubt* doubt
        cdef uint32_t rows[MOST_TEMPLATES]
        cdef Py_ssize_t number, i, j, k
        if worker.tagging.judge is not self:
            raise ValueError("the rescorer was opened for another model")
        worker.add_sentence(sentence)
        worker.look_up()
        worker.recase()
        worker.constrain(allowed or {}, False)
        rivals.margin, doubts = self.margin, {}
        worker.viterbi.best_paths(worker.columns, worker.ends, 1, rivals)
        for number in range(rivals.n_doubts):
            describe(self.by_state, worker, worker.columns, rivals, number, &word)
            self.scorer.templates.features(word.atoms, rows)
            doubt, weights = &rivals.doubts[number], {}
            for i in range(doubt.count):
                own = np.zeros(self.scorer.templates.count)
                for j in range(word.starts[i], word.starts[i + 1]):
                    for k in range(len(own)):
                        own[k] += self.scorer.weights[rows[k] + word.labels[j]]
                weights[state_of_choice(worker.columns, rivals, doubt, i)] = (
                    own * self.scorer.step * self.strength / <int> SCALE
                )
            doubts[doubt.word] = word.nearest, word.atoms, weights
        states = [worker.columns[i].best.state for i in range(worker.n_words)]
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
        cdef Description word
        cdef RecordedChoice choices[MOST_CHOICES]
        cdef const Doubt* doubt
        cdef Py_ssize_t number, i
        with gil:
            for number in range(look.n_doubts):
                describe(self.by_state, worker, columns, look, number, &word)
                doubt = &look.doubts[number]
                for i in range(doubt.count):
                    choices[i] = RecordedChoice(
                        self.n_words + doubt.word, state_of_choice(columns, look, doubt, i),
                        word.starts[i + 1] - word.starts[i], look.choices[doubt.first + i].prior,
                    )
                self.atoms += (<char*> word.atoms)[:sizeof(word.atoms)]
                self.choices += (<char*> choices)[:doubt.count * sizeof(RecordedChoice)]
                self.labels += (<char*> word.labels)[:word.starts[doubt.count] * sizeof(uint16_t)]
        self.n_words += worker.n_words
        return 0


cdef inline int state_of_choice(
    const Column* columns, Rivals rivals, const Doubt* doubt, Py_ssize_t i
) noexcept nogil:
    return columns[doubt.word].candidates[rivals.choices[doubt.first + i].index].state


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
