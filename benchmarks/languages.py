"""What a further treebank gains and costs, joined as it is and in the main one's conventions.

A treebank is named by its files' common start, as in data/fr_sequoia. Training uses the train and
dev splits. docs/explanation/accuracy.md has the method.
"""

import argparse
from glob import glob

from suite import print_table

import hmm_pos
from hmm_pos.language_corpus import MainTreebank


def read(treebank, *splits):
    """The sentences, with UPOS as their tags."""
    files = [file for split in splits for file in glob(f"{treebank}-ud-{split}.conllu*")]
    sentences = [sentence for file in files for sentence in hmm_pos.read_corpus(file)]
    for sentence in sentences:
        sentence[:] = [(word, upos, upos, feats) for word, _, upos, feats in sentence]
        sentence.tags_are_xpos = False
    return sentences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("main")
    parser.add_argument("further")
    arguments = parser.parse_args()
    first, second = (read(name, "train", "dev") for name in (arguments.main, arguments.further))
    corpora = {
        "The main one alone": first,
        "Joined as they are": first + second,
        "In the main one's conventions": first
        + list(MainTreebank(first).adopted(read(arguments.further, "train", "dev"))),
    }
    tests = [read(name, "test") for name in (arguments.main, arguments.further)]
    rows = []
    for name, corpus in corpora.items():
        tagger = hmm_pos.train(corpus)
        rows.append([name, *(hmm_pos.evaluate(tagger, test).summary for test in tests)])
    print_table(["Trained on", "The main test split", "The further test split"], rows)


if __name__ == "__main__":
    main()
