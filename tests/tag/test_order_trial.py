"""Training chooses between bigrams and trigrams where states are many."""

import random

import pytest

import hmm_pos
from hmm_pos.tag.tables import MANY_STATES

from support.helpers import tags_of, words_of

N_TAGS = MANY_STATES + 20


def corpus(distance, n_sentences=3000, seed=0):
    """The tag of "x" follows from the tag that stands `distance` words before it."""
    generator, sentences = random.Random(seed), []
    for _ in range(n_sentences):
        cue, filler = generator.randrange(4), generator.randrange(N_TAGS)
        between = [("and", "AND")] * (distance - 1)
        sentences.append(
            [(f"f{filler}", f"F{filler}"), (f"c{cue}", f"C{cue}"), *between, ("x", f"X{cue}")]
        )
    return sentences


@pytest.fixture(scope="module")
def bigram_model():
    return hmm_pos.train(corpus(1))


def test_trigrams_are_kept_only_where_they_mend_errors(bigram_model):
    trigram_model = hmm_pos.train(corpus(2))
    assert (bigram_model.options.order, trigram_model.options.order) == (2, 3)
    assert hmm_pos.evaluate(bigram_model, corpus(1, 200, 1)).accuracy > 0.99
    assert hmm_pos.evaluate(trigram_model, corpus(2, 200, 1)).accuracy > 0.99


def test_an_explicit_order_is_obeyed():
    assert hmm_pos.train(corpus(1), order=3).options.order == 3


def test_a_model_of_few_states_keeps_its_trigrams():
    assert hmm_pos.train([own[1:] for own in corpus(1)]).options.order == 3


def test_the_chosen_order_survives_saving_and_updating(bigram_model):
    assert hmm_pos.Tagger.from_bytes(bigram_model.to_bytes()).options.order == 2
    assert bigram_model.update(corpus(2, 300)).options.order == 2


def test_the_chosen_model_is_the_one_that_order_2_gives(bigram_model):
    asked = hmm_pos.train(corpus(1), order=2)
    for words in words_of(corpus(2, 30, 2)):
        assert bigram_model.log_score(words) == pytest.approx(asked.log_score(words), abs=1e-3)


def test_every_way_in_gives_a_bigram_models_tags(bigram_model):
    for words in words_of(corpus(1, 30, 3)):
        tags = tags_of(bigram_model.tag(words))
        assert tags == tags_of(bigram_model.analyze(words)) == bigram_model.n_best(words, 1)[0][0]
