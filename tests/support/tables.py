"""HMMs as plain tables, and their probabilities by multiplying out. It imports no hmm_pos."""

import itertools
import math

WEATHER = {
    "start": {"HOT": 0.8, "COLD": 0.2},
    "transitions": {"HOT": {"HOT": 0.6, "COLD": 0.4}, "COLD": {"HOT": 0.5, "COLD": 0.5}},
    "emissions": {"HOT": {"1": 0.2, "2": 0.4, "3": 0.4}, "COLD": {"1": 0.5, "2": 0.4, "3": 0.1}},
}


def random_tables(generator, zeros=False, end=False, tags="XYZ", words="abc"):
    def row(keys):
        weights = [generator.random() * (not zeros or generator.random() < 0.6) for _ in keys]
        weights[generator.randrange(len(keys))] += 0.1
        return {key: weight / sum(weights) for key, weight in zip(keys, weights, strict=True)}

    transitions = {tag: row([*tags, *["end"] * end]) for tag in tags}
    return {
        "start": row(tags),
        "transitions": transitions,
        "emissions": {tag: row(words) for tag in tags},
        "end": {tag: transitions[tag].pop("end") for tag in tags} if end else None,
    }


def joint(tables, words, tags, ended=True):
    return math.prod([
        tables["start"][tags[0]],
        *(tables["transitions"][a][b] for a, b in itertools.pairwise(tags)),
        *(tables["emissions"][tag][word] for word, tag in zip(words, tags, strict=True)),
        tables["end"][tags[-1]] if ended and tables.get("end") else 1,
    ])  # fmt: skip


def paths(tables, words, ended=True):
    every = itertools.product(tables["emissions"], repeat=len(words))
    return {tags: joint(tables, words, tags, ended) for tags in every}
