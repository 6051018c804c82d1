"""NumPy 1.26 on Windows has a default integer of 32 bits. `.ci/windows` runs these tests there."""

from types import SimpleNamespace

import numpy as np
import pytest

import hmm_pos
from hmm_pos import ModelFileError, Tagger
from hmm_pos.formats.core.grid import of_lines
from hmm_pos.storage import container
from hmm_pos.tag.emissions import unknown_words

from support.helpers import ROOT, TOY_TEXT


def with_tallies_as(dtype, content):
    """A model file whose tallies, such as those of lemmas, are counted in another type."""
    header, arrays = container.unpack(content, "")
    inner_header, counts = container.unpack(arrays["counts"], "")
    assert inner_header["tallies"]
    for name in inner_header["tallies"]:
        counts[f"{name}_counts"] = counts[f"{name}_counts"].astype(dtype)
    arrays["counts"] = np.frombuffer(container.pack(inner_header, counts, 1), "u1")
    return container.pack(header, arrays, 0.5)


def test_a_file_with_counts_of_32_bits_opens_whole():
    path = ROOT / "tests/data/format-2.hmm"
    narrow = Tagger.from_bytes(with_tallies_as("i4", path.read_bytes()))
    assert narrow.counts == hmm_pos.load(path).counts
    assert narrow.update([]).to_bytes() == hmm_pos.load(path).update([]).to_bytes()
    with pytest.raises(ModelFileError, match="damaged"):
        Tagger.from_bytes(with_tallies_as("f4", path.read_bytes())).update([])


@pytest.mark.parametrize(("count", "dtype"), [(2, "i8"), (2**40, "i8"), (0.5, "f8")])
def test_tallies_are_saved_in_64_bits(toy, count, dtype):
    tally = {("zorb", "NN", ""): count}
    content = hmm_pos.train(toy.counts.with_tallies({"listed": tally})).to_bytes()
    counts = container.unpack(container.unpack(content, "")[1]["counts"], "")[1]
    assert counts["listed_counts"].dtype == dtype
    assert Tagger.from_bytes(content).counts.tallies["listed"] == tally


def test_a_grid_gives_the_kernel_positions_of_64_bits():
    grid = of_lines([["a", "X"], ["b", "Y"], "", ["c", "X"]])
    assert {array.dtype.itemsize for array in (grid.stops, *grid.spans(0))} == {8}
    assert grid.sentences(0) == [["a", "b"], ["c"]]


def test_a_table_is_tagged(cli):
    files = {"a.tsv": "word\nThe\ncat\n\nThey\n"}
    result = cli("tag a.tsv -m toy.hmm --output-format slash", files)
    assert result.stdout == "The/DT cat/NN\nThey/PRP\n"


def test_numbers_in_a_table_have_64_bits(toy):
    table = toy.annotate([TOY_TEXT, "They swim."], ["doc", "sentence", "start", "end"])
    assert {name: table[name].dtype.itemsize for name in table} == dict.fromkeys(table, 8)


def test_a_long_word_list_is_sampled_evenly_for_unknown_words():
    words = np.arange(300_000)
    vocabulary = SimpleNamespace(counts=(words == 0).astype("f8"))
    chosen = unknown_words._example_words(vocabulary, SimpleNamespace(words=words), rare=10)
    assert np.diff(np.flatnonzero(chosen[1:])).min() == 10
