"""Which fields of a record hold its words, tags, text and id."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from reprlib import repr as brief
from typing import Any, NamedTuple

from hmm_pos._util.arguments import is_int64
from hmm_pos._util.errors import FormatError
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import Batch, Reader, each_on_one_line, in_parts, lemmas_of
from hmm_pos.formats.core.cells import are_entities, are_known_tags

_TAGS = ("postags", *headings.TAG, "labels")  # a data set's `tags` are often its entities
_MOST_NAMED = 30  # fields in a message
Record = dict[str, Any]


class Row(NamedTuple):
    line: int  # in Parquet, the row's number from 1
    fields: Record | None  # None for a bad record that has been reported
    written: Any = None  # the record as the file has it, for a writer that adds to it


def by_column(record: Any) -> Any:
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


def _nested(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The fields inside the record's objects, by such names as "meta.body"."""
    for key, value in record.items():
        if prefix:
            yield prefix + key, value
        if isinstance(value, dict) and prefix.count(".") < 8:
            yield from _nested(value, f"{prefix}{key}.")


def _as_treebank(record: Record) -> Record:
    """Mend a record of Universal Dependencies as Hugging Face has it.

    There a multiword token stands before its words, with the UPOS "_", and features are Python's.
    """
    upos, feats = record.get("upos"), record.get("feats")
    if not (isinstance(upos, list) and isinstance(feats, list)):
        return record
    if not any(isinstance(x, str) and (x[:1] == "{" or x == "None") for x in feats):
        return record
    pairs = (re.findall(r"'([^']*)': '([^']*)'", str(x)) for x in feats)
    record = record | {"feats": ["|".join(map("=".join, some)) for some in pairs]}
    is_word = [tag != "_" for tag in upos]
    return {k: list(compress(v, is_word)) if isinstance(v, list) else v for k, v in record.items()}


def _listed(keys: Iterable[str]) -> str:
    return ", ".join(map(brief, list(keys)[:_MOST_NAMED]))


class Records(Reader):
    """Reads the fields that the first records show. A subclass sets `rows` and calls `decide`."""

    output = "jsonl"
    is_raw = False  # the records have texts, and not words
    rows: Iterator[list[Row]]  # all the records, some at a time

    def decide(self, line: int, sample: list[Record]) -> None:
        """Choose the fields from the first records, of which the very first may lack its id."""
        options, self._line = self.options, line
        chosen = options.column, options.word_column, options.text_column, options.id_column
        self._nested_names = [str(name) for name in chosen if "." in str(name)]
        self._unnested = next(filter(self._has_content, sample), sample[0] if sample else {})
        self._first, sample = self._flat(self._unnested), list(map(self._flat, sample))
        self.word_field = self.id_field = ""  # the field of words, or of the text
        if not sample:
            return
        words = self._field(options.word_column, headings.WORD, list)
        if options.text_column or (options.tagging and words is None):
            words = self._field(options.text_column, headings.TEXT, str | None)
            self.is_raw = True
        if words is None:
            other = ", and none named `text` a string" * options.tagging
            flag = " or --text-column" * options.tagging
            raise self.source.error(
                line,
                f"no field named `tokens` or `words` holds a whole list{other}; name the field "
                f"with --word-column{flag}. The fields are {self._fields_of(object)}",
            )
        keys = list({k: 0 for record in sample for k in record if not isinstance(record[k], list)})
        ids = [keys[i] for i in headings.record_ids(keys)]
        if options.id_column:
            if (at := headings.named(keys, options.id_column)) is None:
                problem = f"no field {options.id_column!r}; choose from {self._fields_of(object)}"
                raise self.source.error(line, problem)
            ids = [keys[at]]
        if len(ids) > 1 and self.is_raw:
            raise self.source.error(
                line, f"{brief(ids)} may each be a record's id; choose with --id-column"
            )
        self.word_field, self.id_field = words, next(iter(ids), "id")
        if self.is_raw:
            self.traits |= {"texts", "records"}
        if ids:
            self.traits |= {"records", "ids"}
        if ids and not all(is_int64(record.get(ids[0])) for record in sample):
            self.traits |= {"string ids"}

    def _has_content(self, record: Record) -> bool:
        flat, chosen = self._flat(record), self.options.text_column or self.options.word_column
        keys = [key for key, value in flat.items() if isinstance(value, str | list)]
        names = [headings.plain(str(chosen))] if chosen else headings.WORD + headings.TEXT
        return bool(headings.find(keys, names))

    def _flat(self, record: Record) -> Record:
        """The record, with any nested fields that the user has named. Inside null, all is null."""
        flat = record
        for name in self._nested_names:
            value: Any = record
            for key in name.split("."):
                if isinstance(value, dict) and key in value:
                    value = value[key]
                elif value is not None:
                    break
            else:
                flat = {name: value} | flat
        return flat

    def _fields_of(self, kind: Any) -> str:
        fields = chain(self._unnested.items(), _nested(self._unnested))
        return _listed(k for k, v in fields if isinstance(v, kind) and not isinstance(v, dict))

    def _field(self, choice: object, names: Iterable[str], kind: Any) -> str | None:
        keys = [key for key, value in self._first.items() if isinstance(value, kind)]
        if choice is None:
            return next((keys[i] for i in headings.find(keys, names)), None)
        if (i := headings.named(keys, str(choice))) is None:
            others = self._fields_of(kind)
            fix = f"choose from {others}" if others else "put each record at the top of the file"
            problem = f"no field {choice!r} of the right kind; {fix}"
            raise self.source.error(self._line, problem)
        return keys[i]

    def _strings(self, number: int, record: Record, key: str, size: int | None = None) -> list[str]:
        values = record.get(key)
        if not isinstance(values, list) or set(map(type, values)) - {str} or not all(values):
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
            problem = f"none of the fields {_listed(first)} is `tags`; name it with --column"
            raise self.source.error(self._line, problem)
        return min(found, key=unfit)

    def sentences(self) -> Iterator[Sentence]:
        if not self._first:
            return
        tag, lemma = self._tag_field(), self._field(None, headings.LEMMA, list)
        layered = self.options.column is None and tag != "upos"
        for rows in self.rows:
            for number, fields, _ in rows:
                record = _as_treebank(self._flat(fields or {}))
                words = self._strings(number, record, self.word_field)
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

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        """A bad record counts as an empty one, so that the others keep their numbers."""
        for rows in filter(None, self.rows):
            contents: list[Any] = []
            ids, as_read = [], []
            for number, fields, written in rows:
                record, content = self._flat(fields or {}), None
                try:
                    content = None if fields is None else self._content(number, record)
                except FormatError as error:
                    self.source.reject(number, error.problem)
                name = record.get(self.id_field)
                name = name.hex() if isinstance(name, bytes) else name
                contents.append(content or (b"" if self.is_raw else []))
                ids.append(None if name == "" else name)
                as_read.append(None if content is None else written)
            batch = Batch(texts=contents) if self.is_raw else Batch(contents, records=as_read)
            yield batch._replace(ids=ids) if "records" in self.traits else batch

    def _content(self, number: int, record: Record) -> Any:
        """The record's text in UTF-8, or its words."""
        key = self.word_field
        if not self.is_raw:
            return each_on_one_line(self._strings(number, record, key))
        if not isinstance(text := record.get(key, 0), str | None):
            raise self.source.error(number, f"no text in {key!r}; give it one, or null")
        return (text or "").encode("utf-8", "surrogatepass")

    @property
    def has_tags(self) -> bool:
        first = self._first
        lists = (v for key, v in first.items() if key != self.word_field and isinstance(v, list))
        return bool(headings.find(list(self._first), _TAGS)) or any(
            are_known_tags([value for value in values if isinstance(value, str)])
            for values in lists
        )
