"""JSON lines, or one JSON array: a sentence's tokens, or a document's text, in each record."""

import json
import re
from collections.abc import Iterable, Iterator
from reprlib import repr as brief
from typing import Any

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import Batch, Reader, ReadOptions, in_parts, lemmas_of, one_line
from hmm_pos.formats.core.cells import are_entities, are_known_tags, are_prose
from hmm_pos.formats.core.source import ROWS, Source
from hmm_pos.formats.json_array import JsonItem, array_items

_TAGS = ("postags", *headings.TAG, "labels")  # a data set's `tags` are often its entities

_FIRST_LINE = re.compile(r"\S.*\n")
Record = dict[str, Any]


class Written(Record):
    """A record, with the line of JSON that it was parsed from."""

    line = ""


def _by_column(record: Any) -> Any:
    """The record with a list for each field, if its tokens are objects or [word, tag] pairs."""
    tokens = record.get("tokens") if isinstance(record, dict) else record
    if not tokens or not isinstance(tokens, list) or isinstance(tokens[0], str):
        return {"words": record} if isinstance(record, list) else record
    if all(isinstance(token, list) for token in tokens):
        tokens = [dict(zip(("word", "tag"), token, strict=False)) for token in tokens]
    if not all(isinstance(token, dict) for token in tokens):
        return record
    rest = {k: v for k, v in record.items() if k != "tokens"} if isinstance(record, dict) else {}
    return {key: [token.get(key) for token in tokens] for key in tokens[0]} | {
        key: value for key, value in rest.items() if key not in tokens[0] or key == "id"
    }


def _is_array(source: Source, head: list[str]) -> bool:
    """Whether the file is one array of records, and not a list of tokens on each line."""
    lines = [line for line in head if line.strip()]
    if not lines or not lines[0].lstrip().startswith("["):
        return False
    try:
        sentence = _by_column(json.loads(lines[0]))
    except (ValueError, RecursionError):
        return True
    if not isinstance(sentence, dict):
        return True
    keys = [key for key, values in sentence.items() if all(isinstance(v, str) for v in values)]
    words = [sentence[keys[i]] for i in headings.find(keys, headings.WORD)]
    if not words or are_prose(words[0]):
        return bool(any(sentence.values()))
    is_whole_file = source.extension == ".json" and len(lines) == 1
    return is_whole_file and not headings.find(keys, headings.ONLY_TAG)


def _line_items(source: Source) -> Iterator[list[JsonItem]]:
    for chunk in source.chunks(ROWS):
        yield [(n, line.strip(), _parsed(line)) for n, line in chunk.lines() if line.strip()]


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


class JsonLines(Reader):
    """Reads JSON records. The first record decides which fields hold the words and the tags."""

    output = "jsonl"

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        self._first: Record = {}
        self._line = 0
        self._words = self._id = ""
        self._head = source.head(_FIRST_LINE if options.tagging else None)
        self.is_array = _is_array(source, self._head)
        self._records = self._read()
        self._held = next(self._records, [])
        if self._held:
            self._line, _, self._first = self._held[0]
            self._decide()

    def _decide(self) -> None:
        options, first = self.options, self._first
        words = self._field(options.word_column, headings.WORD, list)
        if options.text_column or (options.tagging and words is None):
            words = self._field(options.text_column, headings.TEXT, str | None)
            self.is_raw = True
        if words is None:
            other = ", or a text with --text-column" if options.tagging else ""
            raise self.source.error(
                self._line,
                f"none of the fields {brief(list(first))} is a list of `tokens` or `words`; name "
                f"it with --word-column{other}",
            )
        # The first record may be one that lacks its id.
        records = [first, *(r for r in map(_parsed, self._head) if isinstance(r, dict))]
        keys = list({k: 0 for record in records for k in record if not isinstance(record[k], list)})
        ids = [keys[i] for i in headings.record_ids(keys)]
        if options.id_column:
            if (chosen := headings.named(keys, options.id_column)) is None:
                problem = f"no field {options.id_column!r}; choose from {brief(keys)}"
                raise self.source.error(self._line, problem)
            ids = [keys[chosen]]
        if len(ids) > 1 and self.is_raw:
            raise self.source.error(
                self._line, f"{brief(ids)} may each be a record's id; choose with --id-column"
            )
        self._words, self._id = words, next(iter(ids), "id")
        self.has_ids, self.has_own_ids = self.is_raw or bool(ids), bool(ids)

    def _field(self, choice: object, names: Iterable[str], kind: Any) -> str | None:
        keys = [key for key, value in self._first.items() if isinstance(value, kind)]
        if choice is None:
            return next((keys[i] for i in headings.find(keys, names)), None)
        if (i := headings.named(keys, str(choice))) is None:
            raise self.source.error(
                self._line, f"no field {choice!r} of the right kind; choose from {brief(keys)}"
            )
        return keys[i]

    def _read(self) -> Iterator[list[tuple[int, Any, Record]]]:
        """For each chunk, a list of each record's line number, value and `_by_column` form."""
        for items in (array_items if self.is_array else _line_items)(self.source):
            records = []
            for number, line, written in items:
                is_text = self.is_array and isinstance(written, str)
                record = {"text": written} if is_text else _by_column(written)
                if not isinstance(record, dict):
                    raise self.source.error(
                        number,
                        "not a JSON object; put one whole record on each line (in pandas, "
                        "orient='records', lines=True), or name the file's real format",
                    )
                if isinstance(written, dict):
                    written = Written(written)
                    written.line = line
                records.append((number, written, record))
            if records:
                yield records

    def _chunks(self) -> Iterator[list[tuple[int, Any, Record]]]:
        yield self._held
        yield from self._records

    def _strings(self, number: int, record: Record, key: str, size: int | None = None) -> list[str]:
        values = record.get(key)
        if not isinstance(values, list) or not all(v and isinstance(v, str) for v in values):
            raise self.source.error(
                number,
                f"expected a list of strings in {key!r}, none empty, found {brief(values)}; "
                "write numbered labels as their names, or choose another field",
            )
        if size is not None and len(values) != size:
            raise self.source.error(
                number, f"{size} words, but {len(values)} in {key!r}; give one for each word"
            )
        return values

    def _layer(self, record: Record, key: str | None, size: int) -> list[str] | None:
        values = record.get(key or "")
        if not isinstance(values, list) or len(values) != size:
            return None
        return [value if isinstance(value, str) else "" for value in values]

    def _tag_field(self) -> str:
        first = self._first
        keys = [key for key in first if isinstance(first[key], list)]
        found = [keys[i] for i in headings.find(keys, _TAGS)]

        def unfit(key: str) -> tuple[bool, bool]:
            strings = all(isinstance(tag, str) for tag in first[key])
            return not strings, strings and are_entities(first[key])

        if self.options.column is not None or not found:
            if field := self._field(self.options.column, (), list):
                return field
            problem = f"none of the fields {brief(list(first))} is `tags`; name it with --column"
            raise self.source.error(self._line, problem)
        return min(found, key=unfit)

    def sentences(self) -> Iterator[Sentence]:
        if not self._first:
            return
        tag, lemma = self._tag_field(), self._field(None, headings.LEMMA, list)
        layered = self.options.column is None and tag != "upos"
        for records in self._chunks():
            for number, _, record in records:
                words = self._strings(number, record, self._words)
                size = len(words)
                layers = [words, self._strings(number, record, tag, size)]
                if layered and (upos := self._layer(record, "upos", size)) and all(upos):
                    feats = self._layer(record, "feats", size) or [""] * size
                    layers += [upos, [value or "_" for value in feats]]
                tokens = zip(*layers, strict=True)
                sentence = Sentence(tokens, file=self.source.name, lines=[number] * size)
                if lemmas := self._layer(record, lemma, size):
                    sentence.lemmas = lemmas_of(sentence, lemmas, ("", "_"))
                yield from in_parts(sentence)

    def batches(self) -> Iterator[Batch]:
        key = self._words
        for records in filter(None, self._chunks()):
            ids = [None if r.get(self._id) == "" else r.get(self._id) for _, _, r in records]
            if not self.is_raw:
                words = [list(map(one_line, self._strings(n, r, key))) for n, _, r in records]
                kept = [written if isinstance(written, dict) else r for _, written, r in records]
                yield Batch(words, ids=ids if self.has_ids else None, kept=kept)
                continue
            for number, _, record in records:
                if not isinstance(record.get(key, 0), str | None):
                    raise self.source.error(number, f"no text in {key!r}; give it one, or null")
            texts = [(r[key] or "").encode("utf-8", "surrogatepass") for _, _, r in records]
            yield Batch(texts=texts, ids=ids)

    @property
    def has_tags(self) -> bool:
        lists = (v for key, v in self._first.items() if key != self._words and isinstance(v, list))
        return bool(headings.find(list(self._first), _TAGS)) or any(
            are_known_tags([value for value in values if isinstance(value, str)])
            for values in lists
        )
