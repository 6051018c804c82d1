"""What a model loses on spaCy's own tokens, such as French "au", which a treebank cuts in two.

python benchmarks/spacy_tokens.py fr fr_sequoia-ud-train.conllu [--split dev]

A token is scored if its span is a token of the gold, against the UPOS of that token's first word.
"""

import argparse
from pathlib import Path

import spacy
from suite import print_table

import hmm_pos
from hmm_pos.corpus.sentence import written

OURS = {"nlp": {"tokenizer": {"@tokenizers": "hmm_pos.Tokenizer.v1"}}}


def scores(found, gold):
    """`found` maps spans to UPOS; `gold` has each span's UPOS and whether it is several words."""
    shared = [
        (found[span] == upos, several) for span, (upos, several) in gold.items() if span in found
    ]
    fused = [right for right, several in shared if several]
    shares = len(shared) / len(gold), sum(right for right, _ in shared) / len(shared)
    return [f"{100 * share:.2f}" for share in (*shares, sum(fused) / max(len(fused), 1))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang")
    parser.add_argument("train", type=Path)
    parser.add_argument("--split", default="test")
    arguments = parser.parse_args()
    tagger = hmm_pos.train(hmm_pos.read_corpus(arguments.train))
    name = arguments.train.name.replace("train", arguments.split)
    sentences = list(hmm_pos.read_corpus(arguments.train.with_name(name)))
    text, placed = written(sentences)
    gold = {
        (token.start, token.end): (sentence[token.words.start][2], token.is_multiword)
        for sentence, tokens in zip(sentences, placed, strict=True)
        for token in tokens
    }
    rows = []
    for title, config in ("Our tokenizer", OURS), ("spaCy's tokenizer", {}):
        nlp = spacy.blank(arguments.lang, config=config)
        nlp.add_pipe("hmm_tagger").tagger = tagger
        doc = nlp(text)
        rows.append([title, *scores({(t.idx, t.idx + len(t)): t.pos_ for t in doc}, gold)])
    found = {}
    for sentence in doc.sents:
        tokens = [token for token in sentence if not token.is_space]
        tagged = tagger.tag([token.text for token in tokens], "upos")
        found |= {(t.idx, t.idx + len(t)): pair[1] for t, pair in zip(tokens, tagged, strict=True)}
    rows.append(["spaCy's tokens, each taken as one word", *scores(found, gold)])
    print_table([arguments.lang, "Tokens found", "UPOS", "UPOS of multiword tokens"], rows)


if __name__ == "__main__":
    main()
