"""`hmm-pos compare`."""

import json
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import chain
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.progress import counted, progress
from hmm_pos.formats.corpus import splits_of

from ..sources import Reading
from . import flags
from .console import print_table, say

TaggedCorpus = list[list[tuple[str, str]]]
_ACCURACIES = ("accuracy", "known_accuracy", "unknown_accuracy")


@flags.with_reading
def compare(
    sources: flags.Sources,
    test: Annotated[
        str | None,
        typer.Option(help="A corpus to test on. By default, the test split or the last tenth."),
    ] = None,
    slow: Annotated[
        bool, typer.Option("--slow", help="Add NLTK's HMM and perceptron, which may take minutes.")
    ] = False,
    as_json: flags.Json = False,
    *,
    reading: Reading,
) -> None:
    """Train our presets and NLTK's taggers on one split, and compare them."""

    def read(names: list[str], how: Reading) -> TaggedCorpus:
        return [[(token[0], token[1]) for token in sentence] for sentence in how.read(names)]

    # `--split dev` and `--split test` name the test data. Any other split names the training data.
    tested = reading.split if reading.split in ("dev", "test") else None
    training = read(sources, replace(reading, split=None) if tested else reading)
    tests = [test] if test is not None else []
    if not tests and (tested or not reading.split):
        tests = [source for source in sources if splits_of(source, reading.format)]
    if tests:
        gold = read(tests, replace(reading, split=tested, purpose="test"))
    elif len(training) < 2:
        raise ValueError("one sentence cannot be split; add more, or give --test")
    else:
        cut = len(training) * 9 // 10
        training, gold = training[:cut], training[cut:]

    trainers: dict[str, Callable[[TaggedCorpus], Any]] = {
        f"hmm_pos {preset}": partial(hmm_pos.train, preset=preset) for preset in hmm_pos.PRESETS
    }
    if find_spec("nltk") is None:
        say("NLTK's taggers are left out; to add them, run: python -m pip install nltk")
    else:
        from ..nltk import peers

        trainers |= peers.QUICK | (peers.SLOW if slow else {})
    hmm_pos.train(training[:1])  # so that no timing includes an import
    with progress("Taggers", len(trainers)) as advance:
        results = [
            {"tagger": name} | measure(trainer, training, gold)
            for name, trainer in counted(trainers.items(), advance)
        ]
    if as_json:
        print(json.dumps(results, indent=2))
        return
    print(f"Trained on {sum(map(len, training)):,} tokens, tested on {sum(map(len, gold)):,}.\n")
    rows = [
        [
            result["tagger"],
            *("" if result[key] is None else f"{result[key]:.2%}" for key in _ACCURACIES),
            f"{result['training_seconds']:.2f}",
            f"{result['tokens_per_second']:,.0f}",
        ]
        for result in results
    ]
    print_table(["Tagger", "Accuracy", "Known", "Unknown", "Training, s", "Tokens/s"], rows)


def measure(
    trainer: Callable[[TaggedCorpus], Any], training: TaggedCorpus, gold: TaggedCorpus
) -> dict[str, Any]:
    """Train any tagger, and tag the test words once. Known words are those in `training`."""
    words = [[word for word, _ in sentence] for sentence in gold]
    start = time.perf_counter()
    tagger = trainer(training)
    trained = time.perf_counter()
    tagged = tagger.tag_sents(words)
    finished = time.perf_counter()
    vocabulary = {word for sentence in training for word, _ in sentence}
    known: list[bool] = []
    unknown: list[bool] = []
    for (word, expected), (_, found) in zip(chain(*gold), chain(*tagged), strict=True):
        (known if word in vocabulary else unknown).append(found == expected)
    groups = zip(_ACCURACIES, (known + unknown, known, unknown), strict=True)
    return {name: sum(hits) / len(hits) if hits else None for name, hits in groups} | {
        "training_seconds": trained - start,
        "tokens_per_second": len(known + unknown) / (finished - trained),
    }
