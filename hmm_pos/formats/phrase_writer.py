"""Tables of phrases: a row for each, or a list of their frequencies."""

from collections import Counter

from hmm_pos.annotation.table import Part
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer
from hmm_pos.formats.core.text_columns import TextColumns
from hmm_pos.formats.table.dialects import Csv, SheetTabs


class PhraseWriter(Writer):
    """Writes a row for each phrase. White space inside a phrase becomes one space."""

    def __init__(self, target: Target) -> None:
        assert target.phrases is not None
        self._finder = target.phrases
        self._dialect = Csv() if target.format == "csv" else SheetTabs()
        needed = {"word", "upos", "lemma", "start", "end", *self._finder.pattern.columns}
        self.columns = target.having(
            sorted(needed | {"flags"} if "start" in target.layers else needed)
        )
        self._names = [*target.columns(("source", "id", "sentence", "start", "end")), "phrase"]
        self._names += target.having(["lemma"])
        self._cells = TextColumns(self._names, self._dialect.write, self._dialect.special_bytes)
        self._header = self._dialect.separator.join(self._names) + "\n"

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(
            self._cells(batch, self._found(batch, tagged)), self._dialect.separator
        )
        header, self._header = self._header, ""
        return header.encode() + rows.joined([*cells, "\n"])

    def _found(self, batch: Batch, tagged: Part) -> Part:
        texts = [text.decode("utf-8", "surrogatepass") for text in batch.texts]
        found = self._finder.rows(rows.without_empty(tagged), texts)
        phrases = rows.column_of(found, "phrase")
        found.columns["phrase"] = rows.mapped(phrases, _with_single_spaces, b"\t\n\r\v\f")
        return found


class PhraseCounter(PhraseWriter):
    """Counts phrases by their lemmas, and writes each with its commonest form, at the end."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._key = self._names[-1]
        self._counts = Counter[tuple[str, str]]()

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        found = self._found(batch, tagged)
        keys, forms = (
            rows.column_of(found, name).objects().tolist() for name in (self._key, "phrase")
        )
        self._counts.update(zip(keys, forms, strict=True))
        return b""

    def end(self, last: bool) -> bytes:
        totals, forms = Counter[str](), dict[str, str]()
        for (key, form), count in self._counts.most_common():
            totals[key] += count
            forms.setdefault(key, form)
        table = [["count", "phrase", "lemma"]]
        table += [[str(count), forms[key], key] for key, count in totals.most_common()]
        width, join = 3 if self._key == "lemma" else 2, self._dialect.separator.join
        lines = (join(map(self._dialect.write, row[:width])) + "\n" for row in table)
        return "".join(lines).encode("utf-8", "surrogatepass")


def _with_single_spaces(phrase: str) -> str:
    return " ".join(phrase.split())
