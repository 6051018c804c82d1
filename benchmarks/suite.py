"""The corpora and splits that every benchmark uses.

NLTK's corpora are found through NLTK_DATA, and the Universal Dependencies files in the folder
that HMM_POS_UD names.
"""

import os
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import hmm_pos

NAMES = ("ptb", "brown", "ewt-xpos", "ewt-upos", "tr-upos", "hu-morph", "mt-xpos")
_UD = {
    "ewt-xpos": ("en_ewt", "xpos"),
    "ewt-upos": ("en_ewt", "upos"),
    "tr-upos": ("tr_imst", "upos"),
    "hu-morph": ("hu_szeged", "upos+feats"),
    "mt-xpos": ("mt_mudt", "xpos"),
}
# The corpus, and which of its sorted files, counted modulo a period, are dev and test.
_NLTK = {"ptb": ("treebank", 6, 2, 5), "brown": ("brown", 10, 4, 9)}

Sentences = list[list[tuple[str, ...]]]


def ud_path(treebank: str, split: str) -> Path:
    folder = os.environ.get("HMM_POS_UD") or sys.exit("Set HMM_POS_UD: see docs/development.md")
    path = Path(folder, f"{treebank}-ud-{split}.conllu")
    return path if path.exists() else path.with_suffix(".conllu.gz")


def ud(treebank: str, split: str, column: str = "all") -> Sentences:
    return list(hmm_pos.read_corpus(ud_path(treebank, split), column=column))


def load(name: str, split: str) -> Sentences:
    if name in _UD:
        treebank, column = _UD[name]
        return ud(treebank, split, column)
    import nltk.corpus

    from hmm_pos.integrations.nltk import tagged_sentences

    corpus, period, dev, test = _NLTK[name]
    splits = {dev: "dev", test: "test"}
    files = sorted(getattr(nltk.corpus, corpus).fileids())
    chosen = [file for i, file in enumerate(files) if splits.get(i % period, "train") == split]
    return list(tagged_sentences(corpus, fileids=chosen))


def words_of(sentences: Sentences) -> list[list[str]]:
    return [[token[0] for token in sentence] for sentence in sentences]


def accuracy(tagged: Sentences, gold: Sentences, layer: int = 1) -> float:
    """In percent: the tags of `tagged` against one layer of `gold`."""
    hits = [
        ours[1] == theirs[layer]
        for pair in zip(tagged, gold, strict=True)
        for ours, theirs in zip(*pair, strict=True)
    ]
    return 100 * sum(hits) / len(hits)


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    """As Markdown, ready for the docs."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(row), "|", flush=True)
    print()
