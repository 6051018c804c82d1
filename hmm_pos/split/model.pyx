"""Opens the splitting tables for the scanner."""

import numpy as np

from hmm_pos._native.hashing cimport build_index
from hmm_pos._native.memory cimport data

from hmm_pos.split.tables import SCHEMA, TRAITS_COLUMN


cdef class SplitModel:
    def __cinit__(self, tables):
        self.dictionary = Dictionary(tables) if "dictionary_text" in tables else None
        tables = {name: np.require(tables[name], requirements=["C", "A"]) for name in SCHEMA}
        cdef SplitTables* model = &self.model
        model.cut_scores = <int16_t*> data(tables["split_cut_scores"], "i2")
        model.end_scores = <int16_t*> data(tables["split_end_scores"], "i2")
        model.weights = <int16_t*> data(tables["split_weights"], "i2")
        model.mask = len(tables["split_weights"]) - 1
        model.token_cuts = <uint64_t*> data(tables["split_token_cuts"], "u8")
        model.text = <uint8_t*> data(tables["split_text"], "u1")
        offsets = np.concatenate([[0], tables["split_token_lengths"].cumsum(dtype="i8")], dtype="i8")
        model.text_offsets = <int64_t*> data(offsets, "i8")
        words = np.zeros((len(tables["split_words"]), 8), "u1")
        words[:, :TRAITS_COLUMN + 1] = tables["split_words"]
        model.has_whole = (words[:, TRAITS_COLUMN] & IS_WHOLE).any()
        pairs, tokens = tables["split_pair_keys"], tables["split_token_keys"]
        for top in (pairs >> np.uint64(64 - PAIR_BITS)).tolist():
            model.may_be_pair[<Py_ssize_t> top] = True
        self.owners = (
            tables,
            offsets,
            build_index(&model.pairs, pairs, np.ones(len(pairs))),
            build_index(&model.words, tables["split_word_keys"], words.view("<u8").ravel()),
            build_index(&model.tokens, tokens, np.arange(1, len(tokens) + 1)),
        )
