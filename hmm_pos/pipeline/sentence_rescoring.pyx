"""Rescoring a doubtful gap between two words: does a sentence end there?

The HMM tags a window of words around the gap twice: as one sentence, and as two. The atoms of the
gap are those words, their tags either way, and how much better the two sentences scored.

Model files name atoms, and keep weights for their values. So an atom's meaning must never change.
"""

import zlib

import numpy as np

from libc.math cimport floor
from libc.stdint cimport int16_t, uint32_t
from libc.string cimport memset

from hmm_pos._native.memory cimport data
from hmm_pos.pipeline.worker cimport GapJudge, Worker, WorkerPool, with_case
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, SCALE, Scorer
from hmm_pos.split.graphemes cimport N_KINDS
from hmm_pos.split.run_cache cimport SPACE_AFTER, gap_kind
from hmm_pos.split.scanner cimport WORDS_AHEAD, DoubtfulGap, Splitter, Word
from hmm_pos.tag.emissions.word_cache cimport WordEntry, candidates_of, set_column, text_in
from hmm_pos.tag.emissions.word_tables cimport ALL_CAPITALS, CAPITALIZED, COUNTED, FREQUENT
from hmm_pos.tag.lattice cimport Candidate, Column, edge_score
from hmm_pos.text.spelling cimport Spelling, piece, spell

from hmm_pos.split.graphemes import Kind

cpdef enum:
    END = 1  # the label of a sentence end; going on has none

cdef enum:
    WORDS_BEHIND = 4  # that are tagged
    REACH = 3  # words on each side of the gap that have atoms of their own
    VERB_REACH = 24  # words that are searched for a verb, back from the gap
    FIRST_PASS_LIMIT = 6 * SCALE  # the first pass is never trusted further than this


cdef enum WordAtom:
    WORD, SHAPE, SUFFIX, SPACING, FAMILIARITY, TAG, STATE, TAG_APART, STATE_APART, N_WORD_ATOMS


cdef enum GapAtom:
    FIRST_PASS, ENDING, OPENING, OPEN_MARKS, GAIN, LENGTH, FIRST_WORD, FIRST_SHAPE, VERB_BEFORE
    VERB_AFTER, N_GAP_ATOMS

cdef enum:
    N_ATOMS = N_GAP_ATOMS + 2 * REACH * N_WORD_ATOMS

# In the order of the two enums above. docs/model-file.md says what each is.
ATOMS = (
    *"first_pass ending opening open_marks gain length first_word first_shape".split(),
    *"verb_before verb_after".split(),
    *(
        f"{name}[{place}]"
        for place in (*range(-REACH, 0), *range(1, REACH + 1))
        for name in "word shape suffix spacing familiarity tag state tag_apart state_apart".split()
    ),
)
assert len(ATOMS) == N_ATOMS


cdef struct StateAtoms:  # hashes of names, since a state's number changes from model to model
    uint32_t tag, state, is_verb


cdef class GapReader(GapJudge):
    """Describes gaps. `states` and `classes` give each state of the lattice and its UPOS."""

    cdef object owners
    cdef const StateAtoms* by_state

    def __init__(self, states, classes, inner_gaps):
        by_state = np.array(
            [
                (_hash(upos or state.tag), _hash("\t".join(state)), upos in ("VERB", "AUX"))
                for state, upos in zip(states, classes, strict=True)
            ],
            "u4",
        )
        scores = np.zeros(N_KINDS * N_KINDS, "i2")
        for name, score in inner_gaps.items():
            before, after = (Kind[part] for part in name.split())
            if max(before, after) < N_KINDS:
                scores[gap_kind(before, after)] = round(SCALE * max(-10, min(score, 10))) or 1
        self.owners, self.n_states = (by_state, scores), len(by_state)
        self.by_state = <StateAtoms*> data(by_state, "u4")
        self.inner_gap_scores = <int16_t*> data(scores, "i2")

    cdef int describe(self, Worker worker, const DoubtfulGap* gap, uint32_t* atoms) except -1 nogil:
        # The window as one sentence, and then as two.
        cdef Column columns[2 * (WORDS_BEHIND + WORDS_AHEAD)]
        cdef Py_ssize_t i, place, before = min(gap.n_before, <Py_ssize_t> WORDS_BEHIND)
        cdef Py_ssize_t size = before + gap.n_after
        cdef Py_ssize_t ends[3]
        cdef const Word* words = gap.next_word - before
        cdef WordEntry* entry
        cdef bint opens
        for i in range(size):
            entry = <WordEntry*> words[i].entry
            opens = i == 0 and before == gap.n_before
            set_column(&columns[i], in_place(worker, entry, opens))
            set_column(&columns[size + i], in_place(worker, entry, opens or i == before))
        ends[0], ends[1], ends[2] = size, size + before, 2 * size
        worker.viterbi.best_paths(columns, ends, 3)

        memset(atoms, 0, N_ATOMS * sizeof(uint32_t))
        cdef uint32_t* own
        for i in range(max(before - REACH, 0), min(before + REACH, size)):
            own = atoms + <int> N_GAP_ATOMS + (i - before + REACH) * <int> N_WORD_ATOMS
            describe_word(worker, &words[i], own)
            own[<int> TAG] = self.by_state[columns[i].best.state].tag
            own[<int> STATE] = self.by_state[columns[i].best.state].state
            own[<int> TAG_APART] = self.by_state[columns[size + i].best.state].tag
            own[<int> STATE_APART] = self.by_state[columns[size + i].best.state].state

        cdef double gain = (
            path_score(worker, columns + size, before)
            + path_score(worker, columns + size + before, gap.n_after)
            - path_score(worker, columns, size)
        )
        cdef uint32_t first[N_WORD_ATOMS]
        describe_word(worker, gap.next_word - gap.n_before, first)
        atoms[<int> FIRST_PASS] = (prior_of(gap) + FIRST_PASS_LIMIT) // SCALE
        atoms[<int> ENDING], atoms[<int> OPENING] = gap.first_pass.ending, gap.first_pass.opening
        atoms[<int> OPEN_MARKS] = gap.first_pass.effects
        atoms[<int> GAIN] = <int> floor(max(-8.0, min(gain, 6.0)) + 8)
        atoms[<int> LENGTH] = rough(gap.n_before)
        atoms[<int> FIRST_WORD], atoms[<int> FIRST_SHAPE] = first[<int> WORD], first[<int> SHAPE]
        for i in range(1, min(gap.n_before, <Py_ssize_t> VERB_REACH) + 1):
            entry = with_case(worker, <WordEntry*> (gap.next_word - i).entry, False)
            place = candidates_of(entry).state if i > before else columns[size + before - i].best.state
            if self.by_state[place].is_verb:
                atoms[<int> VERB_BEFORE] = rough(i)
                break
        for i in range(gap.n_after):
            if self.by_state[columns[size + before + i].best.state].is_verb:
                atoms[<int> VERB_AFTER] = i + 1
                break
        return 0


cdef class SentenceRescorer(GapReader):
    """A trained rescorer of sentence ends, opened. Threads may share it."""

    cdef Scorer scorer
    cdef int threshold

    def __init__(self, states, classes, rescorer):
        super().__init__(states, classes, rescorer.settings["inner_gaps"])
        self.scorer = Scorer(rescorer, ATOMS)
        self.threshold = round(SCALE * rescorer.settings["threshold"])

    cdef int is_end(self, Worker worker, const DoubtfulGap* gap) except -1 nogil:
        cdef uint32_t atoms[N_ATOMS]
        cdef uint32_t keys[MOST_TEMPLATES]
        self.describe(worker, gap, atoms)
        self.scorer.templates.features(atoms, keys)
        cdef int score = prior_of(gap) + self.scorer.score(keys, END) + gap.first_pass.line_hint
        return score > self.threshold


cdef class GapRecorder(GapReader):
    """Stands in for the rescorer in training: it notes each gap, and answers as the corpus does."""

    cdef readonly bytearray atoms  # a row of 32-bit values for each gap
    cdef readonly list priors, answers
    cdef set starts

    def __cinit__(self):
        self.atoms, self.priors, self.answers = bytearray(), [], []

    def read(self, WorkerPool workers not None, Splitter splitter not None, str text, starts):
        """Scan a passage, whose sentences start at these offsets, with a splitter that asks us."""
        cdef bytes content = text.encode("utf-8", "surrogatepass")
        cdef Worker worker = workers.acquire(splitter, None)
        self.starts = set(starts)
        worker.scanner.start(content, len(content), False, True)
        while worker.scanner.scan():
            worker.start()
        workers.release(worker)

    cdef int is_end(self, Worker worker, const DoubtfulGap* gap) except -1 nogil:
        cdef uint32_t atoms[N_ATOMS]
        self.describe(worker, gap, atoms)
        with gil:
            self.atoms += (<char*> atoms)[:sizeof(atoms)]
            self.priors.append(<double> prior_of(gap) / <int> SCALE)
            self.answers.append(gap.next_word.start in self.starts)
            return self.answers[len(self.answers) - 1]


def _hash(name):
    return zlib.crc32(name.encode("utf-8", "surrogatepass"))


cdef inline int prior_of(const DoubtfulGap* gap) noexcept nogil:
    return max(-<int> FIRST_PASS_LIMIT, min(gap.first_pass.score, <int> FIRST_PASS_LIMIT))


cdef inline uint32_t rough(Py_ssize_t count) noexcept nogil:
    """A count in classes that widen as it grows: 1 to 6 exactly, then 7, 9, 12, 16, 22, 32, 48."""
    return min(count, 7) + (count > 8) + (count > 11) + (count > 15) + (count > 21) + (
        count > 31
    ) + (count > 47)


cdef inline WordEntry* in_place(Worker worker, WordEntry* entry, bint opens) except NULL nogil:
    """A word's entry. If the word opens a sentence, a first capital says nothing about it."""
    cdef bint is_title = entry.traits & (CAPITALIZED | ALL_CAPITALS) == CAPITALIZED
    return with_case(worker, entry, opens and is_title and worker.engine.recase)


cdef int describe_word(Worker worker, const Word* word, uint32_t* atoms) except -1 nogil:
    """The atoms that need no tagging. Marks are their own shape."""
    cdef const WordEntry* entry = with_case(worker, <WordEntry*> word.entry, False)
    cdef Spelling spelling
    spell(text_in(entry), &spelling)
    atoms[<int> WORD] = <uint32_t> spelling.family
    atoms[<int> SHAPE] = <uint32_t> (
        1 + spelling.casing + 8 * spelling.digit + 16 * (spelling.length == 1)
        + 32 * (spelling.chars[max(spelling.length - 1, 0)] == c".")
        if spelling.letter or spelling.digit else spelling.family
    )
    atoms[<int> SUFFIX] = piece(&spelling, max(spelling.length - 2, 0), spelling.length) >> 16
    atoms[<int> SPACING] = 1 + (word.flags & SPACE_AFTER != 0)
    atoms[<int> FAMILIARITY] = 1 + (entry.traits & COUNTED != 0) + (entry.traits & FREQUENT != 0)
    return 0


cdef double path_score(Worker worker, const Column* columns, Py_ssize_t n) noexcept nogil:
    """The log score of the path that Viterbi chose through one sentence."""
    cdef const Candidate* boundary = &worker.engine.words.transitions.boundary
    cdef const Candidate* first = boundary
    cdef const Candidate* second = boundary
    cdef const Candidate* third
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(n + worker.engine.words.transitions.has_end):
        third = columns[i].best if i < n else boundary
        total += edge_score(&worker.engine.words.transitions.scores, first, second, third)
        first, second = second, third
    return total
