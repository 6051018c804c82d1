"""Peak memory of whole processes, as the input grows tenfold.

python benchmarks/memory.py [--tokens 10000000]

It writes about 1 GB of temporary files.
"""

import argparse
import sys
import tempfile
from itertools import count
from pathlib import Path

import suite
from timing import HMM_POS, run

LANGUAGE_MODEL = """
import hmm_pos, nltk.corpus
hmm_pos.NgramModel.train(nltk.corpus.brown.sents(), order=3, smoothing="kneser-ney")
"""
UNKNOWN_WORDS = """
import sys, hmm_pos
tagger = hmm_pos.load()
for start in range(0, int(sys.argv[1]), 20):
    tagger.tag([f"w{number:x}q" for number in range(start, start + 20)])
"""


def write(path, text, size, tokens, new_words):
    """Repeat a text of `size` tokens. With `new_words`, each copy brings 500 unseen ones."""
    serial = count()
    with open(path, "w", encoding="utf-8") as file:
        for _ in range(tokens // size + 1):
            file.write(text)
            file.writelines(f"w{next(serial):x}q{new_words}" for _ in range(500 * bool(new_words)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=10_000_000, help="the smaller size")
    small = parser.parse_args().tokens
    gold = suite.load("ewt-xpos", "train")
    words, size = suite.words_of(gold), sum(map(len, gold))
    vertical = "".join("\n".join(sentence) + "\n\n" for sentence in words)
    one_line = " ".join(vertical.split()) + " "
    tagged = "".join(" ".join("/".join(token) for token in sentence) + "\n" for sentence in gold)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path, tag = Path(folder, "input"), ["tag", "--jobs", "1", "--input-format"]
        cases = [
            ("`tag`, vertical", [*tag, "vertical"], vertical, "\n", small),
            (
                "`tag`, vertical, no blank lines",
                [*tag, "vertical"],
                one_line.replace(" ", "\n"),
                "\n",
                small,
            ),
            ("`tag`, tokens, all on one line", [*tag, "tokens"], one_line, " ", small),
            ("`tag`, raw text, all on one line", [*tag, "text"], one_line, " ", small),
            ("`train`, the same vocabulary", ["train", "-o", Path(folder, "m")], tagged, "", small),
        ]
        for title, arguments, text, new_words, tokens in cases:
            peaks = []
            for amount in tokens, 10 * tokens:
                write(path, text, size, amount, new_words)
                peaks.append(run([*HMM_POS, *arguments, path]).megabytes)
            rows.append([title, f"{tokens:,}", *(f"{peak:.0f}" for peak in peaks)])
    amounts = small // 20, small // 2
    peaks = [run([sys.executable, "-c", UNKNOWN_WORDS, amount]).megabytes for amount in amounts]
    rows.append(
        ["`Tagger.tag`, distinct unknown words", f"{amounts[0]:,}", *(f"{p:.0f}" for p in peaks)]
    )
    peak = run([sys.executable, "-c", LANGUAGE_MODEL]).megabytes
    rows.append(["`NgramModel`, trigrams of Brown", "all", f"{peak:.0f}", ""])
    suite.print_table(["Work", "Tokens", "Peak MB", "With ten times the tokens"], rows)


if __name__ == "__main__":
    main()
