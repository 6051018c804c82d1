"""Fits the weights of the lemmatiser's clues: softmax regression over each word's candidates."""

from collections.abc import Sequence

import numpy as np

from libc.math cimport INFINITY, expf
from libc.stdint cimport uint32_t, uint64_t

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.letters cimport casing_of
from hmm_pos.lemmatize.candidates cimport (
    IS_INVENTED, IS_INVENTED_FOR_LISTED, IS_LISTED, IS_LISTED_PART, IS_UNSUPPORTED, MAX_CHOICES,
    LemmaCandidates, Query, casing_choices, edit_choices, prepare,
)
from hmm_pos.lemmatize.records cimport CodePoints, LemmaRecords, fold, hash_of, read
from hmm_pos.rescore.learner cimport AdaGrad, add_weights, descend

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.rescore.train import Fitting

LETTERS_ONLY_EVERY = 8  # examples
cdef dict FIRST_WEIGHTS = {
    IS_LISTED: 4, IS_LISTED_PART: 3, IS_INVENTED: -5, IS_INVENTED_FOR_LISTED: -5, IS_UNSUPPORTED: -4,
}


def fit(tables: Tables, examples: Sequence[tuple[str, int, bool, str]], fitting: Fitting) -> Array:
    """The weights. An example is (word, state, whether its case says nothing, lemma)."""
    cdef LemmaRecords records = LemmaRecords(tables)
    cdef AdaGrad learner = AdaGrad(np.zeros(len(tables["lemma_weights"])), fitting)
    for clue, weight in FIRST_WEIGHTS.items() if records.dictionary is not None else ():
        learner.weights[<uint32_t> mix(clue, 0) & learner.mask] = weight
    cdef Query query
    cdef LemmaCandidates choices
    cdef CodePoints lemma, small
    cdef int right
    for step, (word, state, caseless, answer) in enumerate(examples * fitting.passes):
        read(word, &query.word)
        read(answer, &lemma)
        prepare(records, &query, state, caseless)
        fold(&lemma, records.dotless, &small)
        query.gold_lemma = hash_of(small.chars, small.length)
        query.gold_casing = casing_of(lemma.chars, lemma.length)
        if records.dictionary is not None:  # it decides most examples, but the letters must be learnt too
            query.letters_only = sum(divmod(step, len(examples))) % LETTERS_ONLY_EVERY == 0
        edit_choices(records, &query, &choices)
        right = learn(learner, &choices, query.gold_lemma)
        if right >= 0:
            casing_choices(records, &query, choices.items[right].head, choices.items[right].tail, &choices)
            learn(learner, &choices, hash_of(lemma.chars, lemma.length))
    return learner.weights


cdef int learn(AdaGrad learner, const LemmaCandidates* choices, uint64_t lemma) noexcept nogil:
    """Take one step towards the choice that spells the lemma. Returns its place, or -1."""
    cdef float scores[MAX_CHOICES]
    cdef float best = -INFINITY, total = 0, error
    cdef int i, right = -1
    for i in range(choices.count - 1, -1, -1):
        scores[i] = add_weights(learner, <float> 0, choices.items[i].clues, choices.items[i].n_clues, 0)
        best = max(best, scores[i])
        if choices.items[i].lemma == lemma:
            right = i
    if right < 0:
        return right
    for i in range(choices.count):
        scores[i] = expf(scores[i] - best)
        total += scores[i]
    for i in range(choices.count):
        error = scores[i] / total - (i == right)
        descend(learner, error, choices.items[i].clues, choices.items[i].n_clues, 0)
    return right
