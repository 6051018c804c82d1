"""What simplemma's dictionaries gain on gold tokens, and what Hungarian's costs.

The treebanks of UD 2.5 are found in the folder that HMM_POS_UD25 names.
docs/explanation/accuracy.md has the method.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from pipeline import path_of, read
from suite import print_table
from timing import HMM_POS, medians, race, run

import hmm_pos
from hmm_pos.evaluation.raw import raw_text

TREEBANKS = {
    "hu_szeged": "Hungarian-Szeged", "tr_imst": "Turkish-IMST", "ru_taiga": "Russian-Taiga",
    "fr_sequoia": "French-Sequoia", "gl_treegal": "Galician-TreeGal", "ga_idt": "Irish-IDT",
    "la_perseus": "Latin-Perseus", "sl_sst": "Slovenian-SST",
}  # fmt: skip
JOB_COPIES = 25  # of the Hungarian treebank's text, which makes about a million words


def scores(tagger, gold):
    """The percentage of words with the right lemma, and with the right UPOS."""
    hits = []
    for sentence in gold:
        tokens = tagger.analyze([word for word, *_ in sentence])
        for token, right, lemma in zip(tokens, sentence, sentence.lemmas, strict=True):
            has_lemma = token.lemma == lemma or not lemma
            hits.append((has_lemma, token.pos == right[2]))
    return [100 * statistics.fmean(layer) for layer in zip(*hits, strict=True)]


def gains():
    results = {}
    for name, title in TREEBANKS.items():
        corpus, gold = list(read(name, "train")), list(read(name, "test"))
        results[title] = [
            scores(hmm_pos.train(corpus, dictionary=dictionary, rescore=False), gold)
            for dictionary in (None, name.partition("_")[0])
        ]
    results["Mean"] = [
        list(map(statistics.mean, zip(*system, strict=True)))
        for system in zip(*results.values(), strict=True)
    ]
    rows = [
        [name, *(f"{without:.2f} / {own:.2f}" for without, own in zip(*pair, strict=True))]
        for name, pair in results.items()
    ]
    print_table(["Without / with", "Lemmas", "UPOS"], rows)


def costs():
    splits = "train", "dev", "test"
    text = "\n\n".join(raw_text(list(read("hu_szeged", split))) for split in splits)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.txt"), Path(folder, "large.txt")
        small.write_text(text, "utf-8")
        large.write_text(f"{text}\n\n" * JOB_COPIES, "utf-8")
        for title, flags in ("Without", []), ("With", ["--dictionary", "hu"]):
            model = Path(folder, f"{title}.hmm")
            training = run([*HMM_POS, "train", path_of("hu_szeged", "train"), "-o", model, *flags])
            [loading] = race({title: lambda m=model: lambda: hmm_pos.load(m)}, 5).values()
            tag = [*HMM_POS, "tag", "--jobs", 1, "-m", model, "--output-format", "conllu"]
            jobs = [medians([run([*tag, path]) for _ in range(5)]).cpu for path in (small, large)]
            sizes = f"{training.megabytes:.0f}", f"{model.stat().st_size / 1e6:.1f}"
            times = (f"{seconds:.2f}" for seconds in (loading, *jobs))
            rows.append([title, f"{training.cpu:.0f}", *sizes, *times])
    titles = "Training, s", "Peak MB", "File, MB", "Loading, s", "Small job, s", "Large job, s"
    print_table(["Hungarian", *titles], rows)


def main():
    parts = {"gains": gains, "costs": costs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()


if __name__ == "__main__":
    main()
