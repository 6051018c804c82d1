"""New output that has only rows of words or of phrases: word/TAG, word_TAG, TSV and CSV."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from hmm_pos.annotation.annotator import COLUMNS
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.formats import slash
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer, one_line
from hmm_pos.formats.table.dialects import Csv, SheetTabs

OUTPUT_COLUMNS = ("source", "id", *COLUMNS)
PER_SENTENCE = ("source", "id", "doc", "sentence")
STRINGS = ("word", "phrase", "lemma", "tag", "upos", "feats")
_USUAL = ("word", "tag", "probability")


def from_annotator(names: Sequence[str]) -> tuple[str, ...]:
    """The annotator's columns that a writer of these columns needs."""
    return tuple(name for name in names if name not in PER_SENTENCE) or ("word",)


def _or_blank(feats: str) -> str:
    return feats or "_"


class ColumnWriter(Writer):
    """Makes new output of the columns `names`. It numbers sentences through its batches, from 1.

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
        self.columns = from_annotator(names)

    def cells(self, batch: Batch, tagged: Part) -> list[Coded]:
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


class LineWriter(ColumnWriter):
    """Writes a sentence on each line, after its file's name and its record's id, between tabs."""

    def __init__(self, target: Target) -> None:
        names = target.columns(("source", "id", *_USUAL))
        self._labels = ColumnWriter([name for name in names if name in ("source", "id")])
        names = tuple(name for name in names if name not in self._labels.names) or ("word",)
        super().__init__(names, slash.escaped, slash.SPACE_BYTES, empty="_")
        self._separator = "/" if target.format == "slash" else "_"

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(self.cells(batch, tagged), self._separator)
        if self._labels.names:
            labels = self._labels.unrepeated(batch, tagged).values()
            line = rows.separated([*labels, rows.grouped(cells, tagged.stops, " ")], "\t")
            return rows.joined([*line, "\n"])
        text = rows.joined(cells, tagged.stops, " ", after="\n")
        return text[:-1] + b" " if text and batch.continues else text


class VerticalWriter(ColumnWriter):
    """Writes TSV without a header, and a blank line after each sentence."""

    def __init__(self, target: Target) -> None:
        super().__init__(target.columns(_USUAL), empty="_")

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(self.cells(batch, tagged), "\t")
        text = rows.joined(cells, tagged.stops, "\n", after="\n\n")
        return text[:-1] if text and batch.continues else text


class RowWriter(ColumnWriter):
    """Writes a table under a header, with no blank lines."""

    def __init__(self, target: Target, names: Sequence[str] = ()) -> None:
        self._dialect = dialect = Csv() if target.format == "csv" else SheetTabs()
        names = names or target.columns(("source", "id", "sentence", *_USUAL))
        as_text = str if target.format == "csv" else one_line
        super().__init__(names, dialect.write, dialect.special_bytes, as_text=as_text)
        self._header = dialect.table([names])

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(self.cells(batch, tagged), self._dialect.separator)
        header, self._header = self._header, ""
        return header.encode() + rows.joined([*cells, "\n"])


class PhraseWriter(RowWriter):
    """Writes a row for each phrase. White space inside a phrase becomes one space."""

    def __init__(self, target: Target) -> None:
        places = target.columns(("source", "id", "sentence", "start", "end"))
        super().__init__(target, [*places, "phrase", *target.having(["lemma"])])
        assert target.phrases is not None
        self._finder = target.phrases
        needed = {"word", "upos", "lemma", "start", "end", *self._finder.pattern.columns}
        if "start" in target.layers:
            needed.add("flags")
        self.columns = target.having(sorted(needed))

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        return super().__call__(batch, self._found(batch, tagged))

    def _found(self, batch: Batch, tagged: Part) -> Part:
        texts = [text.decode("utf-8", "surrogatepass") for text in batch.texts]
        found = self._finder.rows(tagged, texts)
        phrases = rows.column_of(found, "phrase")
        found.columns["phrase"] = rows.mapped(phrases, _with_single_spaces, b"\t\n\r\v\f")
        return found


class PhraseCounter(PhraseWriter):
    """Counts phrases by their lemmas, and writes each with its commonest form, at the end."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._key = self.names[-1]
        self._counts = Counter[tuple[str, str]]()

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        found = self._found(batch, tagged)
        keys, forms = (rows.column_of(found, name).objects() for name in (self._key, "phrase"))
        self._counts.update(zip(keys, forms, strict=True))
        return b""

    def end(self, last: bool) -> bytes:
        totals, forms = Counter[str](), dict[str, str]()
        for (key, form), count in self._counts.most_common():
            totals[key] += count
            forms.setdefault(key, form)
        table = [["count", "phrase", "lemma"]]
        table += [[str(count), forms[key], key] for key, count in totals.most_common()]
        width = 3 if self._key == "lemma" else 2
        return self._dialect.table(row[:width] for row in table).encode("utf-8", "surrogatepass")


def _with_single_spaces(phrase: str) -> str:
    return " ".join(phrase.split())
