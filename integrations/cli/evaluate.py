"""`hmm-pos evaluate`."""

import json
import math
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.arguments import require_package
from hmm_pos._util.progress import counted, progress
from hmm_pos.catalogue.treebanks import as_language
from hmm_pos.corpus.tagsets import UPOS_TAGS
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.detect import format_of
from hmm_pos.streaming.output import check_output

from ..sources import NLTK_PREFIX, Reading, SentenceStream
from . import flags
from .console import print_table, say

_SCORES = {
    "accuracy": "All tokens",
    "known_accuracy": "Known words",
    "unknown_accuracy": "Unknown words",
    "sentence_accuracy": "Whole sentences",
    "upos_accuracy": "UPOS",
    "feats_accuracy": "Features",
    "lemma_accuracy": "Lemmas",
}
_RAW_TITLES = {"tag": "Tags", "upos": "UPOS", "feats": "Features", "lemma": "Lemmas"}
_MOST_TAGS = 60  # in the printed table; the JSON has all tags
_PLOT_TYPES = (".png", ".svg", ".pdf")


@flags.group("options", flags.TRAINING)
@flags.with_reading
def evaluate(
    gold: flags.Sources,
    model: flags.ModelName = None,
    folds: Annotated[
        int | None,
        typer.Option(min=2, help="Cross-validate in this many folds, with the training options."),
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Start from raw text, and score words and sentences too.")
    ] = False,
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
    if folds is None and options.keys() - {"rescore"}:
        raise ValueError("training options need --folds; a saved model keeps its own")
    if folds is not None and (model is not None or tagset is not None):
        raise ValueError("--folds trains its own models; drop --model and --tagset")
    if plot is not None:
        if raw:
            raise ValueError("--plot draws the errors on gold words; drop it or --raw")
        require_package("matplotlib", "--plot")
        if plot.suffix.lower() not in _PLOT_TYPES:
            raise ValueError(f"cannot draw {plot}; end the name in {', '.join(_PLOT_TYPES)}")
        check_output(plot, [*gold, model], force, "picture")

    from hmm_pos.evaluation.folds import trained_folds

    parts: list[Any]
    if folds is None:  # before the bar, as a model's first use has bars of its own
        model = model or next(filter(as_language, gold), None)
        tagger = hmm_pos.load(model, rescore=options.get("rescore", True))
    with progress("Sentences", None) as advance:
        if folds is None:
            sentences, tagset = _gold_for(tagger, gold, replace(reading, purpose="test"), tagset)
            score = hmm_pos.evaluate_raw if raw else hmm_pos.evaluate
            parts = [score(tagger, counted(sentences, advance), tagset)]
        else:
            options = flags.training_options(options, reading)
            sentences = counted(reading.read(gold), advance)
            if raw:
                trained = trained_folds(sentences, folds, options)
                parts = [hmm_pos.evaluate_raw(tagger, part) for tagger, part in trained]
            else:
                parts = hmm_pos.cross_validate(sentences, folds, **options)
    result: Any = sum(parts)
    if raw:
        _print_raw(result, as_json)
        return
    by_fold = [part.accuracy for part in parts] if folds else []
    try:
        if as_json:
            print(json.dumps(_report(result, by_fold), indent=2))
        else:
            _print_report(result, by_fold)
    finally:  # draw the plot even if the output was closed early, as by `| head`
        if plot is not None:
            from .plots import save_plot

            save_plot(result, plot)


def _gold_for(
    tagger: "hmm_pos.Tagger", gold: list[str], reading: Reading, tagset: str | None
) -> tuple[SentenceStream, str | None]:
    """The gold tags that match the model's, and the tag set in which to compare them."""
    from hmm_pos.tagger import engine_of

    engine = engine_of(tagger)
    column = engine.conllu_column
    if reading.column is None and all(_is_conllu(source, reading) for source in gold):
        layered = column == "xpos" or any(state.upos for state in tagger.states)
        if tagset == "upos":
            reading = replace(reading, column="upos")
        else:
            reading = replace(reading, column="all" if layered else column)
    sentences = reading.read(gold)
    first = list(islice(sentences, 50))
    tags = {token[1] for sentence in first for token in sentence}
    foreign = tags <= UPOS_TAGS and 2 * len(tags - set(tagger.tags)) > len(tags)
    if tagset is None and column == "xpos" and foreign and engine.tag_map.known:
        say("The gold tags are UPOS, so the model's UPOS is scored.")
        tagset = "upos"
    return chain(first, sentences), tagset


def _is_conllu(source: str, reading: Reading) -> bool:
    if source.startswith(NLTK_PREFIX) or reading.format:
        return reading.format == "conllu"
    choices = ReadOptions(word_column=reading.word_column)
    files = [Source(file, reading.encoding) for file in reading.files(source)]
    return all(file.is_file and format_of(file, choices) == "conllu" for file in files)


def _print_raw(result: "hmm_pos.RawEvaluation", as_json: bool) -> None:
    report = {
        name: {"precision": s.precision, "recall": s.recall, "f1": s.f1, "support": s.gold}
        for name, s in result.items()
    }
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        titled = {_RAW_TITLES.get(name, name.title()): row for name, row in report.items()}
        _print_scores("", titled)


def _print_scores(heading: str, scores: dict[str, dict[str, Any]]) -> None:
    rows = [
        [name, *(f"{row[key]:.2%}" for key in ("precision", "recall", "f1")), f"{row['support']:,}"]
        for name, row in scores.items()
    ]
    print_table([heading, "Precision", "Recall", "F1", "Count"], rows)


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
    sizes = [tokens, tokens - unknown, unknown, result.n_sentences, tokens, tokens, result.n_lemmas]
    rows = [
        [title, f"{score:.2%}", f"{size:,}"]
        for (name, title), size in zip(_SCORES.items(), sizes, strict=True)
        if not math.isnan(score := getattr(result, name))
    ]
    print_table(["", "Accuracy", "Count"], rows)
    low, high = result.confidence_interval
    print(f"\n95% confidence interval for all tokens: {low:.2%} to {high:.2%}")
    if by_fold:
        print("By fold:", ", ".join(f"{accuracy:.2%}" for accuracy in by_fold))
    print()
    per_tag = list(result.per_tag.items())
    _print_scores("Tag", {tag: score._asdict() for tag, score in per_tag[:_MOST_TAGS]})
    if len(per_tag) > _MOST_TAGS:
        print(f"and {len(per_tag) - _MOST_TAGS} rarer tags, which --json lists")
    if confusions := result.confusions():
        print()
        rows = [[gold, predicted, f"{count:,}"] for gold, predicted, count in confusions]
        print_table(["Gold", "Tagged as", "Count"], rows, left=2)
