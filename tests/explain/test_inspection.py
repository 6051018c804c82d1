"""A model's tables, its Viterbi grid and its samples."""

import itertools
import math
import random
from collections import Counter
from xml.etree import ElementTree

import pytest

import hmm_pos
from hmm_pos import from_probabilities

from support.helpers import SMOOTHING, TOY, random_corpus, tags_of
from support.reference import Reference
from support.tables import WEATHER, paths, random_tables

WORDS = ["They", "can", "fish", "."]


def test_given_tables_come_back():
    tables = random_tables(random.Random(0), zeros=True, end=True)
    hmm = from_probabilities(**tables)
    transitions, emissions = hmm.transition_table(), hmm.emission_table([*"abc", "new"])
    assert transitions["(start)"] == pytest.approx(tables["start"] | {"(end)": 0})
    for tag in "XYZ":
        expected = tables["transitions"][tag] | {"(end)": tables["end"][tag]}
        assert transitions[tag] == pytest.approx(expected)
        found = emissions.to_pandas().loc[tag].to_dict()
        assert found == pytest.approx(tables["emissions"][tag] | {"new": 0})


@pytest.mark.parametrize("weight", [0, 0.75])
def test_a_trained_models_tables_follow_the_formulas(weight):
    tagger = hmm_pos.train(
        TOY, transition_weight=weight, temperature=2, agreement=False, known_smoothing=0
    )
    trigrams, bigrams = Reference(TOY, 3, True, 1, 0, 1), Reference(TOY, 2, True, 1, 0, 1)
    for a, b, c in itertools.product(["PRP", "DT", "MD"], repeat=3):
        expected = [math.exp(r.transition([(a,), (b,)], (c,))) for r in (trigrams, bigrams)]
        found = [tagger.transition_table(after)[b][c] for after in (a, None)]
        assert found == pytest.approx(expected, rel=1e-5)
    assert tagger.emission_table()["VBP"] == pytest.approx({"can": 0.25, "like": 0.5, "swim": 0.25})


@pytest.mark.parametrize("smoothing", SMOOTHING)
@pytest.mark.parametrize("order", [1, 2, 3])
def test_the_tables_multiply_out_to_the_score(smoothing, order):
    tagger = hmm_pos.train(TOY, preset="textbook", smoothing=smoothing, order=order)
    words, tags = [*WORDS[:2], "zorb"], ["(start)", "(start)", "PRP", "VBP", "NN"]
    product = math.prod(
        tagger.transition_table(after=tags[i])[tags[i + 1]][tags[i + 2]]
        * tagger.emission_table(words)[tags[i + 2]][word]
        for i, word in enumerate(words)
    )
    assert math.log(product) == pytest.approx(tagger.log_score(words, tags[2:]), rel=1e-5)
    bigrams = tagger.transition_table()
    assert order == 1 or bigrams["DT"]["NN"] > bigrams["NN"]["NN"]


def test_the_states_of_a_tag_are_added_up():
    corpus = random_corpus(random.Random(1), layered=True)
    tagger = hmm_pos.train(corpus, preset="tnt", smoothing="mle", order=2, candidate_ratio=0)
    tokens = Counter(token[:2] for sentence in corpus for token in sentence)
    tags = Counter(tag for _, tag in tokens.elements())
    pairs = Counter(p for s in corpus for p in itertools.pairwise([*tags_of(s), "(end)"]))
    for (a, b), count in pairs.items():
        assert tagger.transition_table()[a][b] == pytest.approx(count / tags[a], rel=1e-5)
    for (word, tag), count in tokens.items():
        assert tagger.emission_table()[tag][word] == pytest.approx(count / tags[tag], rel=1e-5)


def test_the_bundled_models(english):
    assert english.transition_table()["MD"]["VB"] > 0.5
    emissions = english.emission_table()
    assert sum(emissions["DT"].values()) == pytest.approx(1, abs=0.05)
    assert len(str(emissions)) < 100_000 and "Shown: " in str(emissions)
    grid = english.explain(WORDS, grid=True)
    assert max(cell.score for cell in grid.columns[-1].values()) == pytest.approx(grid.score, 1e-2)
    assert all(tag in english.tags for s in english.sample(20, seed=0) for tag in tags_of(s))


@pytest.mark.parametrize("seed", range(20))
def test_each_cell_is_the_best_of_all_paths_to_it(seed):
    generator = random.Random(seed)
    tables = random_tables(generator, zeros=seed % 2, end=seed % 4 == 0)
    hmm = from_probabilities(**tables)
    words = [word for word, _ in hmm.sample(1, seed, length=4)[0]]
    columns = hmm.explain(words, grid=True).columns
    for i, tag in itertools.product(range(4), "XYZ"):
        ending = {t: p for t, p in paths(tables, words[: i + 1], False).items() if t[-1] == tag}
        best, cell = max(ending, key=ending.get), columns[i][tag]
        assert cell.probability == pytest.approx(ending[best], rel=1e-5, abs=0)
        backs = {("(start)", *t)[-2] for t, p in ending.items() if p > 0.9999 * ending[best]}
        assert cell.back in (backs or {None})
    marked = [tag for column in columns[:4] for tag, cell in column.items() if cell.on_path]
    assert marked == tags_of(hmm.tag(words))


@pytest.mark.parametrize("seed", range(10))
def test_each_forward_cell_is_the_sum_of_all_paths_to_it(seed):
    tables = random_tables(random.Random(seed), zeros=seed % 2, end=seed % 4 == 0)
    hmm = from_probabilities(**tables)
    words = [word for word, _ in hmm.sample(1, seed, length=4)[0]]
    columns = hmm.explain(words, grid="forward").columns
    for i, tag in itertools.product(range(4), "XYZ"):
        total = sum(p for t, p in paths(tables, words[: i + 1], False).items() if t[-1] == tag)
        assert columns[i][tag].probability == pytest.approx(total, rel=1e-5, abs=0)


@pytest.mark.parametrize("seed", range(12))
def test_each_backward_cell_is_the_sum_of_all_paths_from_it(seed):
    tables = random_tables(random.Random(seed), zeros=seed % 2, end=seed % 3 == 0)
    hmm = from_probabilities(**tables)
    words = [word for word, _ in hmm.sample(1, seed, length=4)[0]]
    columns = hmm.explain(words, grid="backward").columns
    emitting = {tag for tag in "XYZ" for word in words if tables["emissions"][tag][word]}
    for i in range(4):
        assert set(columns[i]) == emitting
        for tag, cell in columns[i].items():
            rest = (
                paths(tables | {"start": tables["transitions"][tag]}, words[i + 1 :])
                if i < 3
                else {}
            )
            last = tables["end"][tag] if tables.get("end") else 1
            assert cell.probability == pytest.approx(
                sum(rest.values()) if i < 3 else last, rel=1e-5
            )


def test_forward_times_backward_gives_each_tags_probability(english):
    words = ["That", "is", "what", "her", "work", "does", "."]
    forward, backward = (english.explain(words, grid=g).columns for g in ("forward", "backward"))
    for i, token in enumerate(english.analyze(words)):
        logs = [c.score + backward[i][k].score for k, c in forward[i].items() if k[1] == token.tag]
        share = sum(math.exp(log - english.log_score(words)) for log in logs)
        assert share == pytest.approx(token.probability, abs=0.005)


def row_names(view):
    return [
        line.split()[0] for line in str(view).split("\n\n")[0].splitlines()[1:] if line[0] != " "
    ]


def test_rows_keep_the_order_of_the_given_tables():
    hmm = from_probabilities(**WEATHER)
    reopened = hmm_pos.Tagger.from_bytes(hmm.to_bytes())
    for tagger in hmm, reopened, hmm_pos.baum_welch(hmm, [["3", "1", "2"]], 1)[0]:
        views = [tagger.explain("3 1", grid=grid) for grid in (True, "forward", "backward")]
        assert all(row_names(view) == ["HOT", "COLD"] for view in [*views, tagger.emission_table()])
        assert list(tagger.transition_table()) == ["(start)", *tagger.transition_table().columns]
        assert tagger.transition_table().columns == ["HOT", "COLD"]


def test_no_row_of_zeros_is_shown():
    emissions = {"NNP": {"Janet": 0.5}, "MD": {"will": 0.3}, "DT": {"a": 0.5}}
    hmm = from_probabilities({"NNP": 0.3}, {"NNP": {"MD": 0.1}}, emissions, excerpt=True)
    grid = hmm.explain("Janet will", grid=True)
    assert row_names(grid) == ["NNP", "MD"] and "DT" not in grid.to_svg()
    assert grid.columns[0]["DT"].probability == 0
    assert row_names(hmm.emission_table(["will"])) == ["MD", "All"]
    assert hmm.emission_table().columns == ["Janet", "will", "a", "(other)"]


def test_explain_splits_a_string(english):
    assert str(english.explain("They can't fish.")) == str(
        english.explain(["They", "ca", "n't", "fish", "."])
    )


def test_a_grid_of_layered_states_has_rows_of_tags(english):
    words = ["That", "is", "what", "her", "work", "does", "."]
    tags = ["(start)", *tags_of(english.tag(words)), "(end)"]
    best, summed = (english.explain(words, grid=grid) for grid in (True, "forward"))
    on_path = [(k, c.back) for column in best.columns for k, c in column.items() if c.on_path]
    pairs = list(itertools.pairwise(tags))
    assert on_path == list(zip(pairs, [("(start)", "(start)"), *pairs], strict=False))
    total = sum(cell.probability for cell in summed.columns[-1].values())
    assert total == pytest.approx(math.exp(english.log_score(words)), rel=1e-3, abs=0)
    assert "=" not in str(best).split("Each cell")[0] and "sums to" in summed.to_svg()


def test_a_trigram_grid_has_pairs(monkeypatch):
    tagger = hmm_pos.train(TOY, preset="textbook")
    grid = tagger.explain(WORDS, grid=True)
    assert set(grid.columns[2]) == set(itertools.product(["MD", "VBP", "NN"], ["VB", "NN"]))
    for (b, c), cell in grid.columns[2].items():
        assert cell.score == pytest.approx(tagger.log_score(WORDS[:3], ["PRP", b, c]), rel=1e-5)
        assert cell.back == ("PRP", b)
    assert tagger.explain([], grid=True).columns == []
    monkeypatch.setattr("hmm_pos.explain.grid._MOST_CELLS", 1000)
    with pytest.raises(ValueError, match="1,000 cells"):
        tagger.explain(["zorb"] * 1000, grid=True)


def test_users_text_stays_text():
    word, tag = "<script>$x$\x1b[2J", "</td>&\u202e"
    hmm = from_probabilities({tag: 1}, {tag: {tag: 1}}, {tag: {word: 1}})
    grid, tables = hmm.explain([word] * 2, grid=True), [hmm.emission_table()]
    tables.append(hmm.transition_table(after=tag))
    for markup in grid._repr_svg_(), *(table._repr_html_() for table in tables):
        root = ElementTree.fromstring(markup)
        assert "</td>&\\u202e" in "".join(root.itertext())
        assert not any("script" in element.tag for element in root.iter())
    assert not any(set(str(view)) & {"\x1b", "\u202e"} for view in (grid, *tables))


@pytest.mark.parametrize("end", [False, True])
def test_samples_are_as_frequent_as_they_are_probable(end):
    tables, n = random_tables(random.Random(3), zeros=True, end=end), 20_000
    samples = from_probabilities(**tables).sample(n, seed=0, length=None if end else 2)
    counts = Counter(map(tuple, samples))
    for words in itertools.product("abc", repeat=2):
        for tags, p in paths(tables, words).items():
            found = counts[tuple(zip(words, tags, strict=True))]
            assert abs(found - n * p) <= 4.5 * math.sqrt(n * p)


def test_samples_follow_the_trigrams_and_end_as_the_corpus_does():
    samples = hmm_pos.train(TOY, preset="textbook", smoothing="mle").sample(300, seed=1)

    def trigrams(sentences):
        padded = [["", "", *tags_of(sentence), ""] for sentence in sentences]
        return {tuple(tags[i : i + 3]) for tags in padded for i in range(len(tags) - 2)}

    assert trigrams(samples) == trigrams(TOY)
    assert {token for s in samples for token in s} == {token for s in TOY for token in s}


def test_seeds_lengths_and_dead_ends():
    hmm = from_probabilities(**WEATHER)
    assert hmm.sample(3, seed=5) == hmm.sample(3, seed=5) != hmm.sample(3, seed=6)
    assert list(map(len, hmm.sample(2))) == [10, 10] and hmm.sample(0) == []
    with pytest.raises(ValueError, match="n must be"):
        hmm.sample(-1)
    with pytest.raises(ValueError, match="stops at 1 of its 2 words"):
        from_probabilities({"A": 1}, {}, {"A": {"a": 1}}, {"A": 1}).sample(1, length=2)
    with pytest.raises(ValueError, match="had not ended"):
        from_probabilities({"A": 1}, {"A": {"A": 1}}, {"A": {"a": 1}}, {}).sample(1)
