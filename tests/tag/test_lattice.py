"""The compiled lattice against enumeration of all paths."""

import itertools
import math
import random
from collections import defaultdict

import pytest

import hmm_pos

from support.helpers import SMOOTHING, UNKNOWN, random_corpus, tagged, tags_of, words_of
from support.reference import Reference

EXACT = {"beam": None, "max_candidates": None, "recase": False}


def random_case(seed):
    """A small model, its independent twin, and a sentence that may have unknown words."""
    generator = random.Random(seed)
    corpus = random_corpus(
        generator,
        n_tags=generator.randint(1, 3),
        n_words=generator.randint(2, 12),
        n_sentences=generator.choice([1, 4, 12, 40]),
        layered=seed % 3 == 0,
    )
    settings = {
        "order": generator.randint(1, 3),
        "transition_weight": generator.choice([1, 0.75]),
        "context_weight": generator.choice([0, 0.7, 0.7]),
        "temperature": generator.choice([1, 1.3]),
    }
    end = generator.random() < 0.7
    tagger = hmm_pos.train(
        corpus,
        unknown="good-turing",
        known_smoothing=0,
        agreement=False,
        end_transition=end,
        lexicalized=settings["context_weight"] > 0,
        **settings,
        **EXACT,
    )
    vocabulary = [token[0] for sentence in corpus for token in sentence]
    vocabulary += ["xwa", "Zz"] * (len(vocabulary) // 10 + 1)
    words = generator.choices(vocabulary, k=generator.randint(1, 4))
    return tagger, Reference(corpus, end=end, **settings).paths(words), words


def by_tags(paths):
    masses = defaultdict(float)
    for states, score in paths.items():
        masses[tuple(state[0] for state in states)] += math.exp(score)
    return masses


@pytest.mark.parametrize("seed", range(150))
def test_every_answer_agrees_with_enumeration(seed):
    tagger, paths, words = random_case(seed)
    best, masses = max(paths.values()), by_tags(paths)
    total = sum(masses.values())
    tokens = tagger.analyze(words)

    # Paths may tie, so compare scores.
    found = tuple((t.tag, t.pos, "") if seed % 3 == 0 else (t.tag,) for t in tokens)
    assert paths[found] == pytest.approx(best, abs=1e-4)
    assert tags_of(tagger.tag(words)) == tags_of(tokens)
    assert tagger.explain(words).score == pytest.approx(best, abs=1e-4)

    assert tagger.log_score(words) == pytest.approx(math.log(total), abs=1e-4)
    for tags, mass in itertools.islice(masses.items(), 10):
        assert tagger.log_score(words, tags) == pytest.approx(math.log(mass), abs=1e-4)

    for i, token in enumerate(tokens):
        marginals = defaultdict(float)
        for tags, mass in masses.items():
            marginals[tags[i]] += mass / total
        assert token.alternatives == pytest.approx(dict(marginals), abs=1e-4)
        assert list(token.alternatives.values()) == sorted(
            token.alternatives.values(), reverse=True
        )

    ranked = tagger.n_best(words, 5)
    expected = sorted((mass / total for mass in masses.values()), reverse=True)[:5]
    assert [probability for _, probability in ranked] == pytest.approx(expected, abs=1e-4)
    assert len({tuple(tags) for tags, _ in ranked}) == len(ranked)
    for tags, probability in ranked:
        assert masses[tuple(tags)] / total == pytest.approx(probability, abs=1e-4)


@pytest.mark.parametrize("seed", [seed for seed in range(60) if seed % 3])
def test_allowed_gives_the_best_path_through_it(seed):
    tagger, paths, words = random_case(seed)
    position = seed % len(words)
    (tag,) = min(paths, key=paths.get)[position]
    found = tuple((tag,) for _, tag in tagger.tag(words, allowed={position: tag}))
    best = max(score for states, score in paths.items() if states[position] == (tag,))
    assert paths[found] == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize(("smoothing", "unknown"), list(itertools.product(SMOOTHING, UNKNOWN)))
def test_every_combination_finds_the_best_path_by_its_own_score(smoothing, unknown):
    generator = random.Random(smoothing + unknown)
    for order, lexicalized in itertools.product([1, 2, 3], [False, True]):
        corpus = random_corpus(generator, n_words=8, n_sentences=generator.choice([1, 3, 20]))
        options = {"order": order, "lexicalized": lexicalized, "capital_states": order == 2}
        tagger = hmm_pos.train(corpus, smoothing=smoothing, unknown=unknown, **options, **EXACT)
        tagger = hmm_pos.Tagger.from_bytes(tagger.to_bytes())
        words = ["wa", "new", corpus[0][0][0]]
        choices = itertools.product(*(token.alternatives for token in tagger.analyze(words)))
        scores = [tagger.log_score(words, tags) for tags in choices]
        best = tagger.log_score(words, tags_of(tagger.tag(words)))
        assert best == pytest.approx(max(scores), abs=1e-3)
        assert tagger.log_score(words) == pytest.approx(
            math.log(sum(map(math.exp, scores))), abs=1e-3
        )


@pytest.mark.parametrize("smoothing", SMOOTHING[1:])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_transitions_in_the_tables_sum_to_one(smoothing, order):
    corpus = random_corpus(random.Random(order), n_tags=4, n_sentences=10)
    corpus = [[(tag, tag) for _, tag in sentence] for sentence in corpus]
    tagger = hmm_pos.train(
        corpus, preset="textbook", smoothing=smoothing, order=order, end_transition=True
    )
    for history in [[], ["T0"], *map(list, itertools.product(tagger.tags, repeat=2))]:
        logs = [tagger.explain([*history, tag]).steps[-1].transition for tag in tagger.tags]
        logs.append(tagger.explain(history).end[0])
        assert sum(map(math.exp, logs)) == pytest.approx(1, abs=1e-4)


def test_a_textbook_score_worked_by_hand():
    corpus = tagged("x/A y/B\nx/A x/B\ny/A y/A")
    smoothing = hmm_pos.Interpolation(weights=[0.1, 0.3, 0.6])
    tagger = hmm_pos.train(corpus, preset="textbook", smoothing=smoothing)
    first = 0.1 * 4 / 6 + 0.3 * 1 + 0.6 * 1  # A starts every sentence
    second = 0.1 * 2 / 6 + 0.3 * 2 / 3 + 0.6 * 2 / 3  # B follows A twice in three times
    emissions = 2 / 4 * 1 / 2
    assert math.exp(tagger.log_score(["x", "y"], ["A", "B"])) == pytest.approx(
        first * second * emissions, rel=1e-5
    )


@pytest.mark.parametrize("seed", range(10))
def test_sums_always_include_the_path_that_the_beam_found(seed):
    generator = random.Random(seed)
    corpus = random_corpus(generator, n_tags=6, n_words=8, n_sentences=10)
    tagger = hmm_pos.train(corpus, smoothing="mle", beam=1)
    for words in words_of(random_corpus(generator, n_words=8, n_sentences=100)):
        assert all(token.probability > 0 for token in tagger.analyze(words))
        assert tagger.log_score(words, tags_of(tagger.tag(words))) < tagger.log_score(words) + 1e-3


def test_ties_do_not_depend_on_the_order_of_the_corpus():
    corpus = tagged("x/A\nx/B")
    assert hmm_pos.train(corpus).tag(["x"]) == hmm_pos.train(corpus[::-1]).tag(["x"])


def test_the_empty_sentence_has_one_path(toy):
    assert toy.tag([]) == toy.analyze([]) == []
    assert toy.n_best([], 3) == [([], pytest.approx(1))]
    assert toy.log_score([]) == toy.log_score([], [])


@pytest.mark.parametrize("seed", range(10))
def test_sentences_searched_together_do_not_affect_each_other(seed):
    generator = random.Random(seed)
    options = {"beam": [None, 1, 3.5][seed % 3], "end_transition": seed % 2 == 0}
    tagger = hmm_pos.train(random_corpus(generator, n_tags=5, n_words=8), **options)
    sentences = words_of(random_corpus(generator, n_words=12, n_sentences=2000))
    sentences[5:5] = [[], sentences[0] * 300, []]
    assert tagger.tag_sents(sentences) == list(map(tagger.tag, sentences))


def test_sums_over_a_long_sentence_equal_those_over_its_parts(toy):
    part = ["They", "can", "fish", ".", "."]
    short, long = toy.analyze(part * 3), toy.analyze(part * 3000)
    for i in range(5, len(long) - 5):
        assert long[i].alternatives == pytest.approx(short[5 + i % 5].alternatives, abs=1e-3)
