"""The guesser's `families` table: its columns, and the rows that lemmas add to it.

A family is the words that differ only in case or in their digits, and `Vocabulary.family_table`
gives its row. Further rows are for stems, as an unknown word often begins with a known one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, ranks
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.lemmatize.entries import lemmas_from, shared_length
from hmm_pos.text.spelling import describe

# The shortest stem that may lack none, one or two of its lemma's last letters.
_LEAST_LENGTHS = 2, 3, 4
# A feature is inherent if two forms of a lemma differ in it this much less often than any two do.
_MOST_VARIETY = 0.25
N_CASINGS, N_TAGS = 2, 3  # a row has the main tags of the family's commonest casings
# Compiled code reads a row as the struct `Family` in unknown/features.pxd.
FAMILY_ROW = np.dtype([
    ("commonest_casing", "u2"),
    ("tags", "u2", (N_CASINGS, N_TAGS)),
    ("frequent", "u2"),
    ("title_surprise", "u2"),
    ("upper_surprise", "u2"),
])  # fmt: skip


def stem_rows(lemmas: Tally) -> tuple[Array, Array]:
    """The stems' keys and rows, which follow the families' in the guesser's `families` table."""

    def stems(word: str, lemma: str) -> set[int]:
        lengths = {len(lemma) - i for i, n in enumerate(_LEAST_LENGTHS) if len(lemma) - i >= n}
        if not word.startswith(lemma[:-2]):  # the stem changes, or the lemma lists morphemes
            return {shared_length(word, lemma), *lengths} - {0, 1}
        return lengths

    return _rows(lemmas, stems, lambda texts: pair_keys(describe(texts)[2], 1))


def headword_rows(dictionary: Dictionary, counts: Counts) -> tuple[Array, Array]:
    """Such keys and rows for the dictionary's lemmas of the corpus's words."""
    lemmas = lemmas_from(dictionary, counts)
    return _rows(
        lemmas, lambda _, lemma: {len(lemma)}, lambda texts: pair_keys(dictionary.keys_of(texts), 2)
    )


def _rows(
    lemmas: Tally, lengths_of: Callable[[str, str], set[int]], keys_of: Callable[[list[str]], Array]
) -> tuple[Array, Array]:
    """The `tags` of a row hold a stem's two commonest readings, as `Stem` in unknown/features.pxd.

    `lengths_of` gives the lengths of the stems that a word and its lemma have.
    """
    # For each reading (stem, group, next letters), the families of the lemma's forms.
    forms: dict[tuple[str, str, str], set[int]] = defaultdict(set)
    families = describe([word for word, *_ in lemmas])[2].tolist()
    group_of = _groups(lemmas)
    for (word, tag, upos, feats, lemma), family in zip(lemmas, families, strict=True):
        lemma, group = lemma.lower(), group_of[tag, upos, feats]
        for length in lengths_of(word.lower(), lemma):
            forms[lemma[:length], group, lemma[length:][:2]].add(family)
    readings = sorted(forms)
    groups, rests = (describe([reading[i] for reading in readings])[2] for i in (1, 2))
    words = np.array([min(forms[reading]) for reading in readings], "u8")
    sizes = np.array([len(forms[reading]) for reading in readings], "i8")
    keys, rows = np.unique(keys_of([stem for stem, _, _ in readings]), return_inverse=True)
    fields = np.column_stack([groups, rests, words]).astype("u2") | 1
    fields[sizes > 1, 2] = 0
    places, table = ranks(rows, sizes), np.zeros(len(keys), FAMILY_ROW)
    kept = places < N_CASINGS
    table["tags"][rows[kept], places[kept]] = fields[kept]
    return keys, as_table(table)


def _groups(lemmas: Tally) -> dict[tuple[str, ...], str]:
    """By state: its part of speech, and its *inherent* features, such as a noun's gender."""
    states = {key[1:4] for key in lemmas}
    classes = {state: state[1] or state[0].partition("|")[0] for state in states}
    named = {
        state: [(classes[state], part.partition("=")[0], part) for part in state[2].split("|")]
        for state in states
    }
    values: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key in lemmas:
        for word_class, name, value in named[key[1:4]]:
            values[word_class, name][key[4]].append(value)
    inherent = {feature for feature, by_lemma in values.items() if _is_inherent(by_lemma.values())}
    return {
        state: " ".join([classes[state], *(part[2] for part in parts if part[:2] in inherent)])
        for state, parts in named.items()
    }


def _is_inherent(by_lemma: Iterable[list[str]]) -> bool:
    """Whether a feature belongs to the lemma, given the values that each lemma's forms have."""
    pairs = [(values[0], values[-1]) for values in by_lemma if len(values) > 1]
    alike = sum(n * n for n in Counter(first for first, _ in pairs).values())
    expected = len(pairs) - alike / max(len(pairs), 1)  # if the forms had been paired at random
    return sum(first != second for first, second in pairs) + 1 < _MOST_VARIETY * expected


def as_table(rows: Array) -> Array:
    """An array of `FAMILY_ROW` as the plain columns that a model stores."""
    return rows.view("u2").reshape(len(rows), FAMILY_ROW.itemsize // 2)
