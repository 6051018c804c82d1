"""Tables of phrases: a row for each, or a list of their frequencies."""

from collections import Counter

from hmm_pos.annotation.table import Part
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target
from hmm_pos.formats.plain import RowWriter
from hmm_pos.formats.table.sheet import sheet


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
        self._key, self._is_csv = self._cells.names[-1], target.format == "csv"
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
        return sheet((row[:width] for row in table), self._is_csv).encode("utf-8", "surrogatepass")


def _with_single_spaces(phrase: str) -> str:
    return " ".join(phrase.split())
