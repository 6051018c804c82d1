"""The one way from words to states: UTF-8 and token spans in, each word's best candidate out.

A caller adds sentences to a `Worker`'s batch. `look_up` gives each word its candidates, `recase`
ignores capitals where they say nothing, and `decode` runs Viterbi and then the rescorer. Tuples,
`Token`s, arrays and files are all made from that decoded batch.

Raw text comes in through `add_scanned` instead, and needs no `look_up`: the worker's scanner calls
`resolve_word` for the words of each new run. It also lends the worker to the splitter's rescorer.

`TaggingTables` are read-only, and shared. A `Worker` owns the caches and scratch space, and serves
one thread at a time, so nothing here locks or needs the GIL.
"""

import os
from collections.abc import Sequence

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, uint32_t
from libc.string cimport memset

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport AHEAD, LINE, data, prefetch
from hmm_pos._native.scratch cimport grow_zeroed, trim
from hmm_pos._native.utf8 cimport as_utf8, decoded
from hmm_pos.split.scanner cimport Word
from hmm_pos.tag.emissions.candidates cimport CandidateLookup, States
from hmm_pos.tag.emissions.word_cache cimport (
    MORPHOLOGY, TAGS, best_id, entry_of, entry_text, find_entry, hash_of, set_column,
)
from hmm_pos.tag.emissions.word_tables cimport (
    ALL_CAPITALS, CAPITALIZED, CASELESS, COUNTED, HAS_CAPITAL, HAS_CASE, KNOWN,
)
from hmm_pos.tag.lattice cimport Column, Scores, column_at, edge_score, is_possible

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arguments import as_words, not_a_word
from hmm_pos.options import Options
from hmm_pos.tag.decoding.impossible import impossible_sentence

cdef size_t CACHE_BYTES = 72 << 20
cdef int RECASE_EVIDENCE = 24  # a sentence whose capitals weigh more is a heading; see `traits_of`
cdef Py_ssize_t MOST_IDLE = max(os.cpu_count() or 1, 2)


cdef class TaggingTables:
    """A model's tables, as a worker reads them.

    Each state of the lattice stands for a group of the model's states. `groups[state]` is the
    lattice's state for a model's state. The model's states are numbered from the commonest down.
    """

    def __init__(
        self, words: WordTables, groups: tuple[int, ...], lexicon: StateSets | None, options: Options,
        rescorer: BaseTagRescorer | None,
    ):
        numbers, firsts = np.unique(groups, return_index=True)
        if numbers.tolist() != list(range(words.n_states)) or groups.count(0) > 1 or groups[0]:
            raise ValueError("the states do not match the lattice's")
        self.words, self.groups, self.lexicon = words, groups, lexicon
        self.rescorer = rescorer
        self.owner = firsts.astype("u2")
        self.commonest = <uint16_t*> data(self.owner, "u2")
        self.beam = INFINITY if options.beam is None else options.beam
        self.recase, self.strict = options.recase, options.strict
        self.cache_bytes = CACHE_BYTES


cdef class MorphologyTables:
    """The second HMM, which chooses a state within the group that the first chose."""

    def __init__(self, words: WordTables, groups: Sequence[Sequence[int]], rescorer: BaseTagRescorer | None):
        keys = pair_keys([0] * len(groups), range(1, len(groups) + 1))
        self.words, self.groups = words, StateSets(keys, groups, words.n_states)
        self.rescorer = rescorer


cdef class BaseTagRescorer:
    """What a worker asks about a search's ambiguous words. `tag_rescoring` has the subclasses."""

    cdef int rescore(self, Worker worker, RescoringSearch search) except -1 nogil:
        return 0


cdef class WorkerPool:
    """Lends each call a worker that no other is using, with its caches still warm."""

    def __cinit__(self, tagging: TaggingTables):
        self.tagging, self.idle = tagging, []

    cdef Worker acquire(self, Splitter splitter, MorphologyTables morphology):
        """A worker with an empty batch."""
        cdef Worker worker
        try:
            worker = self.idle.pop()
        except IndexError:
            worker = Worker(self.tagging)
        prepare_stages(worker, splitter, morphology)
        worker.keeps_deltas = False
        worker.start()
        return worker

    cdef int release(self, Worker worker) except -1:
        trim(worker)
        trim(worker.forward_backward)
        trim(worker.tag_search)
        trim(worker.last_search)
        if len(self.idle) < MOST_IDLE:
            self.idle.append(worker)
        return 0


cdef class Worker(Scratch):
    def __cinit__(self, tagging: TaggingTables):
        self.tagging, self.caches = tagging, Caches()
        lookup = CandidateLookup(tagging.words, tagging.lexicon, self.caches.words, TAGS)
        self.tag_search = RescoringSearch(lookup, tagging.beam)
        self.forward_backward = ForwardBackward(tagging.words.transitions)

    cdef int start(self) except -1 nogil:
        """Begin an empty batch."""
        self.n_words = self.n_sentences = 0
        return self.caches.tidy(self.tagging.cache_bytes)

    cdef int add_sentence(self, object sentence) except -1:
        """Append the text of a sentence of strings."""
        cdef list words = sentence if type(sentence) is list else as_words(sentence)
        cdef Py_ssize_t first = self.n_words
        cdef Text text
        for word in words:
            if not isinstance(word, str):
                raise not_a_word(word, self.n_words - first)
            _owner = as_utf8(word, &text)
            add_word(self, text)
        return self.end_sentence()

    cdef int end_sentence(self) except -1 nogil:
        reserve_batch(self, self.n_words, self.n_sentences + 1)
        self.ends[self.n_sentences] = self.n_words
        self.n_sentences += 1
        return 0

    cdef Py_ssize_t add_scanned(self) except -1 nogil:
        """Append the scanner's next sentences, already looked up, and return how many."""
        cdef Py_ssize_t i, count = self.scanner.scan(), first = self.n_words
        cdef const Word* words = self.scanner.words
        reserve_batch(self, first + self.scanner.n_words, self.n_sentences + count)
        cdef Column* columns = self.tag_search.columns + first
        for i in range(self.scanner.n_words):
            set_column(&columns[i], <WordEntry*> words[i].entry)
            prefetch(<char*> words[i].entry + sizeof(WordEntry) + LINE - 16)
        for i in range(count):
            self.ends[self.n_sentences + i] = first + self.scanner.ends[i]
        self.n_words += self.scanner.n_words
        self.n_sentences += count
        return count

    cdef int look_up(self) except -1 nogil:
        """Give each word from `add_sentence` its column."""
        cdef Py_ssize_t sentence, i, first = 0, start = 0, opening
        cdef int small
        cdef Text word
        cdef uint32_t hash
        cdef WordEntry* entry
        for sentence in range(self.n_sentences):
            opening, small = start, -1
            for i in range(first, self.ends[sentence]):
                word = Text(self.text + start, self.stops[i] - start)
                hash = hash_of(self.caches.words, word)
                entry = find_entry(self.caches.words, word, hash)
                if entry == NULL:
                    if small < 0:
                        small = self.tagging.recase and is_lowercase_ascii(
                            self.text + opening, self.text + self.stops[self.ends[sentence] - 1]
                        )
                    entry = new_entry(self, word, hash, small)
                set_column(&self.tag_search.columns[i], entry)
                start = self.stops[i]
            first = self.ends[sentence]
        return 0

    cdef int recase(self) except -1 nogil:
        """Ignore case where it says nothing: in headings, lower-case sentences and first words."""
        cdef Py_ssize_t sentence, i, evidence, end, start = 0
        cdef int word_traits, traits
        cdef bint is_evidence
        if not self.tagging.recase:
            return 0
        for sentence in range(self.n_sentences):
            end, evidence, traits = self.ends[sentence], 0, 0
            for i in range(start, end):
                word_traits = entry_of(&self.tag_search.columns[i]).traits
                # The high byte is the word's evidence of a heading. A first capital is no evidence.
                is_evidence = traits & HAS_CASE | word_traits & ALL_CAPITALS != 0
                evidence += <int8_t> (word_traits >> 8) & -<int> is_evidence
                traits |= word_traits
            if evidence > RECASE_EVIDENCE or not traits & HAS_CAPITAL:
                set_case(self, start, end, True)
            else:
                if traits & CASELESS:
                    set_case(self, start, end, False)
                word_traits = entry_of(&self.tag_search.columns[start]).traits
                if word_traits & (CAPITALIZED | ALL_CAPITALS) == CAPITALIZED and end > start + 1:
                    set_case(self, start, start + 1, True)
            start = end
        return 0

    cdef int constrain(self, dict allowed, bint narrow) except -1:
        """Restrict words' candidates. `allowed` maps positions to the states that they may take.

        With `narrow`, a word takes only those allowed states that were its candidates, if any were.
        """
        cdef Column* column
        cdef int i
        for position, states in allowed.items():
            if not states or min(states) < 1 or max(states) >= len(self.tagging.groups):
                raise ValueError(f"{states} are not states of this model")
            if not 0 <= position < self.n_words:
                continue
            column = &self.tag_search.columns[<Py_ssize_t> position]
            states = sorted({self.tagging.groups[state] for state in states})
            usual = [column.candidates[i].state for i in range(column.count * narrow)]
            array = np.array([state for state in usual if state in states] or states, "u2")
            set_column(column, self.tag_search.lookup.with_states(
                entry_of(column), States(<uint16_t*> data(array, "u2"), len(array))
            ))
        return 0

    cdef int require_possible(self) except -1 nogil:
        """Raise unless a strict model has a path through each sentence."""
        cdef const Column* columns
        cdef Py_ssize_t sentence, i, j, n, start = 0
        for sentence in range(self.n_sentences):
            columns, n = self.tag_search.columns + start, self.ends[sentence] - start
            i = first_impossible(self, columns, n)
            if i >= 0:
                with gil:
                    words = [decoded(entry_text(entry_of(&columns[j]))) for j in range(n)]
                    raise impossible_sentence(words, i, i < n and is_guessed(&columns[i]))
            start += n
        return 0

    cdef int decode(self) except -1 nogil:
        """Set the `best` of each column, in each search. `state_of` reads the result."""
        if self.tagging.strict:
            self.require_possible()
        find_paths(self, self.tag_search, self.tagging.rescorer)
        if self.morphology is None:
            return 0
        cdef Py_ssize_t i
        cdef const Column* column
        cdef WordEntry* entry
        cdef size_t size = sizeof(void*) * self.caches.words.contents.n_candidates[<int> TAGS]
        grow(self.morphology_search, &self.morphology_search.columns, self.n_words * sizeof(Column))
        grow_zeroed(self.caches.words, &self.caches.words.morphology_entries, size)
        cdef WordEntry** entries = self.caches.words.morphology_entries
        for i in range(self.n_words):
            prefetch(entries + best_id(&self.tag_search.columns[min(i + 2 * AHEAD, self.n_words - 1)]))
            entry = entries[best_id(&self.tag_search.columns[min(i + AHEAD, self.n_words - 1)])]
            prefetch(<void*> (<size_t> entry + sizeof(WordEntry) - 1))
            column = &self.tag_search.columns[i]
            entry = entries[best_id(column)]
            if entry == NULL:
                entry = self.morphology_search.lookup.within(
                    entry_of(column), self.morphology.groups.get(mix(0, column.best.state))
                )
                entries[best_id(column)] = entry
            set_column(&self.morphology_search.columns[i], entry)
        return find_paths(self, self.morphology_search, self.morphology.rescorer)


cdef inline bint is_guessed(const Column* column) noexcept nogil:
    return not entry_of(column).traits & (KNOWN | COUNTED)


cdef Py_ssize_t first_impossible(Worker self, const Column* columns, Py_ssize_t n) except -2 nogil:
    """In a bigram model: the first word that is unknown or that no path reaches; `n` for the end; or -1."""
    cdef const Scores* scores = &self.tagging.words.transitions.scores
    cdef const Candidate* boundary = &self.tagging.words.transitions.boundary
    cdef const Column* column
    cdef Py_ssize_t i, j, k, first = 0, last = 1, end = 1  # reached[first:last] are of the word before
    grow(self, &self.reached, sizeof(Candidate*))
    self.reached[0] = boundary
    for i in range(n + self.tagging.words.transitions.has_end if n else 0):
        column = column_at(self.tagging.words.transitions, columns, n, i)
        grow(self, &self.reached, (last + column.count) * sizeof(Candidate*))
        for j in range(column.count):
            for k in range(first, last):
                if is_possible(edge_score(scores, boundary, self.reached[k], &column.candidates[j])):
                    self.reached[end], end = &column.candidates[j], end + 1
                    break
        if end == last or i < n and is_guessed(column):
            return i
        first, last = last, end
    return -1


cdef int find_paths(Worker self, RescoringSearch search, BaseTagRescorer rescorer) except -1 nogil:
    """Run Viterbi over the batch, and then the rescorer, if there is one."""
    if rescorer is None:
        return search.viterbi.best_paths(search.columns, self.ends, self.n_sentences)
    search.margin = rescorer.margin
    search.viterbi.best_paths(search.columns, self.ends, self.n_sentences, search)
    return rescorer.rescore(self, search)


cdef inline int reserve_batch(Worker self, size_t n_words, size_t n_sentences) except -1 nogil:
    grow(self.tag_search, &self.tag_search.columns, n_words * sizeof(Column))
    return grow(self, &self.ends, n_sentences * sizeof(Py_ssize_t))


cdef WordEntry* new_entry(Worker self, Text word, uint32_t hash, bint in_small_letters) except NULL nogil:
    """Look up a word that the cache lacks, and add it.

    `in_small_letters` says that its sentence has no capitals. An unknown word then needs only
    the guess that ignores case.
    """
    cdef WordEntry blank
    memset(&blank, 0, sizeof(WordEntry))
    blank.string = self.caches.words.store_string(word)
    cdef WordEntry* entry = NULL
    cdef WordEntry* caseless = NULL
    if in_small_letters and self.tag_search.lookup.is_unknown(word):
        entry = caseless = self.tag_search.lookup.look_up(&blank, True)
    if entry == NULL or entry.traits & (COUNTED | HAS_CASE) != HAS_CASE:
        entry = self.tag_search.lookup.look_up(&blank, False)
        entry.other_case = caseless
    self.caches.words.insert(entry, hash)
    return entry


cdef void* resolve_word(void* worker, const char* text, Py_ssize_t size) except NULL nogil:
    """The scanner's `resolve`: a word's entry, which the scanner caches with the word's text."""
    cdef char padded[PADDING]
    if size < PADDING:
        text = <char*> memcpy(padded, text, size)
    cdef Text word = Text(text, size)
    cdef uint32_t hash = hash_of((<Worker> worker).caches.words, word)
    cdef WordEntry* entry = find_entry((<Worker> worker).caches.words, word, hash)
    return entry if entry != NULL else new_entry(<Worker> worker, word, hash, False)


cdef int prepare_stages(Worker self, Splitter splitter, MorphologyTables morphology) except -1:
    """Give the worker a scanner for `splitter`, and a second search for `morphology`, if given."""
    if splitter is not None and self.scanner is None:
        self.scanner = Scanner(splitter)
        self.caches.runs = self.scanner.cache
        self.scanner.cache.resolve, self.scanner.cache.context = resolve_word, <void*> self
    if morphology is not None and self.morphology_search is None:
        lookup = CandidateLookup(morphology.words, None, self.caches.words, MORPHOLOGY)
        self.morphology_search = RescoringSearch(lookup, self.tagging.beam)
    self.morphology = morphology
    self.last_search = self.tag_search if morphology is None else self.morphology_search
    return 0


cdef inline bint is_lowercase_ascii(const char* text, const char* end) noexcept nogil:
    while text < end and not c"A" <= text[0] <= c"Z" and not text[0] & 0x80:
        text += 1
    return text == end


cdef int set_case(Worker self, Py_ssize_t start, Py_ssize_t end, bint ignored) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(start, end):
        set_column(&self.tag_search.columns[i], with_case(self, entry_of(&self.tag_search.columns[i]), ignored))
    return 0


cdef WordEntry* with_case(Worker worker, WordEntry* entry, bint ignored) except NULL nogil:
    """A word's entry with its case ignored or heeded, given the entry that the cache has for it."""
    if not entry.traits & HAS_CASE or (entry.traits & CASELESS != 0) == ignored:
        return entry
    if entry.other_case == NULL:
        entry.other_case = worker.tag_search.lookup.look_up(entry, ignored)
        entry.other_case.other_case = entry
    return entry.other_case
