"""Opens the splitting tables for the scanner."""

import numpy as np

from hmm_pos._native.hashing cimport build_index
from hmm_pos._native.memory cimport data

from hmm_pos._util.arrays import starts_of
from hmm_pos._util.tables import Tables
from hmm_pos.split.tables import SCHEMA, TRAITS_COLUMN


cdef class SplitModel:
    def __cinit__(self, tables: Tables):
        self.dictionary = Dictionary(tables) if "dictionary_text" in tables else None
        tables = {name: np.require(tables[name], requirements=["C", "A"]) for name in SCHEMA}
        self.cut_scores = <int16_t*> data(tables["split_cut_scores"], "i2")
        self.end_scores = <int16_t*> data(tables["split_end_scores"], "i2")
        self.weights = <int16_t*> data(tables["split_weights"], "i2")
        self.mask = len(tables["split_weights"]) - 1
        self.token_cuts = <uint64_t*> data(tables["split_token_cuts"], "u8")
        self.text = <uint8_t*> data(tables["split_text"], "u1")
        offsets = starts_of(tables["split_token_lengths"])
        self.text_offsets = <int64_t*> data(offsets, "i8")
        words = np.zeros((len(tables["split_words"]), 8), "u1")
        words[:, :TRAITS_COLUMN + 1] = tables["split_words"]
        self.has_whole = (words[:, TRAITS_COLUMN] & IS_WHOLE).any()
        pairs, tokens = tables["split_pair_keys"], tables["split_token_keys"]
        for top in (pairs >> np.uint64(64 - PAIR_BITS)).tolist():
            self.may_be_pair[<Py_ssize_t> top] = True
        self.owners = (
            tables,
            offsets,
            build_index(&self.pairs, pairs, np.ones(len(pairs))),
            build_index(&self.words, tables["split_word_keys"], words.view("<u8").ravel()),
            build_index(&self.tokens, tokens, np.arange(1, len(tokens) + 1)),
        )


cdef class RunText(Graphemes):
    """The graphemes of the run last read, with the model that knows its words."""

    def __cinit__(self, model: SplitModel):
        self.model = model
