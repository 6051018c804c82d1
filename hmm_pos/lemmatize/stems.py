"""What the corpus's lemmas tell the guesser: an unknown word often begins with a known stem."""

from collections import defaultdict

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, ranks
from hmm_pos.corpus.counts import Tally
from hmm_pos.lemmatize.entries import shared_length
from hmm_pos.text.family_rows import FAMILY_ROW, N_CASINGS, as_table
from hmm_pos.text.spelling import describe

# The shortest stem that may lack none, one or two of its lemma's last letters.
_LEAST_LENGTHS = 2, 3, 4


def stem_rows(lemmas: Tally) -> tuple[Array, Array]:
    """The stems' keys and rows, which follow the families' in the guesser's `families` table.

    The `tags` of a row hold the stem's two commonest readings, each as the struct `Stem` in
    unknown/features.pxd.
    """
    # For each reading (stem, part of speech, next letters), the families of the lemma's forms.
    forms: dict[tuple[str, str, str], set[int]] = defaultdict(set)
    families = describe([word for word, *_ in lemmas])[2].tolist()
    for (word, tag, upos, _, lemma), family in zip(lemmas, families, strict=True):
        word, lemma, group = word.lower(), lemma.lower(), upos or tag.partition("|")[0]
        lengths = {len(lemma) - i for i, n in enumerate(_LEAST_LENGTHS) if len(lemma) - i >= n}
        if not word.startswith(lemma[:-2]):  # the stem changes, or the lemma lists morphemes
            lengths = {shared_length(word, lemma), *lengths} - {0, 1}
        for length in lengths:
            forms[lemma[:length], group, lemma[length:][:2]].add(family)
    readings = sorted(forms)
    stems, groups, rests = (describe([reading[i] for reading in readings])[2] for i in range(3))
    words = np.array([min(forms[reading]) for reading in readings], "u8")
    sizes = np.array([len(forms[reading]) for reading in readings], "i8")
    keys, rows = np.unique(pair_keys(stems, 1), return_inverse=True)
    fields = np.column_stack([groups, rests, words]).astype("u2") | 1
    fields[sizes > 1, 2] = 0
    places, table = ranks(rows, sizes), np.zeros(len(keys), FAMILY_ROW)
    kept = places < N_CASINGS
    table["tags"][rows[kept], places[kept]] = fields[kept]
    return keys, as_table(table)
