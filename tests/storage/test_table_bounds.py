"""The checks that keep the kernel inside its arrays, at each end of each range and just beyond.

The bounds are written out here, not imported, so that moving one fails a test.
"""

import numpy as np
import pytest

from hmm_pos.lemmatize import tables as lemma_tables
from hmm_pos.split import tables as splitting_tables
from hmm_pos.tag import tables

STATES, SYMBOLS, ROWS, CONTEXTS, OUTPUTS = 4, 6, 9, 30, 11
SIZES = {
    "state": STATES, "symbol": SYMBOLS, "row": ROWS, "context": CONTEXTS, "output": OUTPUTS,
    "scalar": 1, "setting": 2,
}  # fmt: skip
RAGGED = {"pair": "pair", "row": "cell", "context": "neighbor", "word": "candidate"}
RAGGED |= {"feature": "weight"}
RANGES = {
    "temperature": (0.25, 100),
    "state_shares": (0, 1),
    "state_tags": (0, STATES - 1),
    "pair_columns": (0, SYMBOLS - 1),
    "pair_values": (-2e30, 1e4),
    "pair_rows": (0, ROWS - 1),
    "row_columns": (0, SYMBOLS - 1),
    "context_step": (0, 1),
    "context_columns": (0, STATES - 1),
    "ending_contexts": (0, CONTEXTS - 1),
    "candidate_states": (1, STATES - 1),
    "candidate_contexts": (0, CONTEXTS - 1),
    "template": (0, 20),
    "extensions": (0, 0x10FFFF),
    "feature_columns": (0, OUTPUTS - 1),
    "guess_states": (1, STATES - 1),
    "guess_links": (0, OUTPUTS - 1),
    "unknown_mass": (1e-30, 1e30),
}
SCORES = [name for name, (dtype, *_) in tables.SCHEMA.items() if dtype == "f4"]
RANGES = dict.fromkeys(SCORES, (-1e4, 1e4)) | RANGES


def ones(schema, sizes):
    return {
        name: np.ones((sizes.get(axis, 1), *[width] * bool(width)), dtype)
        for name, (dtype, axis, width, *_) in schema.items()
    }


def main_tables(**sizes):
    """Sound tables, in which the first row of each ragged table has all its entries."""
    sizes = SIZES | sizes
    made = ones(tables.SCHEMA, sizes)
    for name, axis in RAGGED.items():
        made[f"{name}_lengths"].fill(0)
        made[f"{name}_lengths"].reshape(-1)[:1] = sizes.get(axis, 1)
    made["class_symbols"][:] = np.arange(sizes["state"])[:, None]
    made["pair_offsets"][:] = made["row_offsets"][:] = 0
    return made


def passes(made, check=lambda made: tables.check(made, len(made["state_tags"]))):
    try:
        check(made)
    except ValueError:
        return False
    return True


def assert_range(accepts, low, high):
    """`accepts` is true at both ends, and false one beyond each."""
    assert [accepts(value) for value in (low - 1, low, high, high + 1)] == [0, 1, 1, 0]


def changed(made, name, place, value):
    made[name][place] = np.array(value).astype(made[name].dtype)  # -1 wraps, if unsigned
    return made


@pytest.mark.parametrize("name", RANGES)
def test_values(name):
    def accepts(value):
        return passes(changed(main_tables(), name, -1, value))

    low, high = RANGES[name]
    if tables.SCHEMA[name][0][0] != "f":
        assert_range(accepts, low, high)
        return
    hair = [1e-6 * (abs(end) or 1) for end in (low, high)]
    assert accepts(low + hair[0]) and accepts(high - hair[1])
    assert not any(map(accepts, (low - hair[0], high + hair[1], np.nan)))


def test_a_context_tells_only_so_many_states_apart():
    sizes = {"state": 300, "symbol": 300, "context": 1800}
    assert_range(lambda n: passes(changed(main_tables(**sizes), "context_columns", 0, n)), 0, 254)


@pytest.mark.parametrize("state", [0, 2])
def test_a_symbol_is_no_lower_than_its_state(state):
    assert_range(
        lambda n: passes(changed(main_tables(), "class_symbols", state, n)), state, SYMBOLS - 1
    )


@pytest.mark.parametrize("name", ["pair_offsets", "row_offsets"])
def test_rows_start_near_each_other(name):
    assert_range(lambda first: passes(changed(main_tables(), name, 0, first)), 0, SYMBOLS + 1)
    assert_range(
        lambda step: passes(changed(main_tables(), name, [1, 2], [1, 1 + step])), 1, SYMBOLS + 1
    )


@pytest.mark.parametrize(
    ("axis", "low", "high", "others"),
    [
        ("state", 2, 3, {"symbol": 3}),
        ("symbol", STATES, 2 * STATES, {}),
        ("guess", 1, OUTPUTS, {}),
        ("output", 5, 65_535, {"guess": 5}),
        ("candidate", 1, STATES, {}),
        ("setting", 2, 2, {}),
        ("scalar", 1, 1, {}),
    ],
)
def test_sizes(axis, low, high, others):
    assert_range(lambda size: passes(main_tables(**others, **{axis: size})), low, high)


def test_sizes_with_one_end():
    for axis, last, beyond in ("context", 24, 23), ("extension", 16, 17), ("weight", 11, 12):
        assert passes(main_tables(**{axis: last})) and not passes(main_tables(**{axis: beyond}))
    assert passes(main_tables(weight=0)) and passes(main_tables(row=1, pair=0))
    assert not passes(main_tables(row=0, pair=0, cell=0))
    with pytest.raises(ValueError, match="symbol_scores"):  # before any other check of one state
        tables.check(main_tables(state=1, symbol=2), 1)


@pytest.mark.parametrize("name", RAGGED)
def test_lengths_add_up(name):
    sizes = {RAGGED[name]: 2}
    first = (0, 0) if name == "context" else 0
    assert_range(lambda n: passes(changed(main_tables(**sizes), f"{name}_lengths", first, n)), 2, 2)


def lemmas(**sizes):
    """Sound tables with 3 edits and 200 characters of text."""
    by_state = dict.fromkeys(["labels", "uninflected", "part_lengths", "parts"], STATES)
    sizes = by_state | {"edits": 3} | sizes
    sizes = {f"lemma_{name}": size for name, size in ({"text": 200} | sizes).items()}
    return ones({n: spec._replace(axis=n) for n, spec in lemma_tables.SCHEMA.items()}, sizes)


def lemmas_pass(made):
    return passes(made, lambda made: lemma_tables.check(made, STATES))


@pytest.mark.parametrize(
    ("name", "place", "low", "high"),
    [
        ("lemma_values", 0, 0, 2),
        ("lemma_edits", (0, 0), 0, 100),
        ("lemma_edits", (0, 1), 0, 199),
        ("lemma_edits", (0, 2), 0, 100),
        ("lemma_text", 0, 0, 0x10FFFF),
        ("lemma_part_lengths", 0, 1, 1),
    ],
)
def test_lemma_values(name, place, low, high):
    assert_range(lambda value: lemmas_pass(changed(lemmas(), name, place, value)), low, high)


def test_an_edit_may_be_empty():
    assert lemmas_pass(changed(lemmas(), "lemma_edits", 0, 0))


def test_only_a_record_of_a_lemma_has_no_edit():
    def accepts(level):
        made = changed(lemmas(), "lemma_keys", 0, 1 << 18 | level << 14)
        return lemmas_pass(changed(made, "lemma_values", 0, 99))

    assert list(filter(accepts, range(16))) == [5]


def test_lemma_keys_are_sorted():
    for keys in [1, 1, 2], [1, 2, 3], [2, 1, 3], [1, 3, 2]:
        made = changed(lemmas(keys=3, values=3), "lemma_keys", ..., keys)
        assert lemmas_pass(made) == (keys == sorted(keys))


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("labels", STATES),
        ("uninflected", STATES),
        ("parts", STATES),
        ("values", 1),
        ("dotless", 1),
        ("weights", 8),
    ],
)
def test_lemma_sizes(name, size):
    assert_range(lambda n: lemmas_pass(lemmas(**{name: n})), size, size)


def test_lemmas_have_a_weight_and_a_length_for_each_state():
    assert [n for n in range(5) if lemmas_pass(lemmas(weights=n))] == [1, 2, 4]
    assert_range(lambda n: lemmas_pass(lemmas(part_lengths=n, parts=n)), STATES, STATES)


def splitting(**sizes):
    return ones(splitting_tables.SCHEMA, {"rule": 32, "ending": 16, "byte": 3} | sizes)


@pytest.mark.parametrize(
    ("axis", "size"), [("rule", 32), ("ending", 16), ("weight", 8), ("byte", 3)]
)
def test_splitting_sizes(axis, size):
    assert_range(lambda n: passes(splitting(**{axis: n}), splitting_tables.check), size, size)


@pytest.mark.parametrize(
    ("lengths", "sound"),
    [([2, 2, 0], True), ([0, 4, 0], True), ([1, 3, 0], False), ([3, 1, 0], False)],
)
def test_a_spelling_begins_at_a_character(lengths, sound):
    made = changed(splitting(byte=4), "split_text", ..., list("Àÿ".encode()))
    assert passes(changed(made, "split_token_lengths", 0, lengths), splitting_tables.check) == sound


WIDTHS = {
    "class_symbols": 3, "class_log_counts": 3, "context_backoffs": 2, "context_lengths": 2,
    "families": 10, "extensions": 3, "guess_links": 2, "lemma_labels": 2, "lemma_edits": 3,
    "split_end_scores": 8, "split_words": 5, "split_token_lengths": 3,
}  # fmt: skip


def test_widths():
    made = main_tables() | lemmas() | splitting()
    assert {name: array.shape[1] for name, array in made.items() if array.ndim > 1} == WIDTHS
