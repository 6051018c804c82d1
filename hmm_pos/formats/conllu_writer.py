"""Putting tags into CoNLL-U, whether it was read or is made anew."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from hmm_pos.formats.base import (
    Batch,
    Tagged,
    Target,
    Writer,
    one_line,
)
from hmm_pos.text.tagsets import UPOS_TAGS

FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")

Line = str | list[str]  # a word's fields, or any other line whole


def column_for(tags: Iterable[str]) -> str:
    """The column that a model's tags belong in: xpos, upos or upos+feats."""
    parts = [tag.partition("|") for tag in tags]
    if not all(head in UPOS_TAGS for head, _, _ in parts):
        return "xpos"
    return "upos+feats" if any(feats for _, _, feats in parts) else "upos"


@lru_cache(maxsize=1 << 14)
def _sorted_features(feats: str) -> str:
    return "|".join(sorted(feats.split("|"), key=str.lower)) or "_"


class ConlluWriter(Writer):
    """Fills the fields that the model predicts: in new lines, or in a file's that has `names`."""

    layers = True

    def __init__(self, target: Target, names: Sequence[str] | None = None) -> None:
        self._column, self._is_new, self._names = target.conllu_column, not names, names or FIELDS
        self._count = 0

    def __call__(self, batch: Batch, tagged: Tagged) -> str:
        blocks = list(self._new_lines(batch, tagged)) if self._is_new else batch.kept
        for i, lines in enumerate(blocks):
            self._fill([line for line in lines if isinstance(line, list)], tagged, i)
        text = "".join(
            "\n".join([x if isinstance(x, str) else "\t".join(x) for x in lines]) + "\n\n"
            for lines in blocks
            if lines
        )
        return text[:-1] if batch.continues and not self._is_new else text

    def _new_lines(self, batch: Batch, tagged: Tagged) -> Iterator[list[Line]]:
        ids, texts = tagged.ids(batch), tagged.texts
        for i, words in enumerate(tagged.words):
            lines: list[Line] = []
            if words:
                self._count += 1
                if ids is not None and (texts is None or i == 0 or texts[i] != texts[i - 1]):
                    lines.append(f"# newdoc id = {one_line(ids[i])}".rstrip())
                spaces = tagged.spaces[i] if tagged.spaces else [True] * len(words)
                pairs = list(zip(words, spaces, strict=True))
                text = "".join(word + " " * space for word, space in pairs)
                lines += f"# sent_id = {self._count}", f"# text = {text.rstrip(' ')}"
                lines += (
                    [str(n), word, *"_" * 7, "_" if space else "SpaceAfter=No"]
                    for n, (word, space) in enumerate(pairs, 1)
                )
            yield lines

    def _fill(self, rows: list[list[str]], tagged: Tagged, i: int) -> None:
        values: dict[str, Iterable[str]] = {}
        if self._column == "xpos":
            values["XPOS"] = tagged.tags[i]
        elif self._column == "upos+feats":
            values["FEATS"] = [_sorted_features(tag.partition("|")[2]) for tag in tagged.tags[i]]
        if tagged.upos is not None:
            values["UPOS"] = tagged.upos[i]
        if tagged.feats is not None:
            values["FEATS"] = map(_sorted_features, tagged.feats[i])
        if tagged.probabilities is not None:
            misc = [row[self._names.index("MISC")] for row in rows]
            values["MISC"] = map(_with_probability, misc, tagged.probabilities[i])
        for at, name in enumerate(self._names):
            for row, value in zip(rows, values.get(name, ()), strict=False):
                row[at] = value


def _with_probability(misc: str, probability: float) -> str:
    items = [item for item in misc.split("|") if item != "_" and not item.startswith("TagProb=")]
    return "|".join([*items, f"TagProb={probability:.4f}"])
