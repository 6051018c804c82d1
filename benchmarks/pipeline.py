"""From raw text to lemmas, beside the published scores of UDPipe and Stanza.

The eight treebanks of UD 2.5 are found in the folder that HMM_POS_UD25 names.
docs/explanation/accuracy.md has the method.
"""

import argparse
import math
import os
import statistics
import sys
import time
from pathlib import Path

from suite import print_table, ud
from timing import race, warm

import hmm_pos
from hmm_pos.dictionaries import code_of
from hmm_pos.evaluation.raw import evaluate_raw, raw_text

LAYERS = {
    "words": "Words", "sentences": "Sentences", "upos": "UPOS", "feats": "Features",
    "lemma": "Lemmas",
}  # fmt: skip
TITLES = {
    "fr_sequoia": "French-Sequoia", "gl_treegal": "Galician-TreeGal",
    "hu_szeged": "Hungarian-Szeged", "ga_idt": "Irish-IDT", "ko_gsd": "Korean-GSD",
    "mt_mudt": "Maltese-MUDT", "ru_taiga": "Russian-Taiga", "tr_imst": "Turkish-IMST",
}  # fmt: skip
# F1 on the test splits, in the order of LAYERS: UDPipe 1's (doc/manual_model_ud-2.5.t2t in
# ufal/udpipe), then Stanza 1.0's (_pages/v100performance.md in stanfordnlp/stanza).
PUBLISHED = {
    "fr_sequoia": ((99.1, 87.5, 96.1, 95.0, 96.9), (99.6, 88.8, 98.2, 97.6, 98.2)),
    "gl_treegal": ((98.7, 88.0, 91.1, 89.5, 92.5), (98.4, 89.2, 94.3, 93.4, 94.4)),
    "hu_szeged": ((99.8, 95.9, 90.6, 88.1, 88.5), (99.9, 97.0, 96.0, 93.8, 94.2)),
    "ga_idt": ((99.7, 97.5, 90.0, 77.7, 87.9), (99.8, 95.9, 93.9, 78.2, 91.8)),
    "ko_gsd": ((99.9, 93.9, 93.6, 99.6, 87.1), (99.9, 96.7, 96.2, 99.7, 92.7)),
    "mt_mudt": ((99.8, 86.3, 93.8, 100, 100), (99.9, 84.9, 95.8, 100, 100)),
    "ru_taiga": ((97.6, 76.0, 88.3, 77.0, 84.9), (97.1, 85.8, 92.2, 85.8, 89.3)),
    "tr_imst": ((98.3, 97.0, 91.6, 88.5, 90.0), (98.1, 97.6, 94.2, 92.1, 94.9)),
}  # fmt: skip


def path_of(treebank, split):
    folder = os.environ.get("HMM_POS_UD25") or sys.exit("Set HMM_POS_UD25: see docs/development.md")
    return next(Path(folder).glob(f"{treebank}-ud-{split}.conllu*"), None)


def read(treebank, split):
    path = path_of(treebank, split) or sys.exit(f"HMM_POS_UD25 has no {treebank}-ud-{split}.conllu")
    return hmm_pos.read_corpus(path)


def first_pass(tagger, text):
    """Annotating by a copy of the tagger that has not met this text."""

    def setup():
        fresh = hmm_pos.Tagger.from_bytes(tagger.to_bytes())
        fresh.annotate("Ready.")
        return lambda: fresh.annotate(text)

    return setup


def rate(words, seconds):
    return f"{float(f'{words / seconds:.2g}'):,.0f}"


def treebanks(names, split, with_dictionary):
    """Rows of scores, and rows of times."""
    scores, times = {}, []
    for name in names:
        if split == "dev" and not path_of(name, split):
            continue
        start = time.process_time()
        dictionary = code_of(name.partition("_")[0]) if with_dictionary else None
        tagger = hmm_pos.train(read(name, "train"), dictionary=dictionary)
        training = time.process_time() - start
        gold = list(read(name, split))
        result, text = evaluate_raw(tagger, gold), raw_text(gold)
        # As in the published figures, a layer that the treebank lacks is right for every word.
        if not any(token[3] != "_" for sentence in gold for token in sentence):
            result["feats"] = result["words"]
        if not any(sentence.lemmas for sentence in gold):
            result["lemma"] = result["words"]
        ours = [100 * result[layer].f1 if layer in result else math.nan for layer in LAYERS]
        title, theirs = TITLES[name], PUBLISHED[name]
        scores[title] = [ours, *theirs] if split == "test" else [ours]
        seconds = race({"new": first_pass(tagger, text), "old": warm(tagger.annotate, text)}, 3)
        rates = [rate(result["words"].found, s) for s in seconds.values()]
        times.append([title, f"{tagger.counts.n_tokens:,}", f"{training:.1f}", *rates])
    means = [
        list(map(statistics.mean, zip(*system, strict=True)))
        for system in zip(*scores.values(), strict=True)
    ]
    rows = [[title, *cells(systems, 1)] for title, systems in scores.items()]
    return [*rows, ["Mean", *cells(means, 2)]], times


def cells(systems, digits):
    return [" / ".join(f"{x:.{digits}f}" for x in layer) for layer in zip(*systems, strict=True)]


def english(split):
    layers = LAYERS | {"tag": "XPOS"}
    rows = []
    for title, treebank, part in ("EWT", "en_ewt", split), ("GUM", "en_gum", "dev"):
        result = evaluate_raw(hmm_pos.load(), ud(treebank, part))
        scores = [f"{100 * result[x].f1:.2f}" if x in result else "" for x in layers]
        rows.append([f"{title} {part}", *scores])
    print_table(["Bundled English", *layers.values()], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [*PUBLISHED, "english"]
    parser.add_argument("only", nargs="*", help=f"some of: {', '.join(everything)}")
    parser.add_argument("--dev", action="store_true", help="score the dev splits, for tuning")
    parser.add_argument("--no-dictionary", action="store_true", help="train on the treebank alone")
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - set(everything):
        parser.error(f"no benchmark is called {min(unknown)}; choose from {', '.join(everything)}")
    chosen, split = arguments.only or everything, "dev" if arguments.dev else "test"
    names = [name for name in PUBLISHED if name in chosen]
    scores, times = treebanks(names, split, not arguments.no_dictionary)
    if times:
        title = "Dev splits" if arguments.dev else "hmm_pos / UDPipe 1 / Stanza 1.0"
        print_table([title, *LAYERS.values()], scores)
        speeds = "Words a second, cold cache", "Warm cache"
        print_table(["hmm_pos", "Training words", "Seconds to train", *speeds], times)
    if "english" in chosen:
        english(split)


if __name__ == "__main__":
    main()
