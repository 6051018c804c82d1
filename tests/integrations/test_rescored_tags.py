"""The library, the shell, spaCy and NLTK all give the rescorer's tags."""

import json
from pathlib import Path

import pytest
import spacy

import hmm_pos
from hmm_pos.integrations.nltk import HMMTagger

from support.distant import distant
from support.helpers import tags_of


def test_every_way_in_gives_the_rescored_tags(cli):
    tagger, gold = hmm_pos.train(distant(1000)), distant(300, 2)
    sentences, expected = [[word for word, _ in own] for own in gold], list(map(tags_of, gold))
    lines = list(map(" ".join, sentences))
    tagger.save("m.hmm")
    Path("a.txt").write_text("\n".join(lines), "utf-8")
    nlp = spacy.blank("xx")
    nlp.add_pipe("hmm_tagger", config={"model": "m.hmm"})
    output = cli("tag a.txt -m m.hmm --lines --output-format jsonl").stdout
    assert [tags_of(tagger.tag(words)) for words in sentences] == expected
    assert list(map(tags_of, HMMTagger.load("m.hmm").tag_sents(sentences))) == expected
    assert [[token.tag for token in tagger.analyze(words)] for words in sentences] == expected
    assert [tagger.n_best(words, 1)[0][0] for words in sentences] == expected
    assert [[token.tag_ for token in doc] for doc in nlp.pipe(lines)] == expected
    assert [json.loads(line)["tags"] for line in output.splitlines()] == expected
    table = tagger.annotate(lines, ["tag", "probability"], threads=2)
    tokens = [token for words in sentences for token in tagger.analyze(words)]
    assert table["tag"].tolist() == [token.tag for token in tokens]
    assert table["probability"] == pytest.approx([token.probability for token in tokens])
