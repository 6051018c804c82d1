"""The bundled model: at home, away from home, on raw text and on text as people write it.

python benchmarks/english.py

`en_core_web_sm` is compared where it is installed.
"""

import gzip
import re
from itertools import accumulate

import spacy
import suite
from spacy.tokens import Doc

import hmm_pos

TYPOGRAPHIC = {"--": "—", "...": "…"}


def with_quotes(words, opening, closing):
    """Straight double quotes take turns to open and close, except at the end of a sentence."""
    result, inside = [], False
    for i, word in enumerate(words):
        if word == '"':
            word = closing if inside or i == len(words) - 1 else opening
            inside = not inside
        result.append(word)
    return result


def typographic(words):
    return [TYPOGRAPHIC.get(word, word).replace("'", "’") for word in with_quotes(words, "“", "”")]


REWRITES = {
    "As written": list,
    "lower case": lambda words: [word.lower() for word in words],
    "CAPITALS": lambda words: [word.upper() for word in words],
    "Title Case": lambda words: [word[:1].upper() + word[1:].lower() for word in words],
    "Typographic": typographic,
    "NLTK's quotes": lambda words: with_quotes(words, "``", "''"),
}


def raw_texts(treebank, split):
    path = suite.ud_path(treebank, split)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return re.findall(r"^# text = (.*)$", content.decode(), re.MULTILINE)


def spans(tagged):
    """Each token's tag and place, counting characters other than spaces."""
    ends = list(accumulate((len("".join(token[0].split())) for token in tagged), initial=0))
    return {(ends[i], ends[i + 1], token[1]) for i, token in enumerate(tagged) if token[0].strip()}


def raw_f1(nlp, texts, gold):
    """A token counts if spaCy's tokenizer finds it and its tag is right."""
    ours = [spans([(token.text, token.tag_) for token in doc]) for doc in nlp.pipe(texts)]
    theirs = list(map(spans, gold))
    hits = sum(len(a & b) for a, b in zip(ours, theirs, strict=True))
    return 200 * hits / (sum(map(len, ours)) + sum(map(len, theirs)))


def main():
    tagger, nlp = hmm_pos.load(), spacy.blank("en")
    nlp.add_pipe("hmm_tagger")
    peer = None
    if spacy.util.is_package("en_core_web_sm"):
        peer = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    rows = []
    for title, *where in ("EWT test", "en_ewt", "test"), ("GUM dev", "en_gum", "dev"):
        gold, texts = suite.ud(*where), raw_texts(*where)
        result = hmm_pos.evaluate(tagger, gold)
        scores = [
            result.accuracy,
            result.unknown_accuracy,
            result.upos_accuracy,
            result.feats_accuracy,
        ]
        raw = f"{raw_f1(nlp, texts, gold):.2f}"
        rows.append([title, "hmm_pos", *(f"{100 * score:.2f}" for score in scores), raw])
        if peer is not None:
            docs = peer.pipe(Doc(peer.vocab, words) for words in suite.words_of(gold))
            score = suite.accuracy([[(token.text, token.tag_) for token in d] for d in docs], gold)
            raw = f"{raw_f1(peer, texts, gold):.2f}"
            rows.append([title, "`en_core_web_sm`", f"{score:.2f}", "", "", "", raw])
    gold = suite.load("ptb", "test")
    score = suite.accuracy(hmm_pos.pos_tag_sents(suite.words_of(gold)), gold)
    rows.append(["ptb test", "`hmm_pos.pos_tag`", f"{score:.2f}", "", "", "", ""])
    header = [
        "Text",
        "Tagger",
        "XPOS",
        "XPOS, unknown words",
        "UPOS",
        "Features",
        "XPOS F1, raw text",
    ]
    suite.print_table(header, rows)

    gold, training = suite.load("ewt-xpos", "dev"), suite.load("ewt-xpos", "train")
    taggers = {
        "Bundled": tagger,
        "Trained on ewt-xpos": hmm_pos.train(training),
        "The same, `recase` and `respell` off": hmm_pos.train(
            training, recase=False, respell=False
        ),
    }
    versions = [list(map(rewrite, suite.words_of(gold))) for rewrite in REWRITES.values()]
    rows = [
        [name, *(f"{suite.accuracy(model.tag_sents(text), gold):.2f}" for text in versions)]
        for name, model in taggers.items()
    ]
    suite.print_table(["EWT dev, XPOS", *REWRITES], rows)


if __name__ == "__main__":
    main()
