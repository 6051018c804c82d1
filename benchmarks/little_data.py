"""Learning curves from a few tagged sentences: alone, with untagged text, and with a word list.

python benchmarks/little_data.py [--split dev] [--corpora mt-xpos] [--plot FILE]

docs/explanation/accuracy.md has the method.
"""

import argparse
import logging
from collections import defaultdict

import suite

import hmm_pos

CORPORA = {"ewt-xpos": "English", "tr-upos": "Turkish", "mt-xpos": "Maltese"}
SIZES = (50, 100, 200, 500, 1000)
HELPS = ("Tagged only", "Untagged text", "Word list", "Both")


def word_list(corpus):
    tags = defaultdict(set)
    for word, tag in (token for sentence in corpus for token in sentence):
        tags[word].add(tag)
    return tags


def curve(name, split, sizes):
    """By size, a result for each of HELPS."""
    corpus, gold = suite.load(name, "train"), suite.load(name, split)
    listed = {"word_list": word_list(corpus)}
    for size in (size for size in sizes if size < len(corpus)):
        text = {"untagged": suite.words_of(corpus[size:])}
        taggers = (hmm_pos.train(corpus[:size], **h) for h in ({}, text, listed, text | listed))
        yield size, [hmm_pos.evaluate(tagger, gold) for tagger in taggers]


def whole(name, split):
    """A whole training split, alone and with the other split's words as untagged text."""
    corpus, gold = suite.load(name, "train"), suite.load(name, split)
    text = suite.words_of(suite.load(name, "test" if split == "dev" else "dev"))
    taggers = hmm_pos.train(corpus), hmm_pos.train(corpus, untagged=text)
    return [f"{suite.accuracy(t.tag_sents(suite.words_of(gold)), gold):.2f}" for t in taggers]


def plot(curves, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3 * len(curves), 3.2), layout="constrained")
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for axes, (title, results) in zip(panels, curves.items(), strict=True):
        for i, label in enumerate(HELPS):
            axes.plot(results.keys(), [100 * r[i].accuracy for r in results.values()], label=label)
        axes.set(title=title, xscale="log", xlabel="Tagged sentences")
        axes.set_xticks(list(results), list(map(str, results)))
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Accuracy, %")
    panels[-1].legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None} if path.endswith(".svg") else None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--corpora", nargs="+", choices=suite.NAMES, default=list(CORPORA))
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--plot", metavar="FILE")
    given = parser.parse_args()
    logging.getLogger("hmm_pos").setLevel(logging.ERROR)  # every list brings some new tags
    curves = {CORPORA.get(n, n): dict(curve(n, given.split, given.sizes)) for n in given.corpora}
    rows = [
        [
            f"{title}, {size:,}",
            *(f"{100 * r.accuracy:.1f} ({100 * r.calibration_error:.1f})" for r in results),
        ]
        for title, points in curves.items()
        for size, results in points.items()
    ]
    suite.print_table(["Sentences", *HELPS], rows)
    if given.plot:
        plot(curves, given.plot)
    scores = zip(*(whole(name, given.split) for name in suite.NAMES), strict=True)
    rows = [[title, *row] for title, row in zip(HELPS, scores, strict=False)]
    suite.print_table(["Whole corpus", *suite.NAMES], rows)


if __name__ == "__main__":
    main()
