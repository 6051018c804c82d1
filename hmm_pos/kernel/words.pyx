"""Word lookup: from a string to the candidates that the lattice scores."""

import numpy as np

from libc.math cimport expf, logf
from libc.stdint cimport uint8_t, uint64_t

from hmm_pos.kernel.cache cimport candidates_of
from hmm_pos.kernel.features cimport Family, Features
from hmm_pos.kernel.hashing cimport build_index, find, mix
from hmm_pos.kernel.lattice cimport Candidate
from hmm_pos.kernel.memory cimport data
from hmm_pos.kernel.spelling cimport (
    HIDDEN, LOWER, TITLE, UNCASED, UPPER, Spelling, is_plain, spell, word_key,
)

cdef float FORCED_MASS = 1e-4  # for a state that a caller demands and nothing else suggests


cdef uint16_t traits_of(Features features, const Spelling* word) noexcept:
    """A word's flags, and its evidence that the sentence is a heading or in capitals.

    Evidence is in quarters of a natural log. Capitals on a word that seldom has them count
    for; a small first letter counts against, less so on the short words that headings spare.
    """
    cdef const Family* family = features.family(word)
    cdef int evidence = 0
    if word.address:
        pass
    elif word.casing == LOWER:
        evidence = -24 if word.length > 4 else -6
    elif word.casing == TITLE and family != NULL:
        evidence = family.title_surprise
    elif word.casing == UPPER:
        evidence = family.upper_surprise if family != NULL else 8
    return (
        CAPITALIZED * word.capitalized
        | FREQUENT * (family != NULL and family.frequent != 0)
        | HAS_CASE * (word.casing != UNCASED)
        | HAS_CAPITAL * (word.casing > LOWER)
        | ALL_CAPITALS * (word.casing == UPPER)
        | <uint8_t> min(evidence, 127) << 8
    )


def all_traits(Features features not None, list words):
    traits = np.empty(len(words), "u2")
    cdef uint16_t* out = <uint16_t*> data(traits, "u2")
    cdef Spelling spelling
    cdef Py_ssize_t i
    for i in range(len(words)):
        spell(<str?> words[i], &spelling)
        out[i] = traits_of(features, &spelling)
    return traits


cdef class Words:
    """`spellings(word)` gives a word's plain spelling, and then any stand-ins to try."""

    def __init__(self, tables, options, spellings):
        self.spellings = spellings
        self.guesser = Guesser(tables, options)
        self.transitions = Transitions(tables, options)
        lengths = tables["word_lengths"].astype("u8")
        spans = (np.cumsum(lengths) - lengths) << 32 | lengths << 16 | tables["word_traits"]
        # Context i has row 2i for the previous state and row 2i + 1 for the next.
        paired = len(tables["row_offsets"]) // 2 * 2
        contexts = np.hstack([
            tables["row_offsets"][:paired].reshape(-1, 2),
            tables["row_backoffs"][:paired].view("i4").reshape(-1, 2),
        ])
        self.owners = (
            dict(tables),
            contexts,
            build_index(&self.vocabulary, tables["word_keys"], spans),
            build_index(&self.endings, tables["ending_keys"], tables["ending_contexts"]),
        )
        self.contexts = <Context*> data(contexts, "i4")
        self.states = <uint16_t*> data(tables["candidate_states"], "u2")
        self.log_masses = <float*> data(tables["candidate_log_masses"], "f4")
        self.context_ids = <int32_t*> data(tables["candidate_contexts"], "i4")
        self.class_symbols = <uint16_t*> data(tables["class_symbols"], "u2")
        self.class_log_counts = <float*> data(tables["class_log_counts"], "f4")
        self.state_shares = <float*> data(tables["state_shares"], "f4")
        self.state_tags = <uint16_t*> data(tables["state_tags"], "u2")
        self.n_states = len(tables["state_tags"])
        self.emission_weight = 1 / options.temperature

    cdef Entry* look_up(self, Cache cache, str word, bint caseless) except NULL:
        """A new entry for a word: from the vocabulary under some spelling, or else guessed."""
        cdef Spelling spelling, variant
        cdef Entry* entry
        cdef int i, count
        cdef bint stand_in = False
        cdef uint64_t key, start, span = 0 if caseless else find(&self.vocabulary, word_key(word))
        if span == 0:
            others = respell(self, word, &spelling)
            if caseless:
                span = find(&self.vocabulary, spelling.caseless_key)
            for i, other in enumerate(others):
                if span == 0:
                    spell(<str?> other, &variant)
                    key = variant.caseless_key if caseless else word_key(other)
                    span, stand_in = find(&self.vocabulary, key), i > 0
        if span != 0:
            start, count = span >> 32, (span >> 16) & 0xFFFF
            entry = cache.allocate(word, count)
            entry.traits = span & 0xFFFF | COUNTED | CASELESS * caseless
            entry.known = not stand_in
            for i in range(count):
                fill(self, entry, i, self.states[start + i],
                     self.log_masses[start + i], self.context_ids[start + i])
            return entry
        count = self.guesser.choose(&spelling, caseless, NULL, NULL, 0)
        entry = cache.allocate(word, count)
        entry.traits = traits_of(self.guesser.features, &spelling) | CASELESS * caseless
        for i in range(count):
            fill_unseen(self, entry, i, self.guesser.choices[i].state,
                        self.guesser.choices[i].mass, &spelling)
        return entry

    cdef Entry* with_states(
        self, Cache cache, const Entry* entry, tuple states, bint level
    ) except NULL:
        """A copy of an entry with exactly these states, whether or not they were candidates.

        With `level`, half of the word's mass is spread evenly over the states' tags, so that
        context can choose a tag that the word's counts and spelling speak against.
        """
        if not states or min(states) < 1 or max(states) >= self.n_states:
            raise ValueError(f"{states} are not states of this model")
        cdef Spelling spelling
        respell(self, <str> entry.word, &spelling)
        cdef Entry* copy = cache.allocate(<str> entry.word, len(states))
        cdef Candidate* out = candidates_of(copy)
        cdef int i, j, state, guessed = -1
        cdef float mass
        cdef bint caseless = entry.traits & CASELESS != 0
        cdef bint counted = entry.traits & COUNTED != 0
        cdef float scale = self.guesser.known_smoothing if counted else self.guesser.unknown_mass
        copy.traits, copy.known = entry.traits, entry.known
        for i in range(copy.count):
            state = states[i]
            for j in range(entry.count):
                if candidates_of(entry)[j].state == state:
                    out[i] = candidates_of(entry)[j]
                    out[i].result = NULL
                    break
            else:
                if guessed < 0:
                    guessed = self.guesser.guess(&spelling, caseless, counted, 25)
                mass = FORCED_MASS * self.state_shares[state]
                for j in range(guessed):
                    if self.guesser.choices[j].state == state:
                        mass += scale * self.guesser.choices[j].mass
                fill_unseen(self, copy, i, state, mass, &spelling)
        if level:
            level_tags(self, copy)
        return copy


cdef tuple respell(Words self, str word, Spelling* spelling):
    """Spell out the plainest form of a word, and return its other spellings."""
    cdef tuple others = () if self.spellings is None or is_plain(word) else self.spellings(word)
    spell(<str?> others[0] if others else word, spelling)
    return others


cdef inline int class_of(const Entry* entry, int state) noexcept:
    return 3 * state + (HIDDEN if entry.traits & CASELESS else entry.traits & CAPITALIZED)


cdef inline void fill(
    Words self, Entry* entry, int i, int state, float log_mass, int context_id
) noexcept:
    cdef Candidate* out = &candidates_of(entry)[i]
    cdef int kind = class_of(entry, state)
    cdef const Context* shared = &self.contexts[2 * kind + (entry.traits & FREQUENT != 0)]
    cdef const Context* own = &self.contexts[context_id]
    out.state, out.symbol = state, self.class_symbols[kind]
    out.emission = self.emission_weight * (log_mass - self.class_log_counts[kind])
    out.enter = (out.emission + self.transitions.symbol_scores[out.symbol]
                 + shared.left_backoff + own.left_backoff)
    out.leave = (self.transitions.symbol_backoffs[out.symbol]
                 + shared.right_backoff + own.right_backoff)
    out.left_rows[0], out.left_rows[1] = shared.left_row, own.left_row
    out.right_rows[0], out.right_rows[1] = shared.right_row, own.right_row


cdef inline void fill_unseen(
    Words self, Entry* entry, int i, int state, float mass, const Spelling* word
) noexcept:
    fill(self, entry, i, state, logf(mass), find(&self.endings, mix(word.ending, state)))


cdef int level_tags(Words self, Entry* entry) except -1:
    cdef Candidate* candidate
    cdef int i
    cdef float gain
    cdef dict masses = {}
    for i in range(entry.count):
        candidate = &candidates_of(entry)[i]
        tag = self.state_tags[candidate.state]
        masses[tag] = masses.get(tag, 1e-30) + expf(
            candidate.emission / self.emission_weight
            + self.class_log_counts[class_of(entry, candidate.state)]
        )
    mean = sum(masses.values()) / len(masses)
    for i in range(entry.count):
        candidate = &candidates_of(entry)[i]
        own = masses[self.state_tags[candidate.state]]
        gain = self.emission_weight * logf(0.5 + 0.5 * mean / own)
        candidate.emission += gain
        candidate.enter += gain
    return 0
