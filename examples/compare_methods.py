"""For teachers: every smoothing and unknown-word method side by side, and a learning curve.

python examples/compare_methods.py [curve.png]

Needs NLTK's Treebank sample and the `plot` extra.
"""

import sys

from matplotlib.figure import Figure

import hmm_pos
from hmm_pos.integrations.nltk import tagged_sentences

SMOOTHING = [
    "mle",
    "add-lambda",
    "good-turing",
    "katz",
    "interpolation",
    "witten-bell",
    "kneser-ney",
]
UNKNOWN = ["good-turing", "good-turing-suffix", "weischedel", "suffix", "log-linear"]

sentences = list(tagged_sentences("treebank"))
training, test = sentences[:-400], sentences[-400:]
words = [[word for word, _ in sentence] for sentence in test]
gold = [token for sentence in test for token in sentence]


def accuracy(data, **options):
    tagged = hmm_pos.train(data, **options).tag_sents(words)
    found = [token for sentence in tagged for token in sentence]
    return 100 * sum(a == b for a, b in zip(found, gold, strict=True)) / len(gold)


# Count once; every model below is estimated from the same counts.
counts = hmm_pos.Counts(training)
print("The textbook HMM, by smoothing (rows) and unknown-word method (columns):\n")
print(" " * 14, *(f"{unknown:>19}" for unknown in UNKNOWN))
for smoothing in SMOOTHING:
    row = [accuracy(counts, preset="textbook", smoothing=smoothing, unknown=u) for u in UNKNOWN]
    print(f"{smoothing:14}", *(f"{score:19.2f}" for score in row))

models = {
    "default": {},
    "tnt": {"preset": "tnt"},
    "textbook": {"preset": "textbook"},
    "textbook, unsmoothed": {"preset": "textbook", "smoothing": "mle"},
    "most frequent tag": {"preset": "textbook", "order": 1, "unknown": "good-turing"},
}
parts = [training[: len(training) // share] for share in (32, 16, 8, 4, 2, 1)]
sizes = [sum(map(len, part)) for part in parts]
figure = Figure(figsize=(7, 4.5), layout="constrained")
axes = figure.subplots()
for name, options in models.items():
    axes.plot(sizes, [accuracy(part, **options) for part in parts], "o-", label=name)
axes.set(xscale="log", xlabel="Training tokens", ylabel="Accuracy, %", title="Penn Treebank sample")
axes.grid(alpha=0.3)
axes.legend()
path = sys.argv[1] if len(sys.argv) > 1 else "learning_curve.png"
figure.savefig(path)
print(f"\nThe learning curve is in {path}")
