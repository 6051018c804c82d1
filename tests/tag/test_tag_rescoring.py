"""Tags that a rescorer decides."""

import math
import random
from itertools import product

import numpy as np
import pytest

import hmm_pos
from hmm_pos.corpus.states import State
from hmm_pos.explain.rescoring import _contrasted
from hmm_pos.pipeline.collector import Collector
from hmm_pos.pipeline.rescoring.state_atoms import searched_states, state_atoms
from hmm_pos.pipeline.rescoring.tag_rescoring import RECORDED_CHOICE, TagRecorder
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage import model_file

from support.distant import ENDS, QUESTION, STATEMENT, distant
from support.helpers import random_corpus, tags_of


def decoded(tagger):
    return model_file.decode(tagger.to_bytes(), "")


@pytest.fixture(scope="module")
def tagger():
    return hmm_pos.Tagger.from_bytes(hmm_pos.train(distant(3000, noise=0.2)).to_bytes())


def test_a_distant_word_decides_the_tag(tagger):
    gold = distant(200, 1)
    assert hmm_pos.evaluate(tagger, gold).accuracy == 1
    assert hmm_pos.evaluate(hmm_pos.train(tagger.counts, rescore=False), gold).accuracy < 0.95


def test_probabilities_are_those_of_the_language(tagger):
    verb = [tagger.analyze(words)[-1].alternatives["VERB"] for words in (QUESTION, STATEMENT)]
    assert verb == pytest.approx([0.8 + 0.2 * 0.4, 0.2 * 0.4], abs=0.15)


def test_features_that_the_lattice_leaves_out_are_rescored_and_lemmas_do_not_wait_for_them():
    def layered(word, tag, is_question):
        if word not in ENDS:
            return word, tag, tag, "", word
        case, ending = ("Acc", "en") if is_question else ("Nom", "t")
        return word, "NOUN", "NOUN", f"Case={case}|Id={word}", word + ending

    corpus = [[layered(*token, own[0][0] == "tut") for token in own] for own in distant(1000)]
    tagger = hmm_pos.train(corpus)
    assert tagger.n_lattice_states < len(tagger.states) - 1
    assert list(decoded(tagger).rescorers) == ["features"]
    found = [tagger.analyze(words)[-1] for words in (QUESTION, STATEMENT)]
    assert [token.morph[:8] for token in found] == ["Case=Acc", "Case=Nom"]
    lemmas = [tagger.lemmatize(words)[-1] for words in (QUESTION, STATEMENT)]
    assert lemmas == [token.lemma for token in found] and set(lemmas) in ({"ruft"}, {"rufen"})


def test_a_rescorer_that_does_not_help_is_not_kept():
    corpus = [[("a", "X" if i % 7 else "Y")] for i in range(2000)]
    random.Random(0).shuffle(corpus)
    assert not decoded(hmm_pos.train(corpus)).rescorers


def test_fixed_tags_and_lexicons_are_obeyed(tagger):
    assert tagger.tag(QUESTION, allowed={-1: "NOUN"})[-1][1] == "NOUN"
    assert tagger.with_lexicon({"ruf": "NOUN"}).tag(QUESTION)[-1][1] == "NOUN"
    assert tagger.with_lexicon({"ruf": ["NOUN", "VERB"]}).tag(QUESTION)[-1][1] == "VERB"
    assert tagger.tag(STATEMENT, allowed={0: "AUX"})[0][1] == "AUX"


def test_scores_and_probabilities_are_views_of_one_lattice(english):
    words = ["Does", "your", "printer", "jam", "often", "?"]
    listed, total = english.n_best(words, 100_000), english.log_score(words)
    assert listed[0][0] == tags_of(english.tag(words))
    assert sum(probability for _, probability in listed) == pytest.approx(1, abs=1e-4)
    for tags, probability in listed[:5]:
        assert math.exp(english.log_score(words, tags) - total) == pytest.approx(probability, 1e-3)
    for i, token in enumerate(english.analyze(words)):
        summed = sum(probability for tags, probability in listed if tags[i] == token.tag)
        assert token.probability == pytest.approx(summed, abs=0.01)


def test_explain_says_what_changed_and_why(tagger):
    alone = hmm_pos.train(tagger.counts, rescore=False)
    changed, same = sorted([QUESTION, STATEMENT], key=lambda x: alone.tag(x) == tagger.tag(x))
    before, tags = alone.tag(changed)[-1][1], tags_of(tagger.tag(changed))
    trellis = tagger.explain(changed, grid=True)
    (change,) = trellis.changes
    assert change[:4] == (4, "ruf", before, tags[-1]) and len(change.features) == 3
    for text, weight in change.features:
        assert weight > 0 and (f"={changed[0]}" in text or f"={tags[0]}" in text)
    assert trellis.steps[-1].rescoring > 0
    assert trellis.score == pytest.approx(tagger.log_score(changed, tags))
    for shown in str(trellis), tagger.explain(changed).to_svg():
        assert f"Rescoring changed ruf from {before} to {tags[-1]}" in shown
    assert tagger.explain(same).changes == []


def test_a_change_within_a_tag_names_only_what_differs():
    first, second = State("PRP", "PRON", "Case=Acc"), State("PRP", "PRON", "Case=Nom|PronType=Prs")
    assert _contrasted(first, second) == ("PRP Case=Acc", "PRP Case=Nom")
    assert _contrasted(State("VB", "AUX"), State("VB", "VERB")) == ("VB AUX", "VB VERB")
    assert _contrasted(State("NN", "NOUN"), State("NN", "NOUN", "Typo=Yes")) == (
        "NN",
        "NN Typo=Yes",
    )


def test_an_update_keeps_the_rescorer_though_states_are_renumbered(tagger):
    for more in [[("ja", "INTJ")]] * 100, [[("ja", "INTJ"), *own] * 9 for own in distant(400, 5)]:
        updated = tagger.update(more)
        assert hmm_pos.evaluate(updated, distant(100, 1)).accuracy == 1
    assert updated.states.index(("INTJ", "", "")) < updated.states.index(("AUX", "", ""))


@pytest.mark.parametrize(
    "change",
    [
        lambda r: r._replace(templates=("word[3]",)),
        lambda r: r._replace(settings=r.settings | {"margin": math.nan}),
        lambda r: r._replace(settings=r.settings | {"strength": 2}),
        lambda r: r._replace(settings=r.settings | {"labels": 3}),
    ],
)
def test_a_damaged_rescorer_is_refused(tagger, change):
    model = decoded(tagger)
    damaged = change(model_file.unpack_rescorer(model, "tags", ""))
    with pytest.raises(hmm_pos.ModelFileError, match="damaged"):
        hmm_pos.Tagger.from_bytes(model_file.encode(model._replace(rescorers={"tags": damaged})))


@pytest.mark.parametrize("seed", range(12))
def test_rivals_are_those_that_enumeration_finds(seed):
    """A rival's prior is the score of the best path through it, less that of the best path."""
    generator, margin = random.Random(seed), 2.0
    corpus = random_corpus(generator, 6, 9)
    options = {"order": 2 + seed % 2, "end_transition": seed % 3 > 0}
    tagger = hmm_pos.train(corpus, beam=None, rescore=False, **options)
    model, vocabulary = decoded(tagger), [*tagger.counts.words, "zzz"]
    sentences = [generator.choices(vocabulary, k=generator.randrange(5)) for _ in range(6)]
    recorder = TagRecorder(state_atoms(searched_states(model.states), []), margin)
    runtime = Runtime(model, tagger.options, "", {"tags": recorder})
    Collector(runtime.workers, ["state"], None, None).read_sentences(sentences)
    found = {
        (int(word), model.states[state].tag): prior
        for word, state, _, prior in np.frombuffer(recorder.choices, RECORDED_CHOICE).tolist()
    }
    expected, first = {}, 0
    for words in sentences:
        paths = product(*(token.alternatives for token in tagger.analyze(words)))
        scores = {tags: tagger.log_score(words, tags) for tags in paths}
        for i in range(len(words)):
            best = {tags[i]: scores[tags] for tags in sorted(scores, key=scores.get)}
            close = {tag: score - max(best.values()) for tag, score in best.items()}
            close = {(first + i, tag): prior for tag, prior in close.items() if prior > -margin}
            expected |= close if len(close) > 1 else {}
        first += len(words)
    assert found == pytest.approx(expected, abs=1e-3) and found
