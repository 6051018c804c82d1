"""The scores and speeds of a model alone, of its teacher, and of the taught model.

A treebank is named by its files' common start, as in data/sk_snk.
docs/explanation/accuracy.md has the method.
"""

import argparse
import random
import time
from glob import glob
from itertools import accumulate

from suite import print_table

import hmm_pos
from hmm_pos.integrations.transformers import fine_tune

BLOCK = 20  # sentences


def read(pattern):
    """The sentences of the files, with UPOS as their tags."""
    files = sorted(glob(f"{pattern}.conllu*"))
    sentences = [sentence for file in files for sentence in hmm_pos.read_corpus(file)]
    for sentence in sentences:
        sentence[:] = [(word, upos, upos, feats) for word, _, upos, feats in sentence]
        sentence.tags_are_xpos = False
    return sentences


def words_of(sentences):
    return [[token[0] for token in sentence] for sentence in sentences]


def divided(sentences, n_tagged):
    """Shuffled in blocks: the first so many words, and the rest without their tags."""
    blocks = [sentences[i : i + BLOCK] for i in range(0, len(sentences), BLOCK)]
    random.Random(0).shuffle(blocks)
    shuffled = [sentence for block in blocks for sentence in block]
    cut = sum(n <= n_tagged for n in accumulate(map(len, shuffled)))
    return shuffled[:cut], words_of(shuffled[cut:])


def scores(tag, gold):
    found = [token for sentence in tag(words_of(gold)) for token in sentence]
    pairs = list(zip(found, (token for sentence in gold for token in sentence), strict=True))
    hits = [sum((a[i] or "_") == b[i] for a, b in pairs) for i in (2, 3)]
    return " / ".join(f"{100 * n / len(pairs):.1f}" for n in hits)


def speed(tag, sentences):
    start = time.perf_counter()
    tag(sentences)
    return f"{sum(map(len, sentences)) / (time.perf_counter() - start):,.0f}"


def model_row(name, tagger, tests, text):
    def tag(sentences):
        return [[token[:4] for token in tagger.analyze(words)] for words in sentences]

    raw, cold = " ".join(map(" ".join, text)), hmm_pos.Tagger.from_bytes(tagger.to_bytes())
    cold.annotate("Unpack the tables.")
    return [name, *(scores(tag, test) for test in tests), speed(lambda _: cold.annotate(raw), text)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("--tagged", type=int, help="keep the tags of only so many words")
    parser.add_argument("--untagged", nargs="+", default=[], help="as data/fr_gsd-ud-dev")
    parser.add_argument("--test", nargs="+", default=[], help="further treebanks to score on")
    parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base")
    arguments = parser.parse_args()
    tagged, text = read(f"{arguments.treebank}-ud-train"), []
    if arguments.tagged:
        tagged, text = divided(tagged, arguments.tagged)
    text += [words for name in arguments.untagged for words in words_of(read(name))]
    tests = [read(f"{name}-ud-test") for name in (arguments.treebank, *arguments.test)]

    start = time.perf_counter()
    teacher = fine_tune(tagged, arguments.encoder)
    taught = hmm_pos.train(tagged, untagged=text, teacher=teacher)
    print(f"Teaching took {(time.perf_counter() - start) / 60:.1f} minutes.")
    # The teacher remembers what it has tagged, so it is timed on sentences with a new last word.
    unseen = [[*words, str(time.time())[-3:]] for words in text[:1000]]
    rows = [
        model_row("The model alone", hmm_pos.train(tagged), tests, text),
        ["The teacher", *(scores(teacher, test) for test in tests), speed(teacher, unseen)],
        model_row("The taught model", taught, tests, text),
    ]
    print_table(["UPOS / features", arguments.treebank, *arguments.test, "Words a second"], rows)


if __name__ == "__main__":
    main()
