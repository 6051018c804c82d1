"""Any column of the output, as the text of its cells."""

from collections.abc import Callable, Sequence

import numpy as np

from hmm_pos.annotation.annotator import COLUMNS
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, one_line

OUTPUT_COLUMNS = ("source", "id", *COLUMNS)
PER_SENTENCE = ("source", "id", "doc", "sentence")
STRINGS = ("word", "phrase", "lemma", "tag", "upos", "feats")


def from_annotator(names: Sequence[str]) -> tuple[str, ...]:
    """The annotator's columns that a writer of these columns needs."""
    return tuple(name for name in names if name not in PER_SENTENCE) or ("word",)


def _or_blank(feats: str) -> str:
    return feats or "_"


class TextColumns:
    """Gives the cells of tagged batches, in order. Sentences are numbered through them, from 1.

    `escape` is called for the strings that have a byte of `special_bytes`. `empty` stands for no
    features, and for the offsets of words that came without a text.
    """

    def __init__(
        self,
        names: Sequence[str],
        escape: Callable[[str], str] = str,
        special_bytes: bytes = b"",
        empty: str = "",
        as_text: Callable[[object], str] = one_line,
    ) -> None:
        self.names, self._escape, self._special_bytes = names, escape, special_bytes
        self._empty, self._as_text, self._n_sentences = empty, as_text, 0

    def __call__(self, batch: Batch, tagged: Part) -> list[Coded]:
        """A cell for each word, in each column. No sentence of `tagged` may be empty."""
        return [
            x._replace(codes=x.codes.repeat(rows.sizes_of(tagged))) if name in PER_SENTENCE else x
            for name, x in self.unrepeated(batch, tagged).items()
        ]

    def unrepeated(self, batch: Batch, tagged: Part) -> dict[str, Coded]:
        """The columns by name, with only a cell for each sentence in those of `PER_SENTENCE`."""
        cells = {name: self._column(name, batch, tagged) for name in self.names}
        self._n_sentences += len(tagged.stops) - (batch.continues and len(tagged.stops) > 0)
        return cells

    def _column(self, name: str, batch: Batch, tagged: Part) -> Coded:
        if name == "doc":
            return rows.numbers(tagged.docs + batch.doc)
        if name == "sentence":
            return rows.numbers(np.arange(len(tagged.stops)) + self._n_sentences + 1)
        if name == "source":
            return rows.same(self._escape(self._as_text(batch.source)), len(tagged.stops))
        if name == "id" and batch.ids is not None:
            ids = [self._escape(self._as_text(record)) for record in batch.ids]
            return rows.taken(rows.strings(ids), tagged.docs)
        if name == "id":
            return rows.same(self._empty, len(tagged.stops))
        if name not in tagged.columns:
            return rows.same(self._empty, int(rows.sizes_of(tagged).sum()))
        if name in ("start", "end"):
            return rows.numbers(rows.offsets_of(batch, tagged, name))
        column = rows.column_of(tagged, name)
        if name == "feats" and self._empty:
            column = rows.relabelled(column, _or_blank)
        if name in STRINGS and self._special_bytes:
            return rows.mapped(column, self._escape, self._special_bytes)
        return column
