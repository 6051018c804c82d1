"""No result depends on what is cached, or on which vector instructions run."""

import random

import pytest

import hmm_pos
from hmm_pos.data import BUNDLED
from hmm_pos.tagger import engine_of

from support.helpers import ROOT, python, tags_of


def results(tagger, text):
    columns = ["start", "word", "lemma", "tag", "feats", "known", "probability"]
    table = tagger.annotate(text, columns)
    sentences = tagger.tokenize(text)
    lemmas = [tagger.lemmatize(words) for words in sentences[::5]]
    return [table[name].tolist() for name in columns], tagger.tag_sents(sentences), lemmas


@pytest.mark.parametrize("limit", [0, 400_000, 700_000, 1_500_000])
def test_a_full_cache_changes_nothing(english, limit):
    generator = random.Random(limit)
    pages = (path.read_text("utf-8") for path in sorted((ROOT / "docs").rglob("*.md")))
    texts = [paragraph for page in pages for paragraph in page.split("\n\n")]
    texts += [text.upper() for text in texts[::7]] + [text.lower() for text in texts[::7]]
    generator.shuffle(texts)
    cramped = hmm_pos.load(BUNDLED)
    engine_of(cramped).runtime.tagging.cache_bytes = limit
    for text in texts:
        assert results(cramped, text) == results(english, text)


def test_avx2_changes_nothing(tmp_path, monkeypatch):
    program = f"""if True:
        import hmm_pos, pathlib
        text = pathlib.Path({str(ROOT / "docs/explanation/model.md")!r}).read_text("utf-8")
        table = hmm_pos.load().annotate(text, ["tag", "feats", "probability"])
        print([table[name].tolist() for name in table])"""
    with_avx2 = python(program, cwd=tmp_path)
    monkeypatch.setenv("HMM_POS_NO_AVX2", "1")
    assert python(program, cwd=tmp_path) == with_avx2


@pytest.mark.parametrize("n_tags", [200, 300, 1200])
def test_cached_transitions_give_the_best_path_for_any_number_of_states(n_tags):
    generator = random.Random(n_tags)

    def token():
        word = generator.randrange(n_tags // 2)
        return f"w{word:x}q", f"T{(2 * word + generator.randrange(5)) % n_tags}"

    corpus = [[token() for _ in range(6)] for _ in range(2 * n_tags)]
    tagger = hmm_pos.train(corpus + corpus[:99], rescore=False, beam=None, max_candidates=6)
    for sentence in corpus[::40]:
        words = [word for word, _ in sentence[:4] + corpus[generator.randrange(99)][2:]]
        ((best, _),) = tagger.n_best(words, 1)
        found = tags_of(tagger.tag(words))
        assert tagger.log_score(words, found) == pytest.approx(
            tagger.log_score(words, best), abs=1e-3
        )
