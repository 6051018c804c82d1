"""Rebuild the bundled English model. docs/model-card.md says what this needs.

python scripts/build_english.py
"""

import argparse
import os
import re
from pathlib import Path

import masc
from contacts import Inventor

import hmm_pos
from hmm_pos.integrations.nltk import tagged_sentences

ROOT = Path(__file__).resolve().parent.parent
TEACHER = "en_core_web_trf"
CANDIDATE_RATIO = 0.007  # with 395 states, the default keeps many variants that never win
EMOTICON = re.compile(r"[:;=]-?[()DPp/]+")
LONG_SENTENCE = 6  # words; shorter ones, such as "Thank you .", recur by chance

Sentence = list[tuple[str, ...]]


def read_ud(name: str) -> list[Sentence]:
    path = Path(os.environ["HMM_POS_UD"], f"{name}.conllu")
    return list(hmm_pos.read_corpus(path if path.exists() else f"{path}.gz"))


def fingerprint(sentence: Sentence) -> str:
    """The same for a sentence however it was tokenised, cased or punctuated."""
    return re.sub(r"-[lr][rcs]b-|[\W_]", "", "".join(token[0] for token in sentence).lower())


def without_benchmark_text(sentences: list[Sentence], held_out: set[str]) -> list[Sentence]:
    return [
        sentence
        for sentence in sentences
        if sum(token[0][0].isalnum() for token in sentence) < LONG_SENTENCE
        or fingerprint(sentence) not in held_out
    ]


def with_layers(sentences: list[Sentence], model: hmm_pos.Tagger) -> list[Sentence]:
    """Fill in UPOS and features around the teacher's Penn tags, in EWT's conventions."""
    layered: list[Sentence] = []
    tags = set(model.tags)
    for sentence in sentences:
        # The teacher takes an emoticon for a full stop; EWT has a tag for it.
        allowed = {
            i: tag
            for i, (word, tag) in enumerate(sentence)
            if tag in tags and not EMOTICON.fullmatch(word)
        }
        tokens = model.analyze([word for word, _ in sentence], allowed)
        layered.append([(token.word, token.tag, token.pos, token.morph) for token in tokens])
    return layered


def without_contacts(sentences: list[Sentence]) -> list[Sentence]:
    inventor = Inventor({token[0] for sentence in sentences for token in sentence})
    return [
        [
            (word, *token[1:])
            for word, token in zip(
                inventor.replace([t[0] for t in sentence]), sentence, strict=True
            )
        ]
        for sentence in sentences
    ]


def training_sentences(labels: Path) -> list[Sentence]:
    benchmarks = [read_ud(name) for name in ("en_ewt-ud-dev", "en_ewt-ud-test", "en_gum-ud-dev")]
    benchmarks += [tagged_sentences("treebank"), tagged_sentences("brown")]
    held_out = {fingerprint(sentence) for corpus in benchmarks for sentence in corpus}
    ewt = without_benchmark_text(read_ud("en_ewt-ud-train"), held_out)
    taught = without_benchmark_text(masc.labelled_sentences(TEACHER, labels), held_out)
    for name, corpus in ("EWT", ewt), ("MASC", taught):
        print(f"{name}: {sum(map(len, corpus)):,} tokens in {len(corpus):,} sentences")
    return without_contacts(ewt + with_layers(taught, hmm_pos.train(ewt)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "hmm_pos/data/english.hmm")
    parser.add_argument(
        "--labels",
        type=Path,
        default=ROOT / f"build/masc-{TEACHER}.json",
        help="where the teacher's labels are kept between builds",
    )
    arguments = parser.parse_args()
    if "HMM_POS_UD" not in os.environ:
        parser.error("set HMM_POS_UD to the folder of the Universal Dependencies files")
    tagger = hmm_pos.train(training_sentences(arguments.labels), candidate_ratio=CANDIDATE_RATIO)
    tagger.save(arguments.output)
    print(f"{arguments.output}: {tagger.counts}, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
