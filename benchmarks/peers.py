"""From raw text, beside other tokenizers and taggers.

python benchmarks/peers.py [--plot docs/images/speed.svg]

It needs blingfire, ufal.udpipe, en_core_web_sm, and NLTK's punkt_tab and
averaged_perceptron_tagger_eng.
"""

import argparse
import gc
import gzip
import tempfile
from functools import cache, partial
from pathlib import Path

import blingfire
import nltk
import spacy
import suite
from jobs import english
from timing import race
from ufal import udpipe

ROUNDS = 5
SLOW_DOCS = 80  # the three slow taggers get only so many
UDPIPE_SENTENCES = 2000


@cache
def udpipe_model():
    """Its default architecture, trained for one pass: as fast as any, though less accurate."""
    source = suite.ud_path("en_ewt", "train")
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    with (gzip.open if source.suffix == ".gz" else open)(source, "rt", encoding="utf-8") as file:
        reader.setText(file.read())
    while len(sentences) < UDPIPE_SENTENCES and reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    options = "epochs=1", "iterations=1", udpipe.Trainer.NONE
    model = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(model)
        return udpipe.Model.load(str(Path(folder, "model")))


def makers():
    """By name: whether it tags, and a function that gives a fresh function of some docs."""

    def ours(columns):
        tagger = english().fresh()
        return lambda docs: tagger.annotate(docs, columns)

    def each(function):
        return lambda: lambda docs: list(map(function, docs))

    def piped(pipeline):
        return lambda docs: list(pipeline.pipe(docs))

    def nltk_tags(doc):
        return nltk.pos_tag_sents(map(nltk.word_tokenize, nltk.sent_tokenize(doc)))

    small = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    steps = udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE
    pipeline = udpipe.Pipeline(udpipe_model(), "tokenize", *steps, "conllu")
    return {
        "`str.split`": (False, each(str.split)),
        "hmm_pos, words alone": (False, lambda: ours(["start", "end"])),
        "BlingFire's tokenizer": (False, each(blingfire.text_to_words)),
        "spaCy's tokenizer": (False, lambda: piped(spacy.blank("en").tokenizer)),
        "hmm_pos, tags": (True, lambda: ours(["tag"])),
        "hmm_pos, tags, features and lemmas": (True, lambda: ours(None)),
        "NLTK's `word_tokenize` and `pos_tag`": (True, each(nltk_tags)),
        "`en_core_web_sm`, tags": (True, lambda: lambda docs: piped(small)(docs)),
        "UDPipe 1, tags, features and lemmas": (True, each(lambda doc: pipeline.process(doc))),
    }


def measure():
    """By name: whether it tags, and its tokens a second the first time and again."""
    setups, sizes, entries, made = {}, {}, makers(), []

    def first(make, docs):
        function = make()
        made[:] = [lambda: function(docs)]
        return made[0]

    for name, (tags, make) in entries.items():
        docs = english().docs[: SLOW_DOCS if tags and not name.startswith("hmm_pos") else None]
        setups[name, 0], setups[name, 1] = partial(first, make, docs), made.pop
        sizes[name] = len(english().fresh().annotate(docs, ["start"]))
    gc.freeze()
    seconds = race(setups, ROUNDS)
    return {
        name: (tags, *(sizes[name] / seconds[name, again] for again in (0, 1)))
        for name, (tags, _) in entries.items()
    }


def plot(results, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.1), layout="constrained")
    axes = figure.subplots()
    for row, (name, (_, *rates)) in enumerate(results.items()):
        color = "#1d4ed8" if name.startswith("hmm_pos") else "#52606d"
        for offset, rate, alpha in zip((-0.2, 0.2), rates, (1, 0.45), strict=True):
            bar = axes.barh(row + offset, rate / 1e6, 0.38, color=color, alpha=alpha)
            axes.bar_label(bar, [f"{rate / 1e6:.3g}"], padding=3, fontsize=8)
    axes.set_yticks(range(len(results)), [name.replace("`", "") for name in results])
    axes.axhline(sum(not tags for tags, *_ in results.values()) - 0.5, color="#9aa5b1", lw=0.8)
    axes.set_xlabel("Million tokens a second: with a cold cache (dark), and with a warm one (light)")
    axes.invert_yaxis()
    axes.margins(x=0.08)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None} if path.endswith(".svg") else None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", metavar="FILE")
    path, results = parser.parse_args().plot, measure()
    rows = [[name, *(f"{r / 1e6:.3g}" for r in rates)] for name, (_, *rates) in results.items()]
    suite.print_table(["Million tokens a second", "Cold cache", "Warm cache"], rows)
    if path:
        plot(results, path)


if __name__ == "__main__":
    main()
