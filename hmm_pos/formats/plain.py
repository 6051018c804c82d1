"""New output that has only words and their columns: word/TAG, TSV and CSV."""

from collections.abc import Sequence

from hmm_pos.formats.base import Batch, Tagged, Writer, one_line
from hmm_pos.formats.cells import Csv, Tabs


class PlainWriter(Writer):
    """word/TAG or TSV. A sentence from a record follows its id and a tab."""

    def __init__(self, format: str) -> None:
        marks = ("/", " ", "\n") if format == "slash" else ("\t", "\n", "\n\n")
        self._between_cells, self._between_tokens, self._after_sentence = marks

    def joiner(self, batch: Batch) -> str | None:
        return self._between_cells if batch.ids is None else None

    def joined(self, batch: Batch, tokens: Sequence[list[str]]) -> str:
        text = self._after_sentence.join(map(self._between_tokens.join, filter(None, tokens)))
        return text and text + (self._between_tokens if batch.continues else self._after_sentence)

    def __call__(self, batch: Batch, tagged: Tagged) -> str:
        tokens = [
            list(map(self._between_cells.join, zip(*columns, strict=True)))
            for columns in zip(tagged.words, *tagged.cells().values(), strict=True)
        ]
        for sentence, record in zip(tokens, tagged.ids(batch) or (), strict=False):
            sentence[:1] = [f"{one_line(record)}\t{token}" for token in sentence[:1]]
        return self.joined(batch, tokens)


class RowWriter(Writer):
    """A table under a header, in which each row has its record's id and its sentence's number."""

    def __init__(self, format: str, has_ids: bool) -> None:
        self._dialect = Csv() if format == "csv" else Tabs()
        self._has_ids, self._started, self._sentence = has_ids, False, 1

    def __call__(self, batch: Batch, tagged: Tagged) -> str:
        write, join = self._dialect.write, self._dialect.separator.join
        cells, ids = tagged.cells(), tagged.ids(batch)
        lines = (
            [] if self._started else [join(["id"] * self._has_ids + ["sentence", "word", *cells])]
        )
        self._started = True
        for i, columns in enumerate(zip(tagged.words, *cells.values(), strict=True)):
            start = [write(one_line(ids[i])) if ids else ""] * self._has_ids + [str(self._sentence)]
            lines += (join([*start, *map(write, row)]) for row in zip(*columns, strict=True))
            self._sentence += bool(columns[0])
        self._sentence -= batch.continues and bool(tagged.words)
        return "".join(line + "\n" for line in lines)
