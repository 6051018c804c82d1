"""Speed against NLTK's taggers and spaCy's tokenizer, with default options.

python benchmarks/speed.py [--only repeated,first-pass] [--plot docs/speed.svg]
"""

import argparse
import gc
import platform
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import suite
from timing import HMM_POS, medians, race, run, warm

import hmm_pos
from hmm_pos.integrations.nltk import peers
from hmm_pos.tagger import BUNDLED

ROUNDS = 15
FILE_TOKENS = 10_000_000


class Corpus:
    """A corpus of the suite, with our tagger and NLTK's unigram tagger trained on it."""

    def __init__(self, name):
        self.train, self.gold = suite.load(name, "train"), suite.load(name, "test")
        self.words = suite.words_of(self.gold)
        self.n_tokens = sum(map(len, self.words))
        self.ours, self.unigram = hmm_pos.train(self.train), peers.unigram(self.train)
        gc.freeze()  # or each full collection, during anyone's turn, would walk the corpus

    def accuracy(self, tagged):
        return f"{suite.accuracy(tagged, self.gold):.2f}"


corpus = cache(Corpus)


@cache
def tnt():
    return peers.tnt(corpus("ewt-xpos").train)


def rate(tokens, seconds):
    return f"{tokens / seconds / 1e6:.2f}M/s"


def against(work, setup, tagged, target, name="ewt-xpos", peer="unigram", rounds=ROUNDS):
    """A row of the table. `setup` must tag as many tokens as the corpus's test split has."""
    data = corpus(name)
    rival = data.unigram if peer == "unigram" else tnt()
    seconds = race({"ours": setup, "peer": warm(rival.tag_sents, data.words)}, rounds)
    return [
        work,
        rate(data.n_tokens, seconds["ours"]),
        tagged and data.accuracy(tagged),
        f"{peer} {rate(data.n_tokens, seconds['peer'])}",
        data.accuracy(rival.tag_sents(data.words)),
        f"{seconds['peer'] / seconds['ours']:.2f}×",
        target,
    ]


def repeated():
    for name, target in ("ewt-xpos", "2×"), ("brown", "1.8×"), ("hu-morph", "1.2×"):
        data = corpus(name)
        setup, tagged = warm(data.ours.tag_sents, data.words), data.ours.tag_sents(data.words)
        yield against(f"`tag_sents`, {name}, repeated text", setup, tagged, target, name)


def ceiling():
    """The same lookups and result lists, from a model that leaves the lattice nothing to do."""
    data = corpus("ewt-xpos")
    lookup = hmm_pos.train(data.train, order=1, lexicalized=False, max_candidates=1, recase=False)
    setup, tagged = warm(lookup.tag_sents, data.words), lookup.tag_sents(data.words)
    yield against("The ceiling: one candidate a word", setup, tagged, "")
    seconds = race({"ceiling": setup, "ours": warm(data.ours.tag_sents, data.words)}, ROUNDS)
    share = f"{seconds['ceiling'] / seconds['ours']:.2f}×"
    yield ["`tag_sents`, ewt-xpos, against the ceiling", "", "", "", "", share, ""]


def first_pass():
    data = corpus("ewt-xpos")
    saved = data.ours.to_bytes()

    def setup():
        tagger = hmm_pos.Tagger.from_bytes(saved)
        return lambda: tagger.tag_sents(data.words)

    yield against("`tag_sents`, ewt-xpos, first pass after loading", setup, setup()(), "1×")


def bundled():
    words, tagger = corpus("ewt-xpos").words, hmm_pos.load()
    setup = warm(tagger.tag_sents, words)
    yield against("Bundled, `tag_sents`, repeated text", setup, tagger.tag_sents(words), "1×")

    def one_by_one():
        return [hmm_pos.pos_tag(sentence) for sentence in words]

    yield against("Bundled, `pos_tag` sentence by sentence", warm(one_by_one), one_by_one(), "1.5×")


def unknown():
    words, tagger, generator = corpus("ewt-xpos").words, hmm_pos.load(), random.Random(0)

    def invent():
        return "".join(generator.choices("abcdefghijklmnopqrstuvwxyz", k=generator.randint(6, 10)))

    def setup():
        text = [[invent() for _ in sentence] for sentence in words]
        return lambda: tagger.tag_sents(text)

    yield against("Bundled, only distinct unknown words", setup, "", "5×", peer="TnT", rounds=7)


def analyze():
    data = corpus("ewt-xpos")
    for name, tagger in ("ewt-xpos", data.ours), ("bundled", hmm_pos.load()):

        def work(tagger=tagger):
            return [tagger.analyze(sentence) for sentence in data.words]

        yield against(f"`analyze`, {name}", warm(work), work(), "5×", peer="TnT", rounds=7)


def spacy_component():
    import spacy

    data, nlp = corpus("ewt-xpos"), spacy.blank("en")
    component = nlp.add_pipe("hmm_tagger")
    texts = [" ".join(sentence) for sentence in data.words]

    def tokenize():
        return [nlp.make_doc(text) for text in texts]

    def setup():
        list(component.pipe(tokenize()))
        docs = tokenize()
        return lambda: list(component.pipe(docs))

    seconds = race({"ours": setup, "peer": warm(tokenize)}, ROUNDS)
    tokens = sum(map(len, tokenize()))
    docs = component.pipe(spacy.tokens.Doc(nlp.vocab, sentence) for sentence in data.words)
    yield [
        "spaCy component, a doc for each sentence",
        rate(tokens, seconds["ours"]),
        data.accuracy([[(token.text, token.tag_) for token in doc] for doc in docs]),
        f"tokenizer {rate(tokens, seconds['peer'])}",
        "",
        f"{seconds['peer'] / seconds['ours']:.2f}×",
        "1×",
    ]


def shell():
    data = corpus("ewt-xpos")
    copies = -(-FILE_TOKENS // data.n_tokens)
    one, two, unigram = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        path.write_text("".join("\n".join(s) + "\n\n" for s in data.words) * copies, "utf-8")
        command = [*HMM_POS, "tag", "--input-format", "vertical", path]
        for _ in range(5):
            one.append(run(command))
            two.append(run([*command, "--jobs", 2]))
            unigram.append(race({"": warm(data.unigram.tag_sents, data.words)}, 5)[""] * copies)
    one, two, unigram, tokens = (
        medians(one),
        medians(two),
        sorted(unigram)[2],
        copies * data.n_tokens,
    )
    accuracy = data.accuracy(hmm_pos.load().tag_sents(data.words))
    work = "`hmm-pos tag`, vertical, 10M tokens, whole process"
    peer = f"unigram {rate(tokens, unigram)}", data.accuracy(data.unigram.tag_sents(data.words))
    yield [work, rate(tokens, one.cpu), accuracy, *peer, f"{unigram / one.cpu:.2f}×", "1×"]
    peer = f"one job {rate(tokens, one.wall)}", accuracy
    gain = f"{one.wall / two.wall:.2f}×"
    yield [
        "The same with `--jobs 2`, wall time",
        rate(tokens, two.wall),
        accuracy,
        *peer,
        gain,
        "1.7×",
    ]


def threads():
    data = corpus("ewt-xpos")
    halves, accuracy = [data.words * 20] * 2, data.accuracy(data.ours.tag_sents(data.words))
    with ThreadPoolExecutor(2) as pool:
        setups = {
            "one": warm(lambda: list(map(data.ours.tag_sents, halves))),
            "two": warm(lambda: list(pool.map(data.ours.tag_sents, halves))),
        }
        seconds = race(setups, 21, time.perf_counter)
    one, two = (rate(40 * data.n_tokens, seconds[name]) for name in ("one", "two"))
    gain = f"{seconds['one'] / seconds['two']:.2f}×"
    yield [
        "Two threads, ewt-xpos, wall time",
        two,
        accuracy,
        f"one thread {one}",
        accuracy,
        gain,
        "1.4×",
    ]


def training():
    for name in "ewt-xpos", "brown":
        data = corpus(name)
        trainers = {"ours": hmm_pos.train, "TnT": peers.tnt}
        seconds = race({k: lambda f=f, d=data: lambda: f(d.train) for k, f in trainers.items()}, 5)
        yield [
            f"Training, {name}",
            f"{seconds['ours']:.2f} s",
            data.accuracy(data.ours.tag_sents(data.words)),
            f"TnT {seconds['TnT']:.2f} s",
            data.accuracy(peers.tnt(data.train).tag_sents(data.words)),
            f"{seconds['TnT'] / seconds['ours']:.2f}×",
            "1×",
        ]


def start_up():
    programs = "import hmm_pos; hmm_pos.pos_tag(['They', 'can', 'fish', '.'])", "import numpy"
    runs = [[run([sys.executable, "-c", program]) for program in programs] for _ in range(ROUNDS)]
    ours, numpy = map(medians, map(list, zip(*runs, strict=True)))
    for clock in "cpu", "wall":
        mine, theirs = getattr(ours, clock), getattr(numpy, clock)
        work = f"New process: import, load, tag; {'CPU' if clock == 'cpu' else clock} time"
        peer = f"`import numpy` {theirs * 1000:.0f} ms"
        yield [
            work,
            f"{mine * 1000:.0f} ms",
            "",
            peer,
            "",
            f"{mine / theirs:.2f}× as long",
            "2× at most",
        ]
    more = f"{ours.megabytes - numpy.megabytes:.0f} MB more"
    peer = f"`import numpy` {numpy.megabytes:.0f} MB"
    yield ["The same, peak memory", f"{ours.megabytes:.0f} MB", "", peer, "", more, "60 at most"]


def plot(path):
    """Speed against accuracy, for taggers trained on ewt-xpos."""
    from accuracy import crfsuite
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    data = corpus("ewt-xpos")
    trainers = peers.QUICK | peers.SLOW | {"CRFsuite": crfsuite}
    taggers = {"hmm_pos": data.ours} | {name: train(data.train) for name, train in trainers.items()}
    seconds = race({name: warm(t.tag_sents, data.words) for name, t in taggers.items()}, 3)
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, tagger in taggers.items():
        point = (
            data.n_tokens / seconds[name],
            suite.accuracy(tagger.tag_sents(data.words), data.gold),
        )
        color = "#1d4ed8" if name == "hmm_pos" else "#52606d"
        axes.plot(*point, "o", color=color, markersize=8)
        below = name == "NLTK TnT"
        offset = (0, -16 if below else 8)
        axes.annotate(name, point, offset, textcoords="offset points", ha="center", color=color)
    axes.set(xscale="log", xlabel="Tokens a second, one core, repeated text", ylabel="Accuracy, %")
    axes.set_title("Penn tags on EWT test, all trained on EWT train")
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


CASES = {
    case.__name__.replace("_", "-"): case
    for case in (
        *(repeated, ceiling, first_pass, bundled, unknown, analyze),
        *(spacy_component, shell, threads, training, start_up),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(CASES), help="some of: %(default)s")
    parser.add_argument("--plot", type=Path, help="also draw speed against accuracy")
    arguments = parser.parse_args()
    names = arguments.only.split(",")
    if not set(names) <= set(CASES):
        parser.error(f"--only takes some of: {','.join(CASES)}")
    size = Path(BUNDLED).stat().st_size / 1e6
    print(
        f"Python {platform.python_version()}, {platform.machine()}; bundled model {size:.1f} MB\n"
    )
    header = ["Work", "hmm_pos", "Accuracy", "Peer", "Its accuracy", "Ratio", "Target"]
    suite.print_table(header, (row for name in names for row in CASES[name]()))
    if arguments.plot:
        plot(arguments.plot)


if __name__ == "__main__":
    main()
