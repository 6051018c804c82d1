"""From a word's text to the candidates that the lattice scores."""

from collections.abc import Collection, Sequence

import numpy as np

from libc.math cimport expf, logf
from libc.string cimport memset

from hmm_pos._native.hashing cimport build_index, find, mix
from hmm_pos._native.memory cimport data, prefetch
from hmm_pos._native.scratch cimport grow_zeroed
from hmm_pos._native.utf8 cimport decoded, encoded, text_of
from hmm_pos.tag.emissions.word_cache cimport candidates_of, entry_text
from hmm_pos.tag.emissions.word_tables cimport (
    CAPITALIZED, CASELESS, COUNTED, FREQUENT, KNOWN, CandidateRange, candidate_range, traits_of,
)
from hmm_pos.tag.lattice cimport Candidate, context_of
from hmm_pos.text.spelling cimport HIDDEN, is_plain, spell, word_key
from hmm_pos.unknown.guesser cimport Guess

from hmm_pos.tag import tables

cdef Py_ssize_t CLASSES = tables.CLASSES
cdef float DEFAULT_STATE_SHARE = tables.DEFAULT_STATE_SHARE
cdef float FORCED_MASS = 1e-4  # the mass of a state that a caller demands and nothing else suggests
cdef float EVERY_GUESS = 25  # keeps every guess within this many natural logs of the best


cdef class StateSets:
    """A read-only map from keys to sets of states."""

    def __init__(self, keys: Sequence[int], sets: Collection[Collection[int]], int n_states):
        states = np.array([state for members in sets for state in members], "i8")
        sizes = np.array([len(members) for members in sets], "u8")
        if len(keys) != len(sizes) or ((states < 1) | (states >= n_states)).any():
            raise ValueError("these are not states of the model")
        states = states.astype("u2")
        self.states = <uint16_t*> data(states, "u2")
        values = (np.cumsum(sizes) - sizes) << 16 | sizes
        self.owners = states, build_index(&self.index, np.array(keys, "u8"), values)

    cdef States get(self, uint64_t key) noexcept nogil:
        cdef uint64_t value = find(&self.index, key)
        return States(self.states + (value >> 16), value & 0xFFFF)


cdef class CandidateLookup(Scratch):
    """Looks words up for one thread, and writes their entries into that thread's cache.

    A word in the `lexicon` gets the lexicon's states in place of its own candidates.
    """

    def __cinit__(self, words: WordTables, lexicon: StateSets | None, cache: WordCache, int search):
        self.cache, self.search = cache, search
        self.words, self.lexicon, self.guesses = words, lexicon, Guesses(words.guesser)
        grow_zeroed(self, &self.masses, words.n_states * sizeof(float))

    cdef bint is_unknown(self, Text word) noexcept nogil:
        """True only if the model has the word under no spelling, casings aside."""
        if self.lexicon is not None or candidate_range(&self.words.vocabulary, word_key(word)).count:
            return False
        return is_plain(word, self.words.unchanged)

    cdef const Spelling* spelling_of(self, Text word) except NULL nogil:
        """The word as the corpus would spell it. The result lasts until the next call."""
        spell_out(self, word, False, NULL)
        return &self.spelling

    cdef WordEntry* look_up(self, const WordEntry* word, bint caseless) except NULL nogil:
        """A new entry for a word: from the vocabulary under some spelling, or else guessed."""
        cdef CandidateRange span
        find_candidate_range(self, entry_text(word), caseless, &span)
        cdef WordEntry* entry
        cdef int i
        if span.count:
            prefetch(self.words.states + span.start)
            prefetch(self.words.log_masses + span.start)
            for i in range(span.start, span.start + span.count):
                prefetch(self.words.transitions.context_places + CLASSES * self.words.context_ids[i])
                prefetch(self.words.transitions.context_starts + self.words.context_ids[i])
            entry = self.cache.entry_like(word, span.count, self.search)
            entry.traits = span.traits
            for i in range(span.count):
                set_counted(self, entry, i, span.start + i)
        else:
            i = self.words.guesser.choose(self.guesses, &self.spelling, caseless, NULL, NULL, 0)
            entry = guessed_entry(self, word, caseless, i)
        if caseless:
            entry.traits = entry.traits & ~KNOWN | word.traits & KNOWN
        return entry if self.lexicon is None else apply_lexicon(self, entry)

    cdef WordEntry* with_states(self, const WordEntry* entry, States states) except NULL nogil:
        """A copy of an entry with exactly these states, whether or not they were candidates."""
        cdef WordEntry* copy = self.cache.entry_like(entry, states.count, self.search)
        cdef Candidate* out = candidates_of(copy)
        cdef const Candidate* old = candidates_of(entry)
        cdef int i, j, state
        cdef bint has_guesses = False, counted = entry.traits & COUNTED != 0
        cdef float scale = self.words.guesser.unknown_mass
        if counted:
            scale = self.words.guesser.known_smoothing
        for i in range(copy.count):
            state = states.items[i]
            for j in range(entry.count):
                if old[j].state == state:
                    out[i] = old[j]
                    break
            else:
                if not has_guesses:
                    spell_out(self, entry_text(entry), False, NULL)
                    has_guesses = guess_masses(self, entry.traits & CASELESS, counted)
                set_guessed(self, copy, i, state, forced_mass(self, state, scale))
        clear_masses(self)
        return copy

    cdef WordEntry* within(self, const WordEntry* word, States states) except NULL nogil:
        """A new entry for a word, with its likely states among `states` (at least one)."""
        cdef bint caseless = word.traits & CASELESS != 0
        cdef CandidateRange span
        find_candidate_range(self, entry_text(word), caseless, &span)
        cdef WordEntry* entry
        cdef int i, j, count = 0
        cdef bint has_guesses = False
        cdef float mass, best = 0
        for i in range(span.start, span.start + span.count):
            count += is_among(self.words.states[i], states)
        if count:
            entry = self.cache.entry_like(word, count, self.search)
            entry.traits, j = span.traits, 0
            for i in range(span.start, span.start + span.count):
                if is_among(self.words.states[i], states):
                    set_counted(self, entry, j, i)
                    j += 1
            return entry
        if span.count:
            spell_out(self, entry_text(word), False, NULL)
        if states.count > 1 and not (word.traits & COUNTED and has_default_state(self, states)):
            has_guesses = guess_masses(self, caseless, False)
        for i in range(states.count):
            best = max(best, forced_mass(self, states.items[i], 1))
        best *= self.words.guesser.min_ratio if has_guesses else 1
        for i in range(states.count):
            mass = forced_mass(self, states.items[i], 1)
            if not mass < best:
                self.guesses.choices[count] = Guess(states.items[i], mass)
                count += 1
        if has_guesses:
            clear_masses(self)
        return guessed_entry(self, word, caseless, count)


cdef bint has_default_state(CandidateLookup self, States states) noexcept nogil:
    """Whether nearly all the words that have one of these states have the same one."""
    cdef float most = 0, total = 0
    cdef int i
    for i in range(states.count):
        most = max(most, self.words.state_shares[states.items[i]])
        total += self.words.state_shares[states.items[i]]
    return most > DEFAULT_STATE_SHARE * total


cdef inline bint is_among(int state, States states) noexcept nogil:
    cdef int i
    for i in range(states.count):
        if states.items[i] == state:
            return True
    return False


cdef int find_candidate_range(CandidateLookup self, Text word, bint caseless, CandidateRange* span) except -1 nogil:
    """Set `span` to the vocabulary's record of a word.

    If there is none, `span.count` is 0 and `self.spelling` is ready for the guesser.
    """
    span.count = 0
    if not caseless:
        span[0] = candidate_range(&self.words.vocabulary, word_key(word))
        span.traits ^= KNOWN
    if span.count == 0:
        spell_out(self, word, caseless, span)
    span.traits |= COUNTED | CASELESS * caseless
    return 0


cdef int spell_out(CandidateLookup self, Text word, bint caseless, CandidateRange* span) except -1 nogil:
    """Set `self.spelling` and `self.respelt_key`.

    Unless `span` is NULL, also look the word up with its case ignored or under other spellings.
    """
    cdef bint is_only_spelling = is_plain(word, self.words.unchanged)
    cdef bint by_caseless_key = caseless and span != NULL
    self.respelt_key = 0
    if is_only_spelling or by_caseless_key:
        spell(word, &self.spelling)
    if by_caseless_key:
        find_caseless(self, word, &self.spelling, span)
    if is_only_spelling or (by_caseless_key and span.count):
        return 0
    with gil:
        return respell(self, word, caseless, span)


cdef inline void find_caseless(
    CandidateLookup self, Text word, const Spelling* spelling, CandidateRange* span
) noexcept nogil:
    """Capitals that have dropped their accents are in the vocabulary only as they are written."""
    span[0] = candidate_range(&self.words.vocabulary, spelling.caseless_key)
    if span.count == 0 and spelling.capitalized:
        span[0] = candidate_range(&self.words.vocabulary, word_key(word))


cdef int respell(CandidateLookup self, Text word, bint caseless, CandidateRange* span) except -1:
    """The part of `spell_out` that asks Python for the word's spellings, and tries each."""
    cdef Spelling other
    cdef uint64_t key
    cdef int i
    for i, spelling in enumerate(self.words.spellings(decoded(word))):
        content = encoded(spelling)
        spell(text_of(content), &other)
        key = word_key(text_of(content))
        if i == 0:
            self.spelling, self.respelt_key = other, key
        self.spelling.address |= other.address
        if span == NULL:
            continue
        if caseless:
            find_caseless(self, text_of(content), &other, span)
        else:
            span[0] = candidate_range(&self.words.vocabulary, key)
        if span.count:
            # Only the first spelling makes the word a known one. The others stand in for it.
            span.traits = span.traits ^ KNOWN if i == 0 else span.traits & ~KNOWN
            break
    return 0


cdef WordEntry* apply_lexicon(CandidateLookup self, WordEntry* entry) except NULL nogil:
    """A copy of the entry with the lexicon's states, or the entry itself if it is not listed."""
    cdef States states = self.lexicon.get(word_key(entry_text(entry)))
    cdef bint caseless = entry.traits & CASELESS != 0
    if states.count == 0 and (caseless or not is_plain(entry_text(entry), self.words.unchanged)):
        spell_out(self, entry_text(entry), False, NULL)
        if self.respelt_key:
            states = self.lexicon.get(self.respelt_key)
    if states.count:
        entry.traits |= KNOWN
    elif caseless:
        states = self.lexicon.get(self.spelling.caseless_key)
    if states.count:
        entry = self.with_states(entry, states)
        smooth_over_tags(self, entry)
    return entry


cdef bint guess_masses(CandidateLookup self, bint caseless, bint known) noexcept nogil:
    """Put the guesses for `self.spelling` into `self.masses`. Says if there are any."""
    cdef int i, count = self.words.guesser.guess(
        self.guesses, &self.spelling, caseless, known, EVERY_GUESS
    )
    for i in range(count):
        self.masses[self.guesses.choices[i].state] = self.guesses.choices[i].mass
    return count > 0


cdef inline float forced_mass(CandidateLookup self, int state, float scale) noexcept nogil:
    """The mass of a state that the word must have: its guess, scaled, and never quite 0."""
    return FORCED_MASS * self.words.state_shares[state] + scale * self.masses[state]


cdef inline void clear_masses(CandidateLookup self) noexcept nogil:
    memset(self.masses, 0, self.words.n_states * sizeof(float))


cdef WordEntry* guessed_entry(CandidateLookup self, const WordEntry* word, bint caseless, int n) except NULL nogil:
    """An entry for `self.spelling`, with the first `n` choices of the guesser."""
    cdef WordEntry* entry = self.cache.entry_like(word, n, self.search)
    cdef int i
    entry.traits = traits_of(self.words.guesser.features, &self.spelling) | CASELESS * caseless
    for i in range(n):
        set_guessed(self, entry, i, self.guesses.choices[i].state, self.guesses.choices[i].mass)
    return entry


cdef inline int class_of(const WordEntry* entry, int state) noexcept nogil:
    """The index of a state and the entry's capitalisation in the tables named `class_...`."""
    return 3 * state + (HIDDEN if entry.traits & CASELESS else entry.traits & CAPITALIZED)


cdef inline int fill(
    CandidateLookup self, WordEntry* entry, int i, int state, float log_mass, Py_ssize_t context_id
) except -1 nogil:
    """Write the entry's candidate `i`. A `context_id` of 0 means the context of its class."""
    cdef Candidate* out = &candidates_of(entry)[i]
    cdef int word_class = class_of(entry, state)
    cdef int class_context = 2 * word_class + (entry.traits & FREQUENT != 0)
    out.state, out.symbol = state, self.words.class_symbols[word_class]
    out.context = self.words.transitions.context(out.symbol, class_context, context_id)
    out.emission = self.words.emission_weight * (log_mass - self.words.class_log_counts[word_class])
    out.enter = context_of(&self.words.transitions.scores, out).enter + out.emission
    return 0


cdef inline int set_counted(CandidateLookup self, WordEntry* entry, int i, Py_ssize_t at) except -1 nogil:
    return fill(self, entry, i, self.words.states[at], self.words.log_masses[at], self.words.context_ids[at])


cdef inline int set_guessed(CandidateLookup self, WordEntry* entry, int i, int state, float mass) except -1 nogil:
    return fill(self, entry, i, state, logf(mass), find(&self.words.endings, mix(self.spelling.ending, state)))


cdef void smooth_over_tags(CandidateLookup self, WordEntry* entry) noexcept nogil:
    """Spread half of a word's mass evenly over its tags.

    Context can then choose a tag that the word's counts and spelling speak against.
    """
    cdef Candidate* candidates = candidates_of(entry)
    cdef const uint16_t* tags = self.words.state_tags
    cdef float* masses = self.masses  # indexed by tag here, not by state
    cdef float mass, gain, total = 0, weight = self.words.emission_weight
    cdef int i, n_tags = 0
    for i in range(entry.count):
        mass = 1e-30 + expf(
            candidates[i].emission / weight
            + self.words.class_log_counts[class_of(entry, candidates[i].state)]
        )
        n_tags += masses[tags[candidates[i].state]] == 0
        masses[tags[candidates[i].state]] += mass
        total += mass
    for i in range(entry.count):
        gain = weight * logf(0.5 + 0.5 * total / n_tags / masses[tags[candidates[i].state]])
        candidates[i].emission += gain
        candidates[i].enter += gain
    clear_masses(self)
