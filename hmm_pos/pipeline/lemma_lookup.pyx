"""The lemmas of a worker's decoded batch. Each is worked out once, and cached with its word."""

from collections.abc import Mapping, Sequence

import numpy as np

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp

from hmm_pos._native.hashing cimport build_index, find, mix
from hmm_pos._native.memory cimport AHEAD, data, prefetch
from hmm_pos._native.scratch cimport grow, grow_zeroed
from hmm_pos._native.utf8 cimport Text, decoded, encoded, text_of
from hmm_pos.lemmatize.lemmatizer cimport LEMMA_BYTES
from hmm_pos.pipeline.rescoring.word_atoms cimport atoms_of
from hmm_pos.pipeline.worker cimport tag_state
from hmm_pos.tag.emissions.word_cache cimport TAGS, WordEntry, best_id, entry_of, entry_text
from hmm_pos.tag.emissions.word_tables cimport CASELESS, HAS_CASE
from hmm_pos.tag.lattice cimport Column
from hmm_pos.text.spelling cimport Spelling, is_plain, spell, spell_str, word_key

from hmm_pos.corpus import states as corpus_states
from hmm_pos.corpus.states import VERB_CLASSES, State, without_slips

cdef Py_ssize_t VERB_REACH = corpus_states.VERB_REACH

cdef enum:
    IS_VERB = 1
    HELPS = 2  # some auxiliary with this state has another lemma


cdef class LemmaLookup:
    """Finds a lemma among the lexicon's, `listed` by word and tag, or else asks the lemmatiser.

    A lemma needs only the first search: a word counts as having its group's commonest state.
    With no lemmatiser, a word that is not listed is its own lemma. `auxiliaries` has the rows of
    `lemmatize.entries.auxiliary_table`, with each word as the corpus spells it.
    """

    def __init__(
        self, lemmatizer: Lemmatizer | None, listed: Mapping[str, Mapping[str, str]],
        states: Sequence[State], auxiliaries: Sequence[tuple[str, int, str, list[int]]],
    ):
        cdef Spelling spelling
        tags = [state.tag for state in states]
        numbers = {tag: i for i, tag in enumerate(tags)}
        exact, caseless = {}, {}
        for word, lemmas in listed.items():
            content = encoded(<str?> word)
            spell(text_of(content), &spelling)
            for tag, lemma in lemmas.items():
                exact[mix(word_key(text_of(content)), numbers[tag])] = lemma
                caseless[mix(spelling.caseless_key, numbers[tag])] = lemma
        keyed = caseless | exact
        self.has_listed = len(keyed) > 0
        roles = np.array([IS_VERB * (state.upos in VERB_CLASSES) for state in states], "u1")
        for word, state, lemma, verbs in auxiliaries:
            spell_str(word, &spelling)
            roles[state] |= HELPS
            for verb in [0, *verbs]:
                keyed[auxiliary_key(<uint32_t> spelling.family, state, verb)] = lemma
        strings = [encoded(<str?> lemma) for lemma in keyed.values()]
        state_tags = np.array([numbers[tag] for tag in tags], "i4")
        stops, content = np.cumsum([0, *map(len, strings)], dtype="i8"), b"".join(strings)
        slots = build_index(&self.listed, np.array(list(keyed), "u8"), np.arange(len(keyed)) + 1)
        self.lemmatizer, self.roles = lemmatizer, <uint8_t*> data(roles, "u1")
        unmarked = np.array(without_slips(states), "i4")
        self.unmarked = <int32_t*> data(unmarked, "i4")
        self.owners = state_tags, roles, stops, content, slots, unmarked
        self.state_tags, self.stops = <int32_t*> data(state_tags, "i4"), <int64_t*> data(stops, "i8")
        self.content = <bytes> content

    cdef const char** of_batch(self, Worker worker) except NULL nogil:
        """The lemma of each word of a decoded batch, as strings in the worker's cache.

        A candidate has two places in the cache. The second is for its lemma as a sentence's first
        word or, if it is an auxiliary with another lemma, for that.
        """
        cdef Py_ssize_t sentence, i, start = 0
        cdef bint first, second
        cdef int state
        cdef uint32_t word
        cdef uint64_t other
        cdef const WordEntry* entry
        cdef const char** cached
        cdef const Column* columns = worker.tag_search.columns
        cdef size_t size = 2 * sizeof(char*) * worker.caches.words.contents.n_candidates[<int> TAGS]
        grow(worker, &worker.lemmas, worker.n_words * sizeof(char*))
        grow_zeroed(worker.caches.words, &worker.caches.words.lemmas, size)
        cdef const char** lemmas = worker.caches.words.lemmas
        for sentence in range(worker.n_sentences):
            first = True  # true up to the first word with letters, whose capital says nothing
            for i in range(start, worker.ends[sentence]):
                prefetch(lemmas + 2 * best_id(&columns[min(i + AHEAD, worker.n_words - 1)]))
                entry, state = entry_of(&columns[i]), tag_state(worker, i)
                second, other = first, 0
                if self.roles[state] & HELPS:
                    word = atoms_of(worker.tag_search.lookup, entry).word
                    if find(&self.listed, auxiliary_key(word, state, 0)):
                        other = other_lemma(self, worker, i, worker.ends[sentence], word)
                        second = other != 0
                cached = &lemmas[2 * best_id(&columns[i]) + second]
                if cached[0] == NULL:
                    cached[0] = lemma_of(
                        self, worker, entry, state, second or entry.traits & CASELESS != 0, other
                    )
                worker.lemmas[i] = cached[0]
                first &= entry.traits & HAS_CASE == 0
            start = worker.ends[sentence]
        return worker.lemmas


cdef inline uint64_t auxiliary_key(uint32_t word, int state, int verb) noexcept nogil:
    """With the `verb` 0, the key says only that the word has another lemma."""
    return mix(mix(word, state), verb)


cdef uint64_t other_lemma(
    LemmaLookup self, Worker worker, Py_ssize_t at, Py_ssize_t end, uint32_t word
) noexcept nogil:
    """The number of an auxiliary's other lemma, if the verb that it helps calls for that; or 0."""
    cdef Py_ssize_t i
    cdef int verb
    for i in range(at + 1, min(at + 1 + VERB_REACH, end)):
        verb = tag_state(worker, i)
        if self.roles[verb] & IS_VERB:
            return find(&self.listed, auxiliary_key(word, tag_state(worker, at), verb))
    return 0


cdef const char* lemma_of(
    LemmaLookup self, Worker worker, const WordEntry* entry, int state, bint caseless, uint64_t other
) except NULL nogil:
    """A word's lemma. Unless it is 0, `other` numbers a string that only the lexicon overrules."""
    cdef Text word = entry_text(entry), lemma = word
    cdef char buffer[LEMMA_BYTES]
    cdef uint64_t number = 0
    if self.has_listed:
        number = find_listed(self, word, state, caseless)
        if number == 0 and not is_plain(word, worker.tagging.words.unchanged):
            with gil:
                content = encoded(worker.tagging.words.spellings(decoded(word))[0])
                number = find_listed(self, text_of(content), state, caseless)
    number = number or other
    if number:
        lemma = Text(self.content + self.stops[number - 1], self.stops[number] - self.stops[number - 1])
    elif self.lemmatizer is not None:
        self.lemmatizer.lemma(word, self.unmarked[state], caseless, buffer, &lemma)
    if lemma.size == word.size and memcmp(lemma.data, word.data, word.size) == 0:
        return entry.string
    return worker.caches.words.store_string(lemma)


cdef uint64_t find_listed(LemmaLookup self, Text word, int state, bint caseless) noexcept nogil:
    cdef Spelling spelling
    cdef uint64_t number = find(&self.listed, mix(word_key(word), self.state_tags[state]))
    if number or not caseless:
        return number
    spell(word, &spelling)
    return find(&self.listed, mix(spelling.caseless_key, self.state_tags[state]))
