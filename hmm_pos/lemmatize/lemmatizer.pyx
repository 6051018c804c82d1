"""A word's lemma, given its state: the corpus's if it has one, or else the likeliest edit."""

from hmm_pos._native.letters cimport (
    AS_WRITTEN, CAPITALIZED, SMALL, Py_UNICODE_ISALNUM, capital_letter, is_alpha, is_lower,
)
from hmm_pos._native.memory cimport data
from hmm_pos._native.utf8 cimport decoded, encoded, next_char, text_of
from hmm_pos.lemmatize.candidates cimport (
    LemmaCandidate, LemmaCandidates, Query, casing_choices, edit_choices, prepare, spell,
)
from hmm_pos.lemmatize.records cimport (
    EXACT_KIND, EXACT_STATE, GROUP, KIND, LEMMA, LETTER, LONGEST, STATE, CodePoints, Edit, RecordRange, fold,
    level_of, read,
)
from hmm_pos.text.spelling cimport is_in_alphabet

from hmm_pos._util.tables import Tables
from hmm_pos.lemmatize import tables as layout
from hmm_pos.text.alphabet import Alphabet
from hmm_pos.text.typography import plain

cdef Edit NO_EDIT = Edit(0, 0, 0)
cdef int WEIGHT_ZERO = layout.WEIGHT_ZERO


cdef class Lemmatizer:
    """Gives words their lemmas. It is read-only, so threads may share one.

    The tables must have passed `tables.check`. With an `Alphabet`, a word is lemmatised under the
    corpus's spelling of it.
    """

    def __init__(self, tables: Tables, alphabet: Alphabet | None = None):
        self.records = LemmaRecords(tables)  # which keeps the tables alive
        self.weights = <uint8_t*> data(tables["lemma_weights"], "u1")
        self.mask = len(tables["lemma_weights"]) - 1
        self.alphabet = alphabet
        if alphabet is not None:
            self.unchanged = <uint8_t*> data(alphabet.unchanged, "u1")

    cdef int lemma(self, Text word, int state, bint caseless, char* buffer, Text* out) except -1 nogil:
        """Point `out` at the lemma, which is either the word itself or written into `buffer`.

        `caseless` says that the word's case means nothing, as at the start of a sentence.
        The GIL is taken only to respell a word with a character that is unusual in the corpus.
        """
        cdef Query query
        cdef CodePoints lemma
        out[0] = word
        if not decode(word, &query.word):
            return 0
        cdef bint is_found = look_up_exactly(self.records, &query, state, &lemma)
        if not is_found and (
            has_new_letter(self.records, &query.word)
            or self.unchanged != NULL and not is_in_alphabet(word, self.unchanged)
        ):
            with gil:
                respell(self, decoded(word), &query.word)
            is_found = look_up_exactly(self.records, &query, state, &lemma)
        if not is_found:
            prepare(self.records, &query, state, caseless)
            if not choose(self, &query, &lemma):
                return 0
        if lemma.length:
            out[0] = Text(buffer, encode(&lemma, <uint8_t*> buffer))
        return 0

    def lemmatize(self, word: str, int state, caseless: bool = False) -> str:
        if not 0 <= state < self.records.n_states:
            raise IndexError(f"there is no state {state}")
        content = encoded(word)
        cdef char buffer[LEMMA_BYTES]
        cdef Text lemma
        self.lemma(text_of(content), state, caseless, buffer, &lemma)
        return decoded(lemma)


cdef bint look_up_exactly(LemmaRecords records, Query* query, int state, CodePoints* out) noexcept nogil:
    """Spell the lemma that is recorded for the word in this very casing, or return False."""
    cdef RecordRange span = records.find(query.word.chars, query.word.length)
    cdef int edit = records.value(span, EXACT_STATE, state)
    if edit < 0:
        edit = records.value(span, EXACT_KIND, records.labels[state].kind)
    if edit < 0 or records.edits[edit].cut > query.word.length:
        return False
    spell(records, query, NO_EDIT, records.edits[edit], AS_WRITTEN, out)
    return True


cdef bint choose(Lemmatizer self, Query* query, CodePoints* out) noexcept nogil:
    """Spell the likeliest lemma, or return False if the word is its own."""
    cdef LemmaCandidates choices
    cdef const LemmaCandidate* choice
    cdef Edit head = NO_EDIT, tail = NO_EDIT
    cdef int edit = self.records.value(query.records, STATE, query.state)
    if edit < 0:
        edit = self.records.value(query.records, KIND, query.kind)
    if edit < 0:
        edit = self.records.value(query.records, GROUP, query.group)
    if edit < 0:
        edit = self.records.value(query.records, GROUP, 0)
    if edit >= 0 and self.records.edits[edit].cut <= query.word.length:
        tail = self.records.edits[edit]
    elif not inflects(&query.word):
        return False
    elif not self.records.uninflected[query.state]:
        edit_choices(self.records, query, &choices)
        choice = best(self, &choices)
        head, tail = choice.head, choice.tail
    casing_choices(self.records, query, head, tail, &choices)
    cdef int casing = best(self, &choices).casing
    if casing == AS_WRITTEN and is_in_capitals(&query.word):
        spell_from_capitals(self.records, query, head, tail, out)
    else:
        spell(self.records, query, head, tail, casing, out)
    return True


cdef void spell_from_capitals(
    LemmaRecords records, const Query* query, Edit head, Edit tail, CodePoints* out
) noexcept nogil:
    """Spell the lemma of a word in capitals, of which a corpus has too few to learn from.

    Where case says nothing, a known lemma is cased as in the corpus. Any other is all in capitals.
    """
    spell(records, query, head, tail, SMALL, out)
    cdef int i, counts = records.value(records.find(out.chars, out.length), LEMMA, query.group)
    if query.caseless and counts > 0 and casing_count(counts, AS_WRITTEN) == 0:
        if casing_count(counts, CAPITALIZED) > casing_count(counts, SMALL):
            spell(records, query, head, tail, CAPITALIZED, out)
        return
    spell(records, query, head, tail, AS_WRITTEN, out)
    for i in range(out.length):
        out.chars[i] = capital_letter(out.chars[i], records.dotless)


cdef inline int casing_count(int counts, int casing) noexcept nogil:
    """One casing's count, from the value of a LEMMA record."""
    return counts >> 8 * casing & 0xFF


cdef bint is_in_capitals(const CodePoints* word) noexcept nogil:
    cdef int i
    for i in range(word.length):
        if is_lower(word.chars[i]):
            return False
    return True


cdef const LemmaCandidate* best(Lemmatizer self, const LemmaCandidates* choices) noexcept nogil:
    """The candidate whose clues weigh most. In a tie, the earlier one wins."""
    cdef int i, j, score, best_score = 0, winner = 0
    for i in range(choices.count if choices.count > 1 else 0):
        score = -WEIGHT_ZERO * choices.items[i].n_clues
        for j in range(choices.items[i].n_clues):
            score += self.weights[choices.items[i].clues[j] & self.mask]
        if i == 0 or score > best_score:
            best_score, winner = score, i
    return &choices.items[winner]


cdef bint inflects(const CodePoints* word) noexcept nogil:
    """False for a word without letters, and for addresses, handles, identifiers and emoticons."""
    cdef int i
    cdef bint letter = False
    cdef Py_UCS4 char
    for i in range(word.length):
        char = word.chars[i]
        letter |= is_alpha(char)
        if i + 1 < word.length and Py_UNICODE_ISALNUM(word.chars[i + 1]):
            if char in "@#/\\_" or (char == "." and is_alpha(word.chars[i + 1])):
                return False
    return letter and <Py_UCS4> word.chars[0] not in ":;="


cdef bint has_new_letter(LemmaRecords records, const CodePoints* word) noexcept nogil:
    """Whether the word may have a plainer spelling. A word in ASCII is left as it is."""
    cdef int i
    for i in range(word.length):
        if 0x300 <= word.chars[i] < 0x370:  # an accent that some letters cannot absorb
            return True
        if word.chars[i] > 127 and records.value(records.find(word.chars + i, 1), LETTER, 0) < 0:
            return True
    return False


cdef int respell(Lemmatizer self, str word, CodePoints* out) except -1:
    """Write the first spelling of the word that has a lemma on record, or else the corpus's."""
    word = plain(word)
    if not 0 < len(word) <= LONGEST:
        return 0
    if self.alphabet is None:
        return read(word, out)
    usual, bare = self.alphabet.respellings(word)
    for spelling in word, usual, bare:
        read(spelling, out)
        if has_lemma(self.records, out):
            return 0
    return read(usual, out)


cdef bint has_lemma(LemmaRecords records, const CodePoints* word) noexcept nogil:
    """Whether some casing of the word has a lemma on record, in any state."""
    cdef CodePoints small
    fold(word, records.dotless, &small)
    cdef RecordRange span = records.find(small.chars, small.length)
    return span.start < span.stop and level_of(records.keys[span.start]) <= GROUP


cdef bint decode(Text word, CodePoints* out) noexcept nogil:
    """Decode UTF-8. Returns False if the word is empty or too long."""
    cdef Py_ssize_t at = 0
    out.length = 0
    while at < word.size:
        if out.length == LONGEST:
            return False
        out.chars[out.length] = next_char(word, &at)
        out.length += 1
    return out.length > 0


cdef Py_ssize_t encode(const CodePoints* text, uint8_t* out) noexcept nogil:
    """Encode as UTF-8, and return the number of bytes."""
    cdef Py_ssize_t size = 0
    cdef int i, trailing
    cdef uint32_t char
    for i in range(text.length):
        char = text.chars[i]
        trailing = (char >= 0x80) + (char >= 0x800) + (char >= 0x10000)
        out[size] = (0xFF80 >> trailing & 0xFF | char >> 6 * trailing) if trailing else char
        size += 1
        while trailing:
            trailing -= 1
            out[size] = 0x80 | char >> 6 * trailing & 0x3F
            size += 1
    return size
