"""A dictionary's arrays: how they are made, and the check that makes them safe to index.

The arrays hold each lemma's letters, but only a hash of each form. Counts cannot rebuild them, so
their layout and `lookup.key_of` are part of the model file's format.
"""

from collections.abc import Iterable

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, ranks
from hmm_pos._util.tables import Schema, Spec, Tables, check_schema, require
from hmm_pos.dictionary.lookup import CHECK_BITS, LONGEST, describe_pairs
from hmm_pos.text.characters import has_dotless_i

SCHEMA: Schema = {
    # A form's bucket is the top bits of its key.
    "dictionary_sizes": Spec("u4", "bucket", sums_to="entry"),
    # A check holds the low bits of the form's key, whether it is its own lemma, and its casing.
    "dictionary_checks": Spec("u1", "entry", 3),
    "dictionary_lemmas": Spec("u4", "entry", values=(0, "lemma")),
    "dictionary_lengths": Spec("u1", "lemma", values=(1, LONGEST), sums_to="character"),
    # A hash of how the lemma inflects, the logarithm of its number of forms, and its casing.
    "dictionary_paradigms": Spec("u2", "lemma"),
    # The lemmas in small letters, as code points.
    "dictionary_text": Spec("i4", "character", values=(0, 0x10FFFF)),
    "dictionary_dotless": Spec("u1", "scalar"),  # whether the small I is dotless, as in Turkish
    "dictionary_guesses": Spec("u1", "scalar"),  # whether the guesser consults the dictionary
}


def dictionary_tables(pairs: Iterable[tuple[str, str]]) -> Tables:
    """The tables for pairs of a form and its lemma. Each lemma is also a form of itself."""
    forms, lemma_ids, numbers = [], [], dict[str, int]()
    for form, lemma in pairs:
        if 0 < len(form) <= LONGEST and 0 < len(lemma) <= LONGEST:
            forms.append(form)
            lemma_ids.append(numbers.setdefault(lemma, len(numbers)))
    if not forms:
        raise ValueError("the dictionary is empty; give forms and their lemmas")
    lemmas, ids = list(numbers), np.append(lemma_ids, np.arange(len(numbers))).astype("i8")
    dotless = has_dotless_i(lemmas)
    keys, flags, edits, text = describe_pairs(forms + lemmas, ids, lemmas, dotless)
    paradigms = _paradigms(ids, edits) << 2 | flags[len(forms) :] & 3

    kept = np.sort(np.unique(pair_keys(keys, 8 * ids + flags), return_index=True)[1])
    kept = kept[np.argsort(keys[kept], kind="stable")]
    bits = max(len(kept).bit_length() - 3, 1)
    checks = (keys[kept] % (1 << CHECK_BITS)).astype("u4") << 3 | flags[kept]
    tables = {
        "sizes": np.bincount((keys[kept] >> 64 - bits).astype("i8"), minlength=1 << bits),
        "checks": np.column_stack([checks >> shift & 255 for shift in (0, 8, 16)]),
        "lemmas": ids[kept],
        "lengths": np.array([*map(len, lemmas)]),
        "paradigms": paradigms,
        "text": text,
        "dotless": np.array([dotless]),
        "guesses": np.array([True]),
    }
    return {name: tables[name.partition("_")[2]].astype(row[0]) for name, row in SCHEMA.items()}


def _paradigms(lemmas: Array, edits: Array) -> Array:
    """By lemma: ten bits from the two commonest edits that its forms have, and four of its size."""
    _, kinds, counts = np.unique(edits, return_inverse=True, return_counts=True)
    lemmas, kinds = np.divmod(np.unique(lemmas * len(counts) + kinds), len(counts))
    is_common = ranks(lemmas, counts[kinds]) < 3  # every lemma has the edit that changes nothing
    hashes = np.bincount(lemmas, is_common * (pair_keys(kinds, 0) % 1024)).astype("i8") % 1024
    sizes = np.minimum(np.frexp(np.bincount(lemmas))[1], 15)
    return np.asarray(hashes << 4 | sizes)


def check(tables: Tables) -> None:
    """Raise ValueError unless there is no dictionary, or every index in it is in range."""
    if tables:
        n_buckets = check_schema(tables, SCHEMA, scalar=1)["bucket"]
        require(n_buckets > 1 and n_buckets.bit_count() == 1, "dictionary_sizes", "shape")
