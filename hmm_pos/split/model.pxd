# The splitting tables as the scanner reads them. `hmm_pos.split.tables` has the schema.

from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t, uint8_t

from hmm_pos._native.hashing cimport Index, find, mix
from hmm_pos._native.memory cimport prefetch
from hmm_pos.dictionary.lookup cimport Dictionary
from hmm_pos.split.graphemes cimport Graphemes, key_of


# What the splitter knows of a word. `data/writing.tsv` lists the kinds of abbreviation.
cpdef enum Trait:
    IS_TITLE = 1  # it is an abbreviation before a name, as "Dr" is
    IS_LEADING = 2  # it is an abbreviation that leads on to more, as "e.g" is
    IS_ABBREVIATION = 4  # it is an abbreviation if a period follows it
    IS_NUMBERED = 8  # it is an abbreviation before a number, as "fig" is
    IS_TERMINAL = 16  # it is a mark that ends this corpus's sentences
    STARTS_SPACED = 32  # it is the start of a word with spaces
    IS_SPACED = 64  # it is a word with spaces
    IS_WHOLE = 128  # the user's lexicon has it, so it is never cut


# What a key in `SplitModel.tokens` stands for. The role is mixed into the key.
cpdef enum Role:
    WHOLE_TOKEN  # a multiword token; its row has the words
    NAME_LIKE  # present if the token is expanded even with a capital inside a sentence
    AMBIGUOUS  # present if the token is one word after some tags
    PIECE  # a piece of a new token; its row has the words that it stands for
    PIECE_ENDING  # the last letters before a cut; the row has what they stand for
    JUNCTION  # a letter after a cut that two words share; the row has the share of each word
    WHOLE_AFTER  # plus a tag: present if the token is one word after it. Tag 0 starts a sentence.


# A run is cut into tokens, and then an unknown token may be cut into words.
cpdef enum Stage:
    TOKENS = 1
    WORDS = 2


cdef enum:
    N_OPENINGS = 8
    MOST_FEATURES = 40
    MOST_HELD = 8
    PAIR_BITS = 13
    UNKNOWN_TAG = 255
    FAMILIAR = 5  # a word seen so often is taken on trust


# A row of `split_words`. It is all zeros for a word that the vocabulary lacks.
cdef struct Known:
    uint8_t count, lower, capital, tag, traits


cdef struct FeatureKeys:
    int count
    uint32_t seed  # what the next key is mixed with: its classifier, and its place in the list
    uint32_t keys[MOST_FEATURES]


cdef class SplitModel:
    cdef const int16_t* cut_scores
    cdef const int16_t* end_scores
    cdef const int16_t* weights
    cdef uint64_t mask  # the number of weights, less 1; so 0 if nothing was learnt
    cdef bint has_whole  # whether any word IS_WHOLE
    cdef Index pairs, words, tokens  # the values of `tokens` are rows, from 1
    cdef uint8_t may_be_pair[1 << PAIR_BITS]  # a filter on a key's top bits, to save most searches
    cdef const uint64_t* token_cuts
    cdef const int64_t* text_offsets
    cdef const uint8_t* text
    cdef Dictionary dictionary  # or None
    cdef object owners


cdef class RunText(Graphemes):
    cdef SplitModel model
    # While `word_boundaries` cuts the run or one of its tokens: that stretch, and the last cut in it.
    cdef Py_ssize_t start, end, piece
    cdef Stage stage
    # In training, the words of the example at hand count once less, as if it were new text.
    cdef uint64_t held[MOST_HELD]
    cdef int n_held
    cdef bint holds_word, holds_capital  # likewise for the first and last words of a run


cdef inline Known known(RunText run, uint64_t key) noexcept nogil:
    cdef uint64_t value = find(&run.model.words, key)
    cdef Known word = Known(
        value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF, value >> 24 & 0xFF, value >> 32 & 0xFF
    )
    cdef int i
    for i in range(run.n_held):
        word.count -= word.count > 0 and run.held[i] == key
    return word


cdef inline Known word_at(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    return known(run, key_of(run.at, start, end))


cdef inline bint is_pair(SplitModel model, uint64_t key) noexcept nogil:
    return model.may_be_pair[key >> (64 - PAIR_BITS)] and find(&model.pairs, key)


cdef inline int magnitude(Py_ssize_t count) noexcept nogil:
    """A count as one of five classes, from 0 for never to 4 for more than 20 times."""
    return (count > 0) + (count > 1) + (count > 4) + (count > 20)


cdef inline void begin(FeatureKeys* features, int classifier) noexcept nogil:
    features.count, features.seed = 0, classifier << 8


cdef inline void add(FeatureKeys* features, uint64_t first, uint64_t second) noexcept nogil:
    features.keys[features.count] = mix(mix(features.seed, first), second)
    features.count += 1
    features.seed += 1


cdef inline void prefetch_weights(SplitModel model, const FeatureKeys* features) noexcept nogil:
    cdef int i
    for i in range(features.count):
        prefetch(model.weights + (features.keys[i] & model.mask))


cdef inline int score_of(SplitModel model, const FeatureKeys* features) noexcept nogil:
    cdef int i, total = 0
    for i in range(features.count):
        total += model.weights[features.keys[i] & model.mask]
    return total
