"""`hmm-pos evaluate`."""

import json
import math
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos.formats.base import Choices
from hmm_pos.formats.conllu_writer import column_for
from hmm_pos.formats.detect import format_of
from hmm_pos.formats.source import Source
from hmm_pos.text.tagsets import UPOS_TAGS

from ..sources import NLTK_PREFIX, Reading, Sentences
from . import flags, guard
from .console import counted, print_table, progress, require, say

_SCORES = {
    "accuracy": "All tokens",
    "known_accuracy": "Known words",
    "unknown_accuracy": "Unknown words",
    "sentence_accuracy": "Whole sentences",
    "upos_accuracy": "UPOS",
    "feats_accuracy": "Features",
}
_MOST_TAGS = 60  # in the table; JSON has all
_PLOT_TYPES = (".png", ".svg", ".pdf")


@flags.with_training_options
@flags.with_reading_options
def evaluate(
    gold: Annotated[
        list[str],
        typer.Argument(metavar="GOLD...", help="Files, folders, nltk:treebank or nltk:brown."),
    ],
    model: flags.Model = None,
    folds: Annotated[
        int | None,
        typer.Option(metavar="K", min=2, help="Cross-validate on GOLD, with the training options."),
    ] = None,
    as_json: flags.Json = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the confusions and calibration: PNG, SVG or PDF."),
    ] = None,
    tagset: flags.Tagset = None,
    force: flags.Force = False,
    *,
    reading: Reading,
    options: dict[str, Any],
) -> None:
    """Score a model against gold tags, or cross-validate on them."""
    if folds is None and options:
        raise ValueError("training options need --folds; a saved model keeps its own")
    if folds is not None and (model is not None or tagset is not None):
        raise ValueError("--folds trains its own models; drop --model and --tagset")
    if plot is not None:
        require("matplotlib", "--plot")
        if plot.suffix.lower() not in _PLOT_TYPES:
            raise ValueError(f"cannot draw {plot}; end the name in {', '.join(_PLOT_TYPES)}")
        guard.check_output(plot, [*gold, model], guard.unless_picture, force)

    with progress("Sentences", None) as advance:
        if folds is None:
            tagger = hmm_pos.load(model)
            sentences, tagset = _gold_for(tagger, gold, replace(reading, purpose="test"), tagset)
            parts = [hmm_pos.evaluate(tagger, counted(sentences, advance), tagset)]
        else:
            options = flags.with_held_out(options, reading)
            parts = hmm_pos.cross_validate(counted(reading.read(gold), advance), folds, **options)
    result = sum(parts[1:], parts[0])
    by_fold = [part.accuracy for part in parts] if folds else []
    try:
        if as_json:
            print(json.dumps(_report(result, by_fold), indent=2))
        else:
            _print_report(result, by_fold)
    finally:  # the report's reader may have left, as under `| head`
        if plot is not None:
            from .plots import save_plot

            save_plot(result, plot)


def _gold_for(
    tagger: "hmm_pos.Tagger", gold: list[str], reading: Reading, tagset: str | None
) -> tuple[Sentences, str | None]:
    """The gold tags that match the model's, and the tag set in which to compare them."""
    column = column_for(tagger.tags)
    if reading.column is None and all(_is_conllu(source, reading) for source in gold):
        layered = column == "xpos" or any(state.upos for state in tagger.states)
        reading = replace(
            reading, column="upos" if tagset == "upos" else "all" if layered else column
        )
    sentences = reading.read(gold)
    first = list(islice(sentences, 50))
    tags = {token[1] for sentence in first for token in sentence}
    foreign = tags <= UPOS_TAGS and 2 * len(tags - set(tagger.tags)) > len(tags)
    if tagset is None and column == "xpos" and foreign and tagger.tag_map.known:
        say("The gold tags are UPOS, so the model's UPOS is scored.")
        tagset = "upos"
    return chain(first, sentences), tagset


def _is_conllu(source: str, reading: Reading) -> bool:
    if source.startswith(NLTK_PREFIX) or reading.format:
        return reading.format == "conllu"
    choices = Choices(word_column=reading.word_column)
    files = [Source(file, reading.encoding) for file in reading.files(source)]
    return all(file.is_file and format_of(file, choices) == "conllu" for file in files)


def _report(result: "hmm_pos.Evaluation", by_fold: list[float]) -> dict[str, Any]:
    scores = {name: getattr(result, name) for name in [*_SCORES, "calibration_error"]}
    return {
        "tokens": result.n_tokens,
        "unknown_tokens": result.n_unknown,
        "sentences": result.n_sentences,
        **{name: None if math.isnan(score) else score for name, score in scores.items()},
        "confidence_interval": result.confidence_interval,
        **({"fold_accuracies": by_fold} if by_fold else {}),
        "per_tag": {tag: score._asdict() for tag, score in result.per_tag.items()},
        "confusions": [
            {"gold": gold, "predicted": predicted, "count": count}
            for gold, predicted, count in result.confusions(20)
        ],
    }


def _print_report(result: "hmm_pos.Evaluation", by_fold: list[float]) -> None:
    tokens, unknown = result.n_tokens, result.n_unknown
    sizes = [tokens, tokens - unknown, unknown, result.n_sentences, tokens, tokens]
    print_table(
        ["", "Accuracy", "Count"],
        [
            [title, f"{getattr(result, name):.2%}", f"{size:,}"]
            for (name, title), size in zip(_SCORES.items(), sizes, strict=True)
            if not math.isnan(getattr(result, name))
        ],
    )
    print(
        "\n95% confidence interval for all tokens: {:.2%} to {:.2%}".format(
            *result.confidence_interval
        )
    )
    if by_fold:
        print("By fold:", ", ".join(f"{accuracy:.2%}" for accuracy in by_fold))
    print()
    per_tag = list(result.per_tag.items())
    print_table(
        ["Tag", "Precision", "Recall", "F1", "Count"],
        [
            [tag, *(f"{value:.2%}" for value in score[:3]), f"{score.support:,}"]
            for tag, score in per_tag[:_MOST_TAGS]
        ],
    )
    if len(per_tag) > _MOST_TAGS:
        print(f"and {len(per_tag) - _MOST_TAGS} rarer tags, which --json lists")
    if confusions := result.confusions():
        print()
        rows = [[gold, predicted, f"{count:,}"] for gold, predicted, count in confusions]
        print_table(["Gold", "Tagged as", "Count"], rows, left=2)
