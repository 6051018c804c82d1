"""A dictionary's arrays: how they are made, and the check that makes them safe to index.

The arrays hold each lemma's letters, but only a hash of each form. Counts cannot rebuild them, so
their layout and `lookup.key_of` are part of the model file's format.
"""

from collections.abc import Iterable

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, ranks
from hmm_pos._util.tables import Tables, require, within
from hmm_pos.dictionary.lookup import CHECK_BITS, LONGEST, describe_pairs

# name: (dtype, its second axis if it has one)
SCHEMA: dict[str, tuple[str, int | None]] = {
    "dictionary_sizes": ("u4", None),  # by the top bits of a form's key: how many entries there are
    # By entry. The three bytes of a check hold the low bits of the form's key, whether the form is
    # its own lemma, and the form's casing.
    "dictionary_checks": ("u1", 3),
    "dictionary_lemmas": ("u4", None),
    # By lemma. The bits of a paradigm hold a hash of how the lemma inflects, the logarithm of its
    # number of forms, and its casing.
    "dictionary_lengths": ("u1", None),
    "dictionary_paradigms": ("u2", None),
    "dictionary_text": ("i4", None),  # the lemmas in small letters, as code points
    "dictionary_dotless": ("u1", None),  # whether the small I is the dotless one, as in Turkish
    "dictionary_guesses": ("u1", None),  # whether the guesser consults the dictionary
}
_DOTLESS_SHARE = 0.02  # if more of the lemmas have a dotless i, that letter is the small I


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
    dotless = sum("ı" in lemma for lemma in lemmas) > _DOTLESS_SHARE * len(lemmas)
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
    return {name: tables[name.partition("_")[2]].astype(own[0]) for name, own in SCHEMA.items()}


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
    if not tables:
        return
    for name, (dtype, width) in SCHEMA.items():
        array = tables.get(name)
        if array is None or array.dtype != dtype or array.ndim == 0:
            raise ValueError(f"{name} is missing or has the wrong type")
        require(array.shape[1:] == (() if width is None else (width,)), name, "shape")
    sizes, lengths = tables["dictionary_sizes"], tables["dictionary_lengths"]
    expected = {
        "dictionary_sizes": 1 << max(len(sizes) - 1, 1).bit_length(),
        "dictionary_checks": sizes.sum(dtype="i8"),
        "dictionary_lemmas": sizes.sum(dtype="i8"),
        "dictionary_paradigms": len(lengths),
        "dictionary_text": lengths.sum(dtype="i8"),
        "dictionary_dotless": 1,
        "dictionary_guesses": 1,
    }
    for name, size in expected.items():
        require(len(tables[name]) == size, name, "shape")
    require(within(tables["dictionary_lemmas"], 0, len(lengths) - 1), "dictionary_lemmas", "values")
    require(within(lengths, 1, LONGEST), "dictionary_lengths", "values")
    require(within(tables["dictionary_text"], 0, 0x10FFFF), "dictionary_text", "values")
