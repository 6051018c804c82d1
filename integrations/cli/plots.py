"""The picture of an evaluation: a confusion matrix and a calibration curve."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from hmm_pos._util.atomic import replacing
from hmm_pos._util.escaping import printable
from hmm_pos.evaluation.tags import Evaluation

_MOST_TAGS = 20


def save_plot(result: Evaluation, path: Path) -> None:
    tags = _most_confused(result)
    extra = min(max(map(len, tags)), 70) * 0.07  # inches, for long labels
    figure = Figure(figsize=(12 + extra, 6.5 + extra * 0.75), layout="constrained")
    matrix, curve = figure.subplots(1, 2, width_ratios=[3, 2])
    _draw_confusions(matrix, result, tags)
    _draw_calibration(curve, result)
    figure.suptitle(f"Accuracy {result.accuracy:.2%} on {result.n_tokens:,} tokens")
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=110)


def _most_confused(result: Evaluation) -> list[str]:
    errors: Counter[str] = Counter()
    for gold, predicted, count in result.confusions(len(result.confusion)):
        errors.update({gold: count, predicted: count})
    return sorted(sorted(result.per_tag, key=lambda tag: -errors[tag])[:_MOST_TAGS])


def _draw_confusions(axes: Any, result: Evaluation, tags: list[str]) -> None:
    n_tags = len(result.per_tag)
    counts = np.array([[result.confusion[gold, predicted] for predicted in tags] for gold in tags])
    diagonal = np.eye(len(tags), dtype=bool)
    errors = np.ma.masked_where(diagonal | (counts == 0), counts)
    most = max(int(np.where(diagonal, 0, counts).max()), 2)
    axes.imshow(np.ma.masked_where(~diagonal, diagonal), cmap="Greys", vmin=0, vmax=6)
    axes.imshow(errors, cmap="Reds", norm=LogNorm(0.5, most))
    for (row, column), count in np.ndenumerate(counts):
        if count:
            dark = row != column and count > (most / 2) ** 0.75
            text = f"{count / 1000:.0f}k" if count >= 10_000 else str(count)
            axes.text(
                column, row, text, ha="center", va="center", size=7, color="w" if dark else "k"
            )
    labels = [printable(tag if len(tag) <= 70 else f"{tag[:34]}…{tag[-34:]}") for tag in tags]
    style = {"size": 8, "parse_math": False}
    axes.set_xticks(
        range(len(tags)), labels, rotation=50, ha="right", rotation_mode="anchor", **style
    )
    axes.set_yticks(range(len(tags)), labels, **style)
    chosen = "" if n_tags == len(tags) else f": the {len(tags)} most confused of {n_tags} tags"
    axes.set(title=f"Confusions{chosen}", xlabel="Tagged as", ylabel="Gold")


def _draw_calibration(axes: Any, result: Evaluation) -> None:
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfect")
    title = "No probabilities for mapped tags"
    if result.calibration:
        probabilities, accuracies, sizes = zip(*result.calibration, strict=True)
        axes.plot(probabilities, accuracies, "o-", label="this model (tokens in each bin)")
        for x, y, size in zip(probabilities, accuracies, sizes, strict=True):
            axes.annotate(
                f"{size:,}", (x, y), (-4, 6), textcoords="offset points", ha="right", size=8
            )
        title = f"Calibration: expected error {result.calibration_error:.2%}"
    axes.set(title=title, xlabel="Probability of the tag", ylabel="Accuracy", aspect="equal")
    axes.legend(loc="lower right")
