"""The bundled model: at home, away from home, and on text as people write it.

python benchmarks/english.py

spaCy's small and large models are compared where they are installed.
"""

from itertools import chain
from statistics import mean

import spacy
import suite
from spacy.tokens import Doc

import hmm_pos

PEERS = "en_core_web_sm", "en_core_web_lg"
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


def imperatives(tag_sents):
    """The share of the dev splits' words with Mood=Imp that are tagged VB."""
    gold = suite.ud("en_ewt", "dev") + suite.ud("en_gum", "dev")
    gold = [sentence for sentence in gold if any("Mood=Imp" in token[3] for token in sentence)]
    pairs = zip(chain(*tag_sents(suite.words_of(gold))), chain(*gold), strict=True)
    return 100 * mean(ours[1] == "VB" for ours, theirs in pairs if "Mood=Imp" in theirs[3])


def spacy_tagger(name):
    nlp = spacy.load(name, enable=["tok2vec", "tagger"])
    return lambda sentences: [
        [(token.text, token.tag_) for token in doc]
        for doc in nlp.pipe(Doc(nlp.vocab, words) for words in sentences)
    ]


def main():
    tagger = hmm_pos.load()
    golds = {"EWT test": suite.ud("en_ewt", "test"), "GUM dev": suite.ud("en_gum", "dev")}
    taggers = {"hmm_pos": tagger.tag_sents}
    taggers |= {f"`{name}`": spacy_tagger(name) for name in PEERS if spacy.util.is_package(name)}
    rows = [
        [
            name,
            *(f"{suite.accuracy(tag(suite.words_of(gold)), gold):.2f}" for gold in golds.values()),
            f"{imperatives(tag):.1f}",
        ]
        for name, tag in taggers.items()
    ]
    suite.print_table(["XPOS", *golds, "Imperatives"], rows)

    layers = "unknown_accuracy", "upos_accuracy", "feats_accuracy", "lemma_accuracy"
    results = {title: hmm_pos.evaluate(tagger, gold) for title, gold in golds.items()}
    rows = [[t, *(f"{100 * getattr(r, x):.2f}" for x in layers)] for t, r in results.items()]
    suite.print_table(["hmm_pos", "XPOS, unknown words", "UPOS", "Features", "Lemmas"], rows)

    gold = suite.load("ptb", "test")
    score = suite.accuracy(hmm_pos.pos_tag_sents(suite.words_of(gold)), gold)
    print(f"pos_tag on ptb test: {score:.2f}\n")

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
