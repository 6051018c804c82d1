"""`hmm-pos evaluate`."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos.formats.corpus import corpus_files, format_of

from ..sources import read_sources
from . import flags
from .console import counted, print_table, progress, require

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
    format: flags.Format = None,
    column: flags.Column = None,
    encoding: flags.Encoding = "utf-8",
    *,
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

    with progress("Sentences", None) as advance:
        if folds is None:
            tagger = hmm_pos.load(model)
            if column is None and all(_is_conllu(source, format) for source in gold):
                column = "upos" if tagset == "upos" else _column_for(tagger)
            sentences = counted(read_sources(gold, format, column, encoding), advance)
            parts = [hmm_pos.evaluate(tagger, sentences, tagset)]
        else:
            sentences = counted(read_sources(gold, format, column, encoding), advance)
            parts = hmm_pos.cross_validate(sentences, folds, **options)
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


def _is_conllu(source: str, format: str | None) -> bool:
    return all((format or format_of(file)) == "conllu" for file in corpus_files(source, format))


def _column_for(tagger: "hmm_pos.Tagger") -> str:
    from .outputs import conllu_column

    column = conllu_column(tagger.states)
    layered = any(state.upos for state in tagger.states)
    return "all" if column == "xpos" or layered else column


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
