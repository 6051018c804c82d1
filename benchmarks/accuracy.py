"""Accuracy on the suite, for hmm_pos and for the taggers that pip installs.

python benchmarks/accuracy.py [--slow] [--split dev] [--corpora ptb,hu-morph]
"""

import argparse
import re
import tempfile
from functools import partial
from pathlib import Path

import suite

import hmm_pos
from hmm_pos.integrations.cli.compare import measure
from hmm_pos.integrations.nltk import peers

# Their time grows with the square of the tag count, to an hour or more on these corpora.
TOO_SLOW = {("brown", "CRFsuite"), ("brown", "NLTK HMM"), ("hu-morph", "CRFsuite")}


class crfsuite:  # named like the functions in `peers`, and called as they are
    """A linear-chain CRF on words within two places, affixes and shape."""

    def __init__(self, sentences):
        import pycrfsuite

        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 100})
        for sentence in sentences:
            words, tags = zip(*sentence, strict=True)
            trainer.append(self.features(words), tags)
        self.tagger = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder, "model"))
            trainer.train(path)
            self.tagger.open(path)

    @staticmethod
    def features(words):
        padded = ["<s>"] * 2 + [word.lower() for word in words] + ["</s>"] * 2
        rows = []
        for i, word in enumerate(words):
            shape = "".join(
                "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c
                for c in word
            )
            rows.append(
                ["bias", "shape=" + re.sub(r"(.)\1+", r"\1", shape)]
                + [f"word{offset}={padded[i + offset]}" for offset in range(5)]
                + [f"suffix={padded[i + 2][-size:]}/{size}" for size in range(1, 5)]
                + [f"prefix={padded[i + 2][:size]}/{size}" for size in range(1, 4)]
            )
        return rows

    def tag_sents(self, sentences):
        return [list(zip(s, self.tagger.tag(self.features(s)), strict=True)) for s in sentences]


def confidence(training, gold):
    """The calibration error, and the share of errors in the least sure tenth of the tokens."""
    tagger = hmm_pos.train(training)
    tokens = sorted(
        (token.probability, token.tag != tag)
        for sentence in gold
        for token, (_, tag) in zip(tagger.analyze([w for w, _ in sentence]), sentence, strict=True)
    )
    errors = [wrong for _, wrong in tokens]
    caught = sum(errors[: len(errors) // 10]) / sum(errors)
    return hmm_pos.evaluate(tagger, gold).calibration_error, caught


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--split", choices=["dev", "test"], default="test", help="tune on dev; default: test"
    )
    parser.add_argument("--corpora", default=",".join(suite.NAMES), help="some of: %(default)s")
    parser.add_argument(
        "--slow", action="store_true", help="add NLTK's HMM and perceptron, and a CRF"
    )
    arguments = parser.parse_args()
    names = arguments.corpora.split(",")
    if not set(names) <= set(suite.NAMES):
        parser.error(f"--corpora takes some of: {','.join(suite.NAMES)}")
    trainers = {"hmm_pos": hmm_pos.train}
    trainers |= {f"hmm_pos, `{p}`": partial(hmm_pos.train, preset=p) for p in ("tnt", "textbook")}
    trainers |= peers.QUICK | (peers.SLOW | {"CRFsuite": crfsuite} if arguments.slow else {})

    results, confidences = {}, []
    for corpus in names:
        training, gold = suite.load(corpus, "train"), suite.load(corpus, arguments.split)
        confidences.append(confidence(training, gold))
        for name, trainer in trainers.items():
            if (corpus, name) not in TOO_SLOW:
                results[corpus, name] = measure(trainer, training, gold)
    for key in "accuracy", "known_accuracy", "unknown_accuracy":
        cells = {pair: f"{100 * result[key]:.2f}" for pair, result in results.items()}
        rows = [[name, *(cells.get((corpus, name), "") for corpus in names)] for name in trainers]
        suite.print_table([key.replace("_", " ").capitalize(), *names], rows)
    titles = "Calibration error", "Errors in the least sure tenth"
    rows = [[title, *(f"{100 * c[i]:.1f}" for c in confidences)] for i, title in enumerate(titles)]
    suite.print_table(["hmm_pos's confidence", *names], rows)


if __name__ == "__main__":
    main()
