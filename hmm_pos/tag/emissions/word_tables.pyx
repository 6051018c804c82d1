"""The read-only tables of words: the vocabulary, the guesser and the contexts."""

from collections.abc import Callable

import numpy as np

from hmm_pos._native.hashing cimport build_index
from hmm_pos._native.memory cimport data
from hmm_pos._native.utf8 cimport encoded, text_of
from hmm_pos.text.spelling cimport LOWER, TITLE, UNCASED, UPPER, spell_str, word_key
from hmm_pos.unknown.features cimport Family

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.options import Options
from hmm_pos.text.alphabet import Alphabet

# For the stub, which would lack the members of an enum without a name.
ONLY_UNTAGGED: int


cdef uint16_t traits_of(SpellingFeatures features, const Spelling* word) noexcept nogil:
    """A word's flags, and its evidence that the sentence is a heading or in capitals.

    Evidence is in quarters of a natural log. Capitals on a word that seldom has them are
    evidence for that. A small first letter is evidence against, but less so on a short word, as
    headings often leave those in lower case.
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


def all_traits(features: SpellingFeatures, words: list[str]) -> Array:
    cdef Spelling spelling
    return np.array([traits_of(features, spell_str(word, &spelling)) for word in words], "u2")


cdef class WordTables:
    """`spellings(word)` gives a word's plain spelling, and then any stand-ins to try."""

    def __init__(self, tables: Tables, options: Options, spellings: Callable[[str], tuple[str, ...]] | None):
        self.spellings = spellings
        self.guesser = Guesser(tables, options)
        self.transitions = EdgeTables(tables, options)
        lengths = tables["word_lengths"].astype("u8")
        spans = (lengths.cumsum() - lengths) << 32 | lengths << 16 | tables["word_traits"]
        unchanged = Alphabet(tables).unchanged
        self.unchanged = <uint8_t*> data(unchanged, "u1")
        self.owners = (
            unchanged,
            dict(tables),
            build_index(&self.vocabulary, tables["word_keys"], spans),
            build_index(&self.endings, tables["ending_keys"], tables["ending_contexts"]),
        )
        self.states = <uint16_t*> data(tables["candidate_states"], "u2")
        self.log_masses = <float*> data(tables["candidate_log_masses"], "f4")
        self.context_ids = <int32_t*> data(tables["candidate_contexts"], "i4")
        self.class_symbols = <uint16_t*> data(tables["class_symbols"], "u2")
        self.class_log_counts = <float*> data(tables["class_log_counts"], "f4")
        self.state_shares = <float*> data(tables["state_shares"], "f4")
        self.state_tags = <uint16_t*> data(tables["state_tags"], "u2")
        self.n_states = len(tables["state_tags"])
        self.emission_weight = 1 / tables["temperature"][0]

    def states_of(self, word: str) -> list[int]:
        """The candidate states of a word that training saw in exactly this spelling."""
        content = encoded(word)
        cdef CandidateRange span = candidate_range(&self.vocabulary, word_key(text_of(content)))
        return [self.states[span.start + i] for i in range(span.count)]
