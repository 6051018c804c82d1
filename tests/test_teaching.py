"""Learning from a teacher, which is a small function here."""

import random
import tracemalloc

import pytest

import hmm_pos
from hmm_pos.corpus.sampling import held_out, sampled

GENERATOR = random.Random(0)
# Neither spelling nor context shows a word's tag, so only a teacher can tell it.
TAGS = {"".join(GENERATOR.choices("abcdefgh", k=6)): GENERATOR.choice("XYZ") for _ in range(900)}
TEXT = [GENERATOR.sample(list(TAGS), 5) for _ in range(1600)]


def wise(sentences):
    return [[(word, TAGS[word]) for word in words] for words in sentences]


TAGGED, UNTAGGED, TEST = wise(TEXT[:150]), TEXT[150:1500], wise(TEXT[1500:])


def test_the_model_learns_what_the_teacher_knows(caplog):
    taught = hmm_pos.train(iter(TAGGED), untagged=iter(UNTAGGED), teacher=wise)
    assert hmm_pos.evaluate(hmm_pos.train(TAGGED), TEST).accuracy < 0.8
    assert hmm_pos.evaluate(taught, TEST).accuracy > 0.97
    assert taught.counts.n_tokens == 5 * 1500  # the held-out sentences are back in
    about = hmm_pos.Tagger.from_bytes(taught.to_bytes()).about
    assert about["teacher"] == "wise; the 6,750 words of text that it tagged are model-labelled"
    assert "the teacher       tags 100.0" in caplog.text and "the model alone" in caplog.text


def test_a_teacher_that_does_harm_leaves_no_trace(caplog):
    def foolish(sentences):
        return [[(word, "X") for word in words] for words in sentences]

    tagger = hmm_pos.train(TAGGED, untagged=UNTAGGED, teacher=foolish)
    assert tagger.to_bytes() == hmm_pos.train(TAGGED).to_bytes()
    assert "Teaching did harm" in caplog.text


def test_a_loss_within_noise_does_not_reject_a_teacher():
    known = {word for sentence in TAGGED for word, _ in sentence}
    elsewhere = [[word] for word in TAGS if word not in known]  # no help on the held-out words
    taught = hmm_pos.train(TAGGED, untagged=elsewhere, teacher=wise)
    assert hmm_pos.evaluate(taught, TEST).accuracy > 0.95


def test_a_rare_tag_that_the_corpus_lacks_costs_only_its_sentences():
    def teacher(sentences):
        return [[("oh", "Q")] if words == ["oh"] else wise([words])[0] for words in sentences]

    taught = hmm_pos.train(TAGGED, untagged=[*UNTAGGED, ["oh"]], teacher=teacher)
    assert taught.tags == ("X", "Y", "Z") and taught.counts.n_tokens == 5 * 1500


def test_a_taught_model_splits_and_lemmatises_as_its_corpus_does(ud):
    treebank, gold = ud("hu_szeged", "train"), ud("hu_szeged", "dev")
    better = hmm_pos.train(treebank, rescore=False)

    def teacher(sentences):
        return [[token[:4] for token in better.analyze(words)] for words in sentences]

    text = " ".join(token[0] for sentence in treebank[300:] for token in sentence)
    taught = hmm_pos.train(treebank[:300], untagged=text, teacher=teacher, dictionary="hu")
    before, after = (
        hmm_pos.evaluate_raw(own, gold) for own in (hmm_pos.train(treebank[:300]), taught)
    )
    assert after["upos"].f1 > before["upos"].f1 and after["lemma"].f1 > before["lemma"].f1
    assert after["words"].f1 > before["words"].f1 - 0.002
    assert after["sentences"].f1 > before["sentences"].f1 - 0.01


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        (
            lambda text: [[(word, "Q") for word in own] for own in text],
            r"lacks, such as 'Q' for '\w+'",
        ),
        (lambda text: wise(text)[1:], "one list of"),
        (lambda text: [own[1:] for own in wise(text)], "without splitting or changing"),
        (lambda text: text, "of what the teacher returned"),
        ("xlm-roberta-base", "fine_tune"),
    ],
    ids=range(5),
)
def test_a_wrong_teacher_is_refused(teacher, message):
    with pytest.raises((TypeError, ValueError), match=message):
        hmm_pos.train(TAGGED, untagged=UNTAGGED, teacher=teacher)


def test_a_teacher_needs_text(cli):
    for untagged in None, " ":
        with pytest.raises(ValueError, match="text"):
            hmm_pos.train(TAGGED, untagged=untagged, teacher=wise)
    with pytest.raises(ValueError, match="--untagged"):
        cli("train a.txt --teacher some/encoder -o a.hmm", {"a.txt": "a/X"})


def test_the_held_out_sentences_do_not_depend_on_the_order_and_have_no_twins():
    rest, gold = held_out(TAGGED + TAGGED)
    assert len(gold) == 24 and not any(sentence in rest for sentence in gold)
    assert sorted(held_out((TAGGED + TAGGED)[::-1])[1]) == sorted(gold)


def test_the_sample_is_bounded_and_prefers_frequent_new_words():
    text = [["old", word] for word in ("rare", "odd", "old")] + [
        ["new", word] for word in ("old", "x")
    ]
    (chosen,) = sampled(text, 3, {"old", "x"})
    assert chosen[0] == "new"
    taught = hmm_pos.train(TAGGED[:50], untagged=UNTAGGED, teacher=wise, max_untagged=103)
    assert taught.counts.n_tokens == 250 + 100


def test_sampling_takes_flat_memory():
    tracemalloc.start()
    sampled(([f"w{i}", "a"] for i in range(50_000)), 100, ())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500_000
