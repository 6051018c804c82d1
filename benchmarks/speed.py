"""The speed of each way in, beside a yardstick, with the bundled model and default options.

python benchmarks/speed.py [--only annotate,shell]
"""

import argparse
import platform
import random
import statistics
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import suite
from raw_text import as_text, brown
from timing import HMM_POS, after, medians, race, run, warm

import hmm_pos
from hmm_pos.data import BUNDLED
from hmm_pos.integrations.nltk import peers

ROUNDS = 15
FILE_TOKENS = 10_000_000


def rate(tokens, seconds):
    return f"{tokens / seconds / 1e6:.2f}M/s"


def row(work, tokens, seconds, peer, peer_seconds):
    ratio = f"{peer_seconds / seconds:.1f}×"
    return [work, rate(tokens, seconds), f"{peer} {rate(tokens, peer_seconds)}", ratio]


def repeated_and_new(work, function, given):
    """Two rows. `function` takes a tagger and the field of a half that `given` names."""
    data = brown()
    first, second = getattr(data.first, given), getattr(data.second, given)

    def new():
        tagger = hmm_pos.load(BUNDLED)
        function(tagger, first)
        return lambda: function(tagger, second)

    setups = {
        "repeated": warm(function, hmm_pos.load(), first),
        "unigram, repeated": warm(data.unigram.tag_sents, data.first.sentences),
        "new": new,
        "unigram, new": after(data.unigram.tag_sents, data.first.sentences, data.second.sentences),
    }
    seconds = race(setups, ROUNDS)
    for text, half in ("repeated", data.first), ("new", data.second):
        peer = seconds[f"unigram, {text}"]
        yield row(f"{work}; {text} text", half.n_tokens, seconds[text], "unigram", peer)


def annotate():
    for work, columns in ("tags", ["tag"]), ("all default columns", None):
        yield from repeated_and_new(
            f"`annotate`, {work}", lambda tagger, docs, c=columns: tagger.annotate(docs, c), "docs"
        )


def threads():
    data, tagger = brown(), hmm_pos.load()
    docs, tokens = data.first.docs * 10, data.first.n_tokens * 10
    setups = {n: warm(tagger.annotate, docs, ["tag"], n) for n in (1, 2)}
    seconds = race(setups, ROUNDS, time.perf_counter)
    work = "`annotate`, tags, two threads, wall time; repeated text"
    yield row(work, tokens, seconds[2], "one thread", seconds[1])


def tokens():
    yield from repeated_and_new("`tag_sents`", hmm_pos.Tagger.tag_sents, "sentences")
    yield from repeated_and_new(
        "`tag`, sentence by sentence", lambda tagger, s: list(map(tagger.tag, s)), "sentences"
    )


def shell():
    data = brown()
    sentences = data.first.sentences + data.second.sentences
    copies = -(-FILE_TOKENS // (data.first.n_tokens + data.second.n_tokens))
    n_tokens = copies * sum(map(len, sentences))
    inputs = {
        "raw text": ("text", "\n\n".join(data.first.docs + data.second.docs) + "\n\n"),
        "a vertical file": ("vertical", "".join("\n".join(s) + "\n\n" for s in sentences)),
    }
    for name, (layout, text) in inputs.items():
        one, two, unigram = [], [], []
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "text")
            path.write_text(text * copies, "utf-8")
            command = [*HMM_POS, "tag", "--input-format", layout, "--output-format", "tsv", path]
            for _ in range(5):
                one.append(run(command))
                two.append(run([*command, "--jobs", 2]))
                unigram.append(race({0: warm(data.unigram.tag_sents, sentences)}, 1)[0] * copies)
        work = f"`hmm-pos tag`, {name} to TSV, 10M tokens, whole process"
        yield row(work, n_tokens, medians(one).cpu, "unigram", statistics.median(unigram))
        work = "The same with `--jobs 2`, wall time"
        yield row(work, n_tokens, medians(two).wall, "one job", medians(one).wall)


@cache
def ewt():
    """NLTK's TnT, trained on EWT, and the words of its test split."""
    words = suite.words_of(suite.load("ewt-xpos", "test"))
    return peers.tnt(suite.load("ewt-xpos", "train")), words, sum(map(len, words))


def unknown():
    (tnt, words, n_tokens), generator = ewt(), random.Random(0)

    def invent():
        return "".join(generator.choices("abcdefghijklmnopqrstuvwxyz", k=generator.randint(6, 10)))

    def setup():
        text = [[invent() for _ in sentence] for sentence in words]
        return lambda: hmm_pos.load().tag_sents(text)

    seconds = race({"ours": setup, "peer": warm(tnt.tag_sents, words)}, ROUNDS)
    work = "`tag_sents`, only distinct unknown words"
    yield row(work, n_tokens, seconds["ours"], "TnT on EWT test", seconds["peer"])


def analyze():
    (tnt, words, n_tokens), tagger = ewt(), hmm_pos.load()
    ours = warm(lambda: list(map(tagger.analyze, words)))
    seconds = race({"ours": ours, "peer": warm(tnt.tag_sents, words)}, ROUNDS)
    yield row(
        "`analyze`, EWT test; repeated text", n_tokens, seconds["ours"], "TnT", seconds["peer"]
    )


def spacy_component():
    import spacy

    nlp = spacy.blank("en")
    component = nlp.add_pipe("hmm_tagger")
    texts = list(map(as_text, ewt()[1]))

    def tokenize():
        return [nlp.make_doc(text) for text in texts]

    def setup():
        list(component.pipe(tokenize()))
        docs = tokenize()
        return lambda: list(component.pipe(docs))

    seconds = race({"ours": setup, "peer": warm(tokenize)}, ROUNDS)
    work = "spaCy component, a doc for each sentence of EWT test; repeated text"
    yield row(work, sum(map(len, tokenize())), seconds["ours"], "tokenizer", seconds["peer"])


def training():
    treebank = suite.load("ewt-xpos", "train")
    corpora = {
        "ewt-xpos": list(map(list, treebank)),
        "the same with its lemmas and spacing": treebank,
        "brown": suite.load("brown", "train"),
    }
    for name, corpus in corpora.items():
        trainers = {"ours": hmm_pos.train, "TnT": peers.tnt}
        seconds = race({k: lambda f=f, c=corpus: lambda: f(c) for k, f in trainers.items()}, 5)
        ours, theirs = seconds.values()
        yield [f"Training, {name}", f"{ours:.1f} s", f"TnT {theirs:.1f} s", f"{theirs / ours:.1f}×"]


def start_up():
    calls = {
        "tokens": "pos_tag(['They', 'can', 'fish', '.'])",
        "raw text": "load().tag_text('They can fish.')",
    }
    for name, call in calls.items():
        programs = f"import hmm_pos; hmm_pos.{call}", "import numpy"
        runs = [[run([sys.executable, "-c", p]) for p in programs] for _ in range(2 * ROUNDS)]
        ours, numpy = map(medians, map(list, zip(*runs, strict=True)))
        yield [
            f"New process: import, load, tag {name}; wall time",
            f"{ours.wall * 1000:.0f} ms, {ours.megabytes:.0f} MB",
            f"`import numpy` {numpy.wall * 1000:.0f} ms, {numpy.megabytes:.0f} MB",
            f"{ours.wall / numpy.wall:.1f}× as long",
        ]


CASES = {
    case.__name__.replace("_", "-"): case
    for case in (
        *(annotate, threads, tokens, shell, unknown),
        *(analyze, spacy_component, training, start_up),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(CASES), help="some of: %(default)s")
    names = parser.parse_args().only.split(",")
    if not set(names) <= set(CASES):
        parser.error(f"--only takes some of: {','.join(CASES)}")
    size = Path(BUNDLED).stat().st_size / 1e6
    print(
        f"Python {platform.python_version()}, {platform.machine()}; bundled model {size:.1f} MB\n"
    )
    rows = (row for name in names for row in CASES[name]())
    suite.print_table(["Work", "hmm_pos", "Yardstick", "Ratio"], rows)


if __name__ == "__main__":
    main()
