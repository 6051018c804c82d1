"""Untagged text improves a small model, and is then no longer needed."""

import random
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

import hmm_pos
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import BOUNDARY, State
from hmm_pos.pipeline.train import self_training
from hmm_pos.storage import model_file
from hmm_pos.tag.states.frequencies import untagged_weight

from support.helpers import HMM_POS, SMOOTHING, TOY, UNKNOWN, random_corpus, run, tags_of, words_of

TEXT = [["The", "zorb", "was", "on", "the", "lake", "."], ["They", "can", "glim", "."]] * 10


@pytest.fixture(scope="module")
def taught():
    return hmm_pos.train(TOY, untagged=iter(TEXT))


def test_a_word_keeps_the_tag_that_its_contexts_gave_it(toy, taught):
    assert toy.tag(["zorb"])[0][1] == toy.tag(["glim"])[0][1]
    zorb, glim = (taught.analyze(["the", "the", word])[2] for word in ("zorb", "glim"))
    assert (zorb.tag, glim.tag) == ("NN", "VB")


def test_raw_text_teaches_what_its_words_do(taught):
    text = "The zorb was on the lake. They can glim.\n\n"
    for untagged in text * 10, [text, None] * 10:
        assert hmm_pos.train(TOY, untagged=untagged).to_bytes() == taught.to_bytes()


def test_files_teach_what_their_text_does(taught, tmp_path):
    (tmp_path / "raw.txt").write_text("The zorb was on\nthe lake. They can glim.\n\n" * 9)
    (tmp_path / "words.tsv").write_text("\n\n".join(map("\n".join, TEXT[:2])))
    for untagged in tmp_path, list(tmp_path.iterdir()):
        assert hmm_pos.train(TOY, untagged=untagged).to_bytes() == taught.to_bytes()


def test_neither_order_nor_chunks_matter(taught, monkeypatch):
    monkeypatch.setattr(self_training, "_CHUNK_TOKENS", 9)
    assert hmm_pos.train(TOY, untagged=sorted(TEXT)).to_bytes() == taught.to_bytes()


def test_no_text_changes_nothing(toy):
    for untagged in "", [], [[]]:
        assert hmm_pos.train(TOY, untagged=untagged).to_bytes() == toy.to_bytes()


def test_updating_keeps_what_it_taught(taught):
    more = [[("A", "DT"), ("hen", "NN")]]
    updated = taught.update(more)
    assert updated.counts.untagged == taught.counts.untagged
    assert updated.counts.untagged.n_tokens == sum(map(len, TEXT))
    assert updated.to_bytes() == hmm_pos.train(taught.counts + Counts(more)).to_bytes()


def test_corrections_outweigh_any_amount_of_text():
    tagger = hmm_pos.train(TOY, untagged=TEXT * 50)
    corrected = [("They", "PRP"), ("can", "MD"), ("glim", "VBP"), (".", ".")]
    assert tags_of(tagger.tag(TEXT[1]))[2] == "VB"
    assert tagger.update([corrected] * 3).tag(TEXT[1]) == corrected


def test_an_update_may_give_bare_tags_their_layers(taught):
    updated = taught.update([[("A", "DT", "DET", ""), ("hen", "NN", "NOUN", "")]])
    assert updated.analyze(TEXT[0])[1].pos == "NOUN"


def test_the_text_cannot_overrule_a_word_list():
    tagger = hmm_pos.train(TOY, word_list={"zorb": "IN"}, untagged=TEXT)
    assert tagger.analyze(TEXT[0])[1].alternatives.keys() == {"IN"}


def test_addresses_in_the_text_are_not_stored():
    tagger = hmm_pos.train(TOY, untagged=[["They", "like", "ann@corp.org", "5551234567"]])
    assert set(tagger.counts.untagged.words) == {"They", "like", "name@example.com", "0" * 10}


@pytest.mark.parametrize("seed", range(7))
def test_any_method_learns_from_any_text(seed):
    generator = random.Random(seed)
    corpus = random_corpus(generator, layered=seed % 2)
    text = words_of(random_corpus(generator, n_words=16, n_sentences=40))
    options = {"smoothing": SMOOTHING[seed], "unknown": UNKNOWN[seed % 5]}
    tagger = hmm_pos.train(corpus, untagged=text, **options)
    for token in tagger.analyze(text[0]):
        assert sum(token.alternatives.values()) == pytest.approx(1)


def test_counting_numbers_is_counting_tokens():
    states = [BOUNDARY, State("A"), State("B")]
    chunks = [np.array([[0, 1, 2, 0, 2, 0], [0, 1, 2, 0, 1, 0]]), np.array([[0, 1, 0], [0, 2, 0]])]
    expected = Counts([[("X", "A"), ("y", "B")], [("y", "A")], [("X", "B")]])
    assert Counts.of_numbers(["", "X", "y"], states, chunks) == expected


def test_memory_does_not_follow_the_text(monkeypatch):
    monkeypatch.setattr(self_training, "_CHUNK_TOKENS", 1000)
    peaks = []
    for size in 1000, 1000, 20_000:
        tracemalloc.start()
        hmm_pos.train(TOY, untagged=(TEXT[0] for _ in range(size)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 200_000


@pytest.mark.parametrize(
    ("untagged", "error", "message"),
    [
        (__file__, TypeError, "for a file, pass pathlib.Path"),
        (b"a cat", TypeError, "raw text"),
        (TOY, TypeError, "without tags"),
        (["a", "cat"] * 20, ValueError, "running text"),
    ],
)
def test_wrong_text_is_refused(untagged, error, message):
    with pytest.raises(error, match=message):
        hmm_pos.train(TOY, untagged=untagged)


def test_text_makes_up_for_a_small_corpus(ud):
    training, dev = ud("en_ewt", "train", "xpos"), ud("en_ewt", "dev", "xpos")
    alone, helped = (hmm_pos.train(training[::60], untagged=u) for u in (None, words_of(training)))
    # Without the words' neighbours, the gain is about two points.
    assert hmm_pos.evaluate(helped, dev).accuracy > hmm_pos.evaluate(alone, dev).accuracy + 0.025


def misleading(seed):
    """A corpus whose new words follow their endings, and text that puts them in odd places."""
    generator = random.Random(seed)
    stems = ["".join(generator.choices("bdfgklmnprst", k=5)) for _ in range(300)]
    corpus = [
        [("the", "DT"), (f"{stem}ion", "NN")] if i % 2 else [("we", "PRP"), (f"{stem}ize", "VB")]
        for i, stem in enumerate(stems)
    ]
    return corpus, [[pair[0][0], other[1][0]] for pair, other in pairwise(corpus)] * 20


def test_text_that_does_not_help_on_held_out_passages_is_not_used(caplog):
    corpus, text = misleading(0)
    assert hmm_pos.train(corpus, untagged=text).to_bytes() == hmm_pos.train(corpus).to_bytes()
    assert ["not used, and not stored" in message for message in caplog.messages] == [True]


def test_the_trust_in_text_is_saved_and_weighs_its_counts():
    text = hmm_pos.train(TOY, untagged=TEXT).counts.untagged
    text = Counts.assemble(text.words, text.states, text.tables, {})
    full, half = (Counts(TOY).with_untagged(text + text, trust) for trust in (1, 0.5))
    assert untagged_weight(half) == pytest.approx(untagged_weight(full) / 2)
    assert hmm_pos.Tagger.from_bytes(hmm_pos.train(half).to_bytes()).counts == half


@pytest.mark.parametrize("n_tokens", [149_999, 150_000])
def test_the_text_of_a_format_2_file_counts_as_it_did(n_tokens):
    tagger = hmm_pos.train([[("a", "DT")] * n_tokens], untagged=TEXT)
    model = model_file.decode(tagger.to_bytes(), "")
    counts = model_file.unpack_counts(model.counts, "")
    del counts.untagged.tallies["trusted"]
    opened = hmm_pos.Tagger.from_bytes(model_file.encode(model._replace(counts=counts)))
    is_used = n_tokens < 150_000
    assert "zorb" in opened.counts.untagged.words and opened.counts.trust == is_used
    assert bool(opened.update([]).counts.untagged) == is_used


def test_the_shell_says_that_the_text_is_unused(tmp_path):
    corpus, text = misleading(1)
    lines = (" ".join(map("/".join, sentence)) for sentence in corpus)
    (tmp_path / "corpus.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / "text.txt").write_text("\n\n".join(map(" ".join, text)), "utf-8")
    said = run(*HMM_POS, "train", "corpus.txt", "--untagged", "text.txt", "-o", "m", cwd=tmp_path)
    assert "not used, and not stored" in said.stderr and "also learnt" not in said.stderr
    assert hmm_pos.load(tmp_path / "m").counts.untagged is None
