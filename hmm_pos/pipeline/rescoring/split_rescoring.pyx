"""Rescoring the splitter's doubts: does a sentence end here, and is this token several words?

The scanner calls `is_end` with each `DoubtfulGap`. The HMM then tags a window of words around the
gap twice: *together*, and *apart*. Apart means as two sentences, or with the token's words in place
of the token. `GapReader` turns that into atoms, the single facts that `hmm_pos.rescore`
makes features of: the window's words, their tags either way, and how much better they scored apart.
`SplitRescorer` weighs the features. In training, `GapRecorder` collects the atoms instead.

Model files name atoms, and keep weights for their values. So an atom's meaning must never change.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from libc.math cimport floor
from libc.stdint cimport int16_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from hmm_pos._native.memory cimport data
from hmm_pos.pipeline.rescoring.word_atoms cimport HAS_HYPHEN, IS_MARK, atoms_of, familiarity
from hmm_pos.pipeline.worker cimport Worker, WorkerPool, with_case
from hmm_pos.rescore.scorer cimport SCALE, Scorer
from hmm_pos.split.graphemes cimport N_KINDS
from hmm_pos.split.run_cache cimport SPACE_AFTER, gap_kind
from hmm_pos.split.scanner cimport MOST_PARTS, WORDS_AHEAD, BaseSplitRescorer, DoubtfulGap, Splitter, Word
from hmm_pos.tag.emissions.word_cache cimport WordAtoms, WordEntry, candidates_of, set_column
from hmm_pos.tag.emissions.word_tables cimport ALL_CAPITALS, CAPITALIZED
from hmm_pos.tag.lattice cimport Candidate, Column, column_at, edge_score

from hmm_pos.corpus.passages import Passage
from hmm_pos.pipeline.rescoring.state_atoms import SearchedState, atom_of
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.split.graphemes import Kind

cpdef enum:
    APART = 1  # the label of the outcome "apart"; the outcome "together" has none

# For the stub, which would lack the members of an enum without a name.
APART: int

cdef enum:
    WORDS_BEHIND = 4  # how many words before the gap are tagged
    REACH = 3  # how many words on each side of the gap have atoms of their own
    VERB_REACH = 24  # how many words before the gap are searched for a verb
    MOST_MARGIN = 3 * SCALE  # see `unmarked_margin` in `SplitRescorer`
    MARGIN_SLOPE = 10
    FIRST_PASS_LIMIT = 6 * SCALE  # the first pass's score is clipped to this, in both directions


# The atoms of each word near the gap. In their names, [-1] is the word before the gap, and [1] the
# word after it. They are all 0 where the window has no such word.
cdef enum WordAtom:
    WORD  # a hash of the word, without case and with all digits alike
    SHAPE  # its casing, and whether it has a digit, is one character or ends in a period
    SUFFIX  # a hash of its last two characters
    SPACING  # whether a space follows it
    FAMILIARITY  # whether the model only guesses at it, has counted it, or knows it as frequent
    TAG  # its UPOS, or without one its tag, when the window is tagged together
    STATE  # its state, when the window is tagged together
    TAG_APART, STATE_APART  # the same two, when the window is tagged apart
    N_WORD_ATOMS


# The atoms of the gap itself.
cdef enum GapAtom:
    FIRST_PASS  # the first pass's log odds, in steps of 1
    ENDING, OPENING  # the `Ending` and the `Opening` of `hmm_pos.split.sentence_features`
    OPEN_MARKS  # the sentence's `Effect`s: an open quote, an open bracket, a run in lower case
    GAIN  # the HMM's log score apart, less its log score together, in steps of 1
    LENGTH  # roughly how many words the sentence has so far
    FIRST_WORD, FIRST_SHAPE  # the WORD and the SHAPE of the sentence's first word
    VERB_BEFORE, VERB_AFTER  # how far the nearest verb is on that side; 0 if none was found
    N_GAP_ATOMS

cdef enum:
    N_ATOMS = N_GAP_ATOMS + 2 * REACH * N_WORD_ATOMS

# The names that templates use for a row of atoms: the gap's atoms, and then each word's.
ATOMS: tuple[str, ...] = tuple([
    *"first_pass ending opening open_marks gain length first_word first_shape".split(),
    *"verb_before verb_after".split(),
    *(
        f"{name}[{place}]"
        for place in (*range(-REACH, 0), *range(1, REACH + 1))
        for name in "word shape suffix spacing familiarity tag state tag_apart state_apart".split()
    ),
])
assert len(ATOMS) == N_ATOMS
NEEDS_TAGS = re.compile("tag|state|gain|verb")
FORMAT_3_MARGIN = 1.75  # such a model has none among its settings


cdef struct StateAtoms:  # hashes of names, since a state's number changes from model to model
    uint32_t tag, state, is_verb


cdef class GapReader(BaseSplitRescorer):
    """Describes gaps by their atoms.

    `searched` has the lattice's `SearchedState`s. `inner_gaps` has the log odds of a sentence end
    inside a run, by the `Kind`s of the two characters, as "IDEOGRAPH IDEOGRAPH".
    """

    cdef object owners
    cdef const StateAtoms* by_state

    def __init__(self, searched: Sequence[SearchedState], inner_gaps: Mapping[str, float]):
        by_state = np.array([
            (atom_of(upos or state.tag), atom_of("\t".join(state)), upos in ("VERB", "AUX"))
            for _, upos, state in searched
        ], "u4")
        scores = np.zeros(N_KINDS * N_KINDS, "i2")
        for name, score in inner_gaps.items():
            before, after = (Kind[part] for part in name.split())
            if max(before, after) < N_KINDS:
                scores[gap_kind(before, after)] = round(SCALE * max(-10, min(score, 10))) or 1
        self.owners = by_state, scores
        self.by_state = <StateAtoms*> data(by_state, "u4")
        self.inner_gap_scores = <int16_t*> data(scores, "i2")

    cdef int describe_words(self, Worker worker, const DoubtfulGap* gap, uint32_t* atoms) except -1 nogil:
        """Fill `atoms`, in the order of `ATOMS`, with all that can be known without tags."""
        cdef uint32_t first[N_WORD_ATOMS]
        cdef Py_ssize_t i
        memset(atoms, 0, N_ATOMS * sizeof(uint32_t))
        for i in range(-min(gap.n_before, <Py_ssize_t> REACH), min(gap.n_after, <Py_ssize_t> REACH)):
            describe_word(worker, gap.next_word + i, atoms + <int> N_GAP_ATOMS + (i + REACH) * <int> N_WORD_ATOMS)
        describe_word(worker, gap.next_word - gap.n_before, first)
        atoms[<int> FIRST_PASS] = (prior_of(gap) + FIRST_PASS_LIMIT) // SCALE
        atoms[<int> ENDING], atoms[<int> OPENING] = gap.first_pass.ending, gap.first_pass.opening
        atoms[<int> OPEN_MARKS], atoms[<int> LENGTH] = gap.first_pass.effects, rough(gap.n_before)
        atoms[<int> FIRST_WORD], atoms[<int> FIRST_SHAPE] = first[<int> WORD], first[<int> SHAPE]
        return 0

    cdef int describe_tags(self, Worker worker, const DoubtfulGap* gap, uint32_t* atoms) except -1 nogil:
        """Tag the window together and apart, and fill in the rest of `atoms`."""
        # The columns of both readings lie end to end, so that one call of Viterbi tags them all.
        # `added` is how many more words the reading apart has: 0 unless the doubt is about a token.
        cdef Column together[WORDS_BEHIND + WORDS_AHEAD + WORDS_BEHIND + WORDS_AHEAD + MOST_PARTS]
        cdef Py_ssize_t i, place, before = min(gap.n_before, <Py_ssize_t> WORDS_BEHIND)
        cdef Py_ssize_t size = before + gap.n_after, added = max(gap.n_parts - 1, 0)
        cdef Column* apart = together + size
        cdef const Word* words = gap.next_word - before
        cdef WordEntry* entry
        cdef bint opens
        for i in range(size):
            entry, opens = <WordEntry*> words[i].entry, i == 0 and before == gap.n_before
            set_column(&together[i], in_place(worker, entry, opens))
            opens |= i == before and gap.n_parts == 0
            set_column(&apart[i + added * (i > before)], in_place(worker, entry, opens))
        for i in range(gap.n_parts):
            opens = i == 0 and gap.n_before == 0
            set_column(&apart[before + i], in_place(worker, <WordEntry*> gap.parts[i].entry, opens))
        cdef Py_ssize_t ends[3]
        ends[0], ends[1], ends[2] = size, 2 * size + added if added else size + before, 2 * size
        worker.tag_search.viterbi.best_paths(together, ends, 2 if added else 3)
        cdef double gain = path_score(worker, apart, ends[1] - size) - path_score(worker, together, size)
        if not added:
            gain += path_score(worker, apart + before, gap.n_after)

        cdef uint32_t* of_word
        for i in range(max(before - REACH, 0), min(before + REACH, size)):
            of_word = atoms + <int> N_GAP_ATOMS + (i - before + REACH) * <int> N_WORD_ATOMS
            place = i + added * (i > before)
            of_word[<int> TAG] = self.by_state[together[i].best.state].tag
            of_word[<int> STATE] = self.by_state[together[i].best.state].state
            of_word[<int> TAG_APART] = self.by_state[apart[place].best.state].tag
            of_word[<int> STATE_APART] = self.by_state[apart[place].best.state].state
        atoms[<int> GAIN] = <int> floor(max(-8.0, min(gain, 6.0)) + 8)
        for i in range(1, min(gap.n_before, <Py_ssize_t> VERB_REACH) + 1):
            entry = with_case(worker, <WordEntry*> (gap.next_word - i).entry, False)
            place = candidates_of(entry).state if i > before else apart[before - i].best.state
            if self.by_state[place].is_verb:
                atoms[<int> VERB_BEFORE] = rough(i)
                break
        for i in range(gap.n_after):
            if self.by_state[apart[before + added + i].best.state].is_verb:
                atoms[<int> VERB_AFTER] = i + 1
                break
        return 0


cdef class SplitRescorer(GapReader):
    """The trained rescorers of sentence ends and, if there is one, of tokens. Threads may share it."""

    cdef Scorer by_words, by_tags  # the templates of sentence ends that need no tags, and the others
    cdef Scorer tokens
    cdef int threshold  # the score above which a sentence ends
    cdef int margin  # if the words alone score this far from the threshold, no tags are needed
    cdef int trust  # the weight of the first pass's score, times SCALE

    def __init__(self, searched: Sequence[SearchedState], sentences: Rescorer, tokens: Rescorer | None):
        super().__init__(searched, sentences.settings["inner_gaps"])
        tagged = [template for template in sentences.templates if NEEDS_TAGS.search(template)]
        untagged = [template for template in sentences.templates if template not in tagged]
        self.by_words = Scorer(sentences._replace(templates=untagged), ATOMS)
        self.by_tags = Scorer(sentences._replace(templates=tagged), ATOMS)
        self.rescores_tokens = tokens is not None
        self.tokens = None if tokens is None else Scorer(tokens, ATOMS)
        self.threshold = round(SCALE * max(-100, min(sentences.settings["threshold"], 100)))
        # The threshold is near 0 if the corpus marks nearly all its ends. The rescorer then finds
        # no unmarked end that the first pass is against, and asking it would double the time.
        self.unmarked_margin = max(0, min(MOST_MARGIN + MARGIN_SLOPE * self.threshold, MOST_MARGIN))
        self.margin = round(SCALE * max(0, min(sentences.settings.get("margin", FORMAT_3_MARGIN), 100)))
        self.trust = round(SCALE * max(0, min(sentences.settings["trust"], 1)))

    cdef int is_end(self, void* worker, const DoubtfulGap* gap) except -1 nogil:
        cdef uint32_t atoms[N_ATOMS]
        self.describe_words(<Worker> worker, gap, atoms)
        cdef int score = self.trust * prior_of(gap) // SCALE + gap.first_pass.line_hint
        if gap.n_parts:
            self.describe_tags(<Worker> worker, gap, atoms)
            return score + self.tokens.score(atoms, APART) > 0
        score += self.by_words.score(atoms, APART) - self.threshold
        if abs(score) > self.margin:
            return score > 0
        self.describe_tags(<Worker> worker, gap, atoms)
        return score + self.by_tags.score(atoms, APART) > 0


cdef class GapRecorder(GapReader):
    """Stands in for the rescorer in training: it notes each gap, and answers as the corpus does."""

    cdef readonly bytearray atoms  # a row of 32-bit values for each gap
    cdef readonly list gaps  # (first pass's log odds, corpus's answer, whether about a token)
    cdef object starts, multiword_starts

    def __init__(self, searched: Sequence[SearchedState], inner_gaps: Mapping[str, float]):
        super().__init__(searched, inner_gaps)
        self.atoms, self.gaps = bytearray(), []

    def read(self, workers: WorkerPool, splitter: Splitter, passage: Passage) -> None:
        """Scan a `Passage`, with a splitter whose rescorer is this recorder."""
        cdef bytes content = passage.text.encode("utf-8", "surrogatepass")
        cdef Worker worker = workers.acquire(splitter, None)
        self.starts, self.multiword_starts = set(passage.starts), passage.multiword_starts
        self.rescores_tokens = self.multiword_starts is not None
        worker.scanner.start(content, len(content), False, True)
        while worker.scanner.scan():
            worker.start()
        workers.release(worker)

    cdef int is_end(self, void* worker, const DoubtfulGap* gap) except -1 with gil:
        cdef uint32_t atoms[N_ATOMS]
        self.describe_words(<Worker> worker, gap, atoms)
        self.describe_tags(<Worker> worker, gap, atoms)
        answer = gap.next_word.start in (self.multiword_starts if gap.n_parts else self.starts)
        self.atoms += (<char*> atoms)[:sizeof(atoms)]
        self.gaps.append((<double> prior_of(gap) / <int> SCALE, answer, gap.n_parts > 0))
        return answer


cdef inline int prior_of(const DoubtfulGap* gap) noexcept nogil:
    """The first pass's score, clipped."""
    return max(-<int> FIRST_PASS_LIMIT, min(gap.first_pass.score, <int> FIRST_PASS_LIMIT))


cdef inline uint32_t rough(Py_ssize_t count) noexcept nogil:
    """A count in classes that widen as it grows: 1 to 6 exactly, then 7, 9, 12, 16, 22, 32, 48."""
    return min(count, 7) + (count > 8) + (count > 11) + (count > 15) + (count > 21) + (
        count > 31
    ) + (count > 47)


cdef inline WordEntry* in_place(Worker worker, WordEntry* entry, bint opens) except NULL nogil:
    """A word's entry. If the word opens a sentence, a first capital says nothing about it."""
    cdef bint is_title = entry.traits & (CAPITALIZED | ALL_CAPITALS) == CAPITALIZED
    return with_case(worker, entry, opens and is_title and worker.tagging.recase)


cdef int describe_word(Worker worker, const Word* word, uint32_t* atoms) except -1 nogil:
    """Write a word's atoms, except its tags and states."""
    cdef const WordEntry* entry = with_case(worker, <WordEntry*> word.entry, False)
    cdef const WordAtoms* spelling = atoms_of(worker.tag_search.lookup, entry)
    atoms[<int> WORD], atoms[<int> SUFFIX] = spelling.word, spelling.suffixes[1]
    atoms[<int> SHAPE] = spelling.shape & (~0 if spelling.shape & IS_MARK else ~HAS_HYPHEN)
    atoms[<int> SPACING] = 1 + (word.flags & SPACE_AFTER != 0)
    atoms[<int> FAMILIARITY] = familiarity(entry)
    return 0


cdef double path_score(Worker worker, const Column* columns, Py_ssize_t n) noexcept nogil:
    """The log score of the path that Viterbi chose through one sentence."""
    cdef const Candidate* first = &worker.tagging.words.transitions.boundary
    cdef const Candidate* second = first
    cdef const Candidate* third
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(n + worker.tagging.words.transitions.has_end):
        third = column_at(worker.tagging.words.transitions, columns, n, i).best
        total += edge_score(&worker.tagging.words.transitions.scores, first, second, third)
        first, second = second, third
    return total
