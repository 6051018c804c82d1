"""The speed of whole jobs, and of each way in, beside a yardstick.

python benchmarks/speed.py [--only jobs,shell]
"""

import argparse
import platform
import random
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import suite
from jobs import as_text, english, grown, slovak
from timing import HMM_POS, first_and_again, medians, race, run, warm

import hmm_pos
from hmm_pos.integrations.nltk import peers

ROUNDS = 7
SHELL_TOKENS = 10_000_000
SAMPLE = 10  # the slower ways in get one in this many of a job's documents or sentences


def rate(tokens, seconds):
    return f"{tokens / seconds / 1e6:.3g}"


def row(work, tokens, seconds, peer, peer_seconds):
    """`seconds` has the time of the first pass, and of the second if there is one."""
    cells = [f"{rate(tokens, s)} ({peer_seconds / s:.2g}×)" for s in seconds]
    return [work, *[*cells, ""][:2], f"{peer} {rate(tokens, peer_seconds)}"]


def beside_unigram(work, job, function, sentences=None, rescore=True):
    """`function` takes a tagger. By default it is taken to go through the whole job."""
    sentences = sentences or job.sentences

    def setup():
        tagger = job.fresh(rescore)
        return lambda: function(tagger)

    *seconds, peer = first_and_again(setup, lambda: job.unigram.tag_sents(sentences), ROUNDS)
    return row(work, sum(map(len, sentences)), seconds, "unigram", peer)


def annotating(work, job, columns, rescore=True):
    return beside_unigram(work, job, lambda t: t.annotate(job.docs, columns), rescore=rescore)


def jobs():
    yield annotating("English, tags", english(), ["tag"])
    yield annotating("English, default columns", english(), None)
    yield annotating("English, tags, `rescore=False`", english(), ["tag"], rescore=False)
    yield annotating("Slovak, default columns", slovak(), None)


def long_job():
    job, long = english(), grown(english(), 10)

    def setup():
        tagger, size = job.fresh(), len(job.docs)
        starts = range(0, len(long.docs), size)
        return lambda: [len(tagger.annotate(long.docs[i : i + size])) for i in starts]

    seconds = race({"ours": setup, "peer": warm(job.unigram.tag_sents, job.sentences)}, 3)
    work = "English, default columns, ten times as long with a growing vocabulary"
    yield row(work, 10 * job.n_tokens, [seconds["ours"]], "unigram", 10 * seconds["peer"])


def columns():
    job = english()
    yield annotating("`annotate`, tags and probabilities", job, ["tag", "probability"])
    for method in "to_arrow", "to_pandas":
        work = f"`annotate`, default columns, `{method}`"
        yield beside_unigram(work, job, lambda t, m=method: getattr(t.annotate(job.docs), m)())


def tokens():
    job = english()
    yield beside_unigram("`tag_sents`", job, lambda tagger: tagger.tag_sents(job.sentences))
    work = "`tag`, sentence by sentence"
    yield beside_unigram(work, job, lambda tagger: list(map(tagger.tag, job.sentences)))
    some = job.sentences[::SAMPLE]
    work = "`analyze`, sentence by sentence"
    yield beside_unigram(work, job, lambda tagger: list(map(tagger.analyze, some)), some)


def drop_ins():
    import nltk

    sentences = english().sentences[::SAMPLE]
    texts, n_tokens = list(map(as_text, sentences)), sum(map(len, sentences))
    calls = {
        "`pos_tag`": (hmm_pos.pos_tag, sentences, "unigram", english().unigram.tag),
        "`word_tokenize`": (
            *(hmm_pos.word_tokenize, texts),
            *("NLTK's, without Punkt,", nltk.NLTKWordTokenizer().tokenize),
        ),
    }
    for name, (ours, given, peer, theirs) in calls.items():
        setups = {f: warm(lambda f=f, given=given: list(map(f, given))) for f in (ours, theirs)}
        seconds = race(setups, ROUNDS)
        work, _, cell, yardstick = row(name, n_tokens, [1, seconds[ours]], peer, seconds[theirs])
        yield [f"{work}, sentence by sentence", "", cell, yardstick]


def threads():
    job, copies = english(), 4

    def setup(n):
        tagger = job.fresh()
        return lambda: tagger.annotate(job.docs * copies, ["tag"], n)

    seconds = race({n: lambda n=n: setup(n) for n in (1, 2)}, ROUNDS, time.perf_counter)
    work = "`annotate`, tags, two threads, wall time"
    yield row(work, copies * job.n_tokens, [seconds[2]], "one thread", seconds[1])


def shell():
    job = english()
    long = grown(job, -(-SHELL_TOKENS // job.n_tokens))
    peer = (
        race({0: warm(job.unigram.tag_sents, job.sentences)}, 3)[0] * long.n_tokens / job.n_tokens
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("\n\n".join(long.docs), "utf-8")
        command = [*HMM_POS, "tag", path, "--jobs", 1]
        runs = [(run(command), run([*command, "--jobs", 2])) for _ in range(5)]
        one, two = map(medians, map(list, zip(*runs, strict=True)))
        work = "`hmm-pos tag`, raw text to `word/TAG`, whole process"
        yield row(work, long.n_tokens, [one.cpu], "unigram", peer)
        work = "The same with `--jobs 2`, wall time"
        yield row(work, long.n_tokens, [two.wall], "one job", one.wall)
        for name in "conllu", "parquet":
            output = Path(folder, f"tagged.{name}")
            usage = medians([run([*command, "-o", output, "--force"]) for _ in range(3)])
            yield row(f"The same to `.{name}`", long.n_tokens, [usage.cpu], "unigram", peer)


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
    yield row(work, n_tokens, [seconds["ours"]], "TnT on EWT test", seconds["peer"])


def spacy_component():
    import spacy

    texts, nlp = english().docs[::SAMPLE], spacy.blank("en")

    def tokenize():
        return [nlp.make_doc(text) for text in texts]

    def setup():
        fresh = spacy.blank("en", vocab=nlp.vocab)
        component, copies = fresh.add_pipe("hmm_tagger"), [tokenize(), tokenize()]
        component.tagger = english().fresh()
        return lambda: list(component.pipe(copies.pop()))

    *seconds, peer = first_and_again(setup, tokenize, ROUNDS)
    yield row("spaCy component", sum(map(len, tokenize())), seconds, "spaCy's tokenizer", peer)


def training():
    treebank = suite.load("ewt-xpos", "train")
    corpora = {
        "EWT's tags": list(map(list, treebank)),
        "the same with lemmas and spacing": treebank,
    }
    for name, corpus in corpora.items():
        trainers = {"ours": hmm_pos.train, "TnT": peers.tnt}
        seconds = race({k: lambda f=f, c=corpus: lambda: f(c) for k, f in trainers.items()}, 3)
        yield [f"Training, {name}", f"{seconds['ours']:.1f} s", "", f"TnT {seconds['TnT']:.1f} s"]


def start_up():
    calls = {
        "tokens": "pos_tag(['They', 'can', 'fish', '.'])",
        "raw text": "load().tag_text('They can fish.')",
    }
    for name, call in calls.items():
        programs = f"import hmm_pos; hmm_pos.{call}", "import numpy"
        runs = [[run([sys.executable, "-c", p]) for p in programs] for _ in range(3 * ROUNDS)]
        ours, numpy = map(medians, map(list, zip(*runs, strict=True)))
        yield [
            f"New process: import, load, tag {name}; wall time",
            f"{ours.wall * 1000:.0f} ms ({ours.wall / numpy.wall:.1f}× as long)",
            "",
            f"`import numpy` {numpy.wall * 1000:.0f} ms",
        ]


CASES = {
    case.__name__.replace("_", "-"): case
    for case in (
        *(jobs, long_job, columns, threads, tokens, drop_ins, unknown),
        *(spacy_component, shell, training, start_up),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(CASES), help="some of: %(default)s")
    names = parser.parse_args().only.split(",")
    if not set(names) <= set(CASES):
        parser.error(f"--only takes some of: {','.join(CASES)}")
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    rows = (row for name in names for row in CASES[name]())
    suite.print_table(["Million tokens a second", "Cold cache", "Warm cache", "Yardstick"], rows)


if __name__ == "__main__":
    main()
