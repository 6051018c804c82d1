"""Words and sentences of any UD treebanks, with and without the rescorer, and hard-wrapped.

Each treebank's test split is found beside its training split.
docs/explanation/accuracy.md has the method.
"""

import argparse
import textwrap
from itertools import accumulate, pairwise
from pathlib import Path

from suite import print_table

import hmm_pos
from hmm_pos.corpus.passages import Passage
from hmm_pos.evaluation.raw import Score, evaluate_raw

WIDTH = 40  # characters


def sentence_spans(text, starts):
    """As offsets among the characters that are not whitespace, which wrapping leaves alone."""
    visible = [0, *accumulate(not character.isspace() for character in text)]
    return set(pairwise(visible[start] for start in [*starts, len(text)]))


def wrapped_score(tagger, gold):
    text, starts, _ = Passage.of(gold)
    paragraphs = (textwrap.fill(part, WIDTH, break_on_hyphens=False) for part in text.split("\n\n"))
    wrapped = "\n\n".join(paragraphs)
    table = tagger.annotate(wrapped, ["sentence", "start"])
    firsts = dict(zip(table["sentence"][::-1].tolist(), table["start"][::-1].tolist(), strict=True))
    found, expected = sentence_spans(wrapped, sorted(firsts.values())), sentence_spans(text, starts)
    return Score(len(found & expected), len(found), len(expected))


def row(path, split):
    tagger = hmm_pos.train(hmm_pos.read_corpus(path))
    first_pass = hmm_pos.train(tagger.counts, rescore=False)
    gold = list(hmm_pos.read_corpus(path.with_name(path.name.replace("-train", f"-{split}"))))
    result = evaluate_raw(tagger, gold)
    scores = [result["words"], evaluate_raw(first_pass, gold)["sentences"], result["sentences"]]
    scores.append(wrapped_score(tagger, gold))
    return [path.name.partition("-")[0], *(f"{100 * score.f1:.1f}" for score in scores)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", nargs="+", type=Path, help="as got_proiel-ud-train.conllu")
    parser.add_argument("--dev", action="store_true", help="score the dev splits, for tuning")
    arguments = parser.parse_args()
    rows = [row(path, "dev" if arguments.dev else "test") for path in arguments.train]
    print_table(["F1", "Words", "Sentences, first pass", "Rescored", "Wrapped"], rows)


if __name__ == "__main__":
    main()
