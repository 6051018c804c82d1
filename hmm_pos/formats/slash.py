"""word/TAG and word_TAG: a sentence on each line, or in chunks as in Penn's .pos files."""

import re
from collections.abc import Iterator
from reprlib import repr as brief

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.data import rows_of
from hmm_pos.formats.core.base import MAX_SENTENCE, ReadOptions, in_parts
from hmm_pos.formats.core.cells import PROBABILITY
from hmm_pos.formats.core.source import LINES, Source
from hmm_pos.formats.file_types import READABLE
from hmm_pos.formats.line_formats import WordReader, Words
from hmm_pos.formats.table.layout import is_markup

_LEAST_TOKENS = 4  # that show a pattern
_RULE = re.compile(r"\s*(={10,}\s*$|\*x\*)")  # Penn's paragraph rules and copyright notice
_CHUNK = re.compile(r"\s*\[ \S+/\S.* \]")
# What some corpora put around their tokens. A pattern is tried only on the lines with its mark.
_REWRITES = [row[1:] for row in rows_of("slash_corpora.tsv")]
# A backslash keeps a space inside a word, as in "500\ 000/NUM".
_ESCAPED_TOKEN = re.compile(r"(?:\\\s(?!$)|\S)+")
SPACE_BYTES = b"\t\n\v\f\r\x1c\x1d\x1e\x1f \xc2\xe1\xe2\xe3"  # the first byte of each kind of space


def escaped(word: str) -> str:
    return re.sub(r"\s", r"\\\g<0>", word)


def split(line: str) -> list[str]:
    """The word/TAG tokens of a line."""
    if "\\" not in line:
        return line.split()
    return [re.sub(r"\\(\s)", r"\1", token) for token in _ESCAPED_TOKEN.findall(line)]


def has_record_ids(head: list[str]) -> bool:
    """Whether each line starts with a file's name or an id, as `hmm-pos tag` writes them."""
    rows = [line.split("\t") for line in head if line.strip()]
    if not rows or not all(len(row) in (2, 3) and "/" in row[-1][1:-1] for row in rows):
        return False
    tokens = [token for row in rows for token in split(row[-1])]
    return len(tokens) > len(rows) and all("/" in token[1:-1] for token in tokens[:-1])


def tokens_of(head: list[str]) -> list[str]:
    """The tokens of a file's first lines, without markup and ids."""
    if has_record_ids(head):
        head = [line.rpartition("\t")[2] for line in head]
    return [token for line in head if not is_markup(line.strip()) for token in split(line)]


def separator_of(tokens: list[str]) -> str:
    return max("/_", key=lambda mark: sum(mark in token[1:-1] for token in tokens))


class Slash(WordReader):
    def __init__(self, source: Source, options: ReadOptions, head: list[str]) -> None:
        super().__init__(source, options)
        tokens = tokens_of(head)
        self._separator, self._has_record_ids = separator_of(tokens), has_record_ids(head)
        self._is_chunked = any(_RULE.match(line) or _CHUNK.match(line) for line in head)
        self._refuse_third_fields(tokens)

    def _refuse_third_fields(self, tokens: list[str]) -> None:
        """A word may hold the separator, as "1/2/CD" does, but not every word of a corpus."""
        separator = self._separator
        parts = [token.rpartition(separator) for token in tokens]
        if len(parts) >= _LEAST_TOKENS and all(
            separator in word[1:-1] and not PROBABILITY.fullmatch(tag) for word, _, tag in parts
        ):
            raise self.source.error(
                None,
                f"every token has more than two fields, as {brief(tokens[0])} does; keep only "
                f"word{separator}TAG, or put the fields in a table with a header",
            )

    def sentences(self) -> Iterator[Sentence]:
        return super().sentences() if self._is_chunked else self._by_line()

    def _by_line(self) -> Iterator[Sentence]:
        name = self.source.name
        held: list[tuple[str, ...]] = []
        for chunk in self.source.chunks(LINES):
            unfinished = chunk.line + chunk.text.count("\n") if chunk.continues else 0
            for number, line in chunk.lines():
                if line[:1] == "<" and is_markup(line.strip()):
                    continue
                if self._has_record_ids:
                    line = line.rpartition("\t")[2]
                for mark, pattern, replacement in _REWRITES:
                    if mark in line:
                        line = re.sub(pattern, replacement, line)
                held += self._tokens(number, split(line))
                whole = len(held) - (len(held) % MAX_SENTENCE if number == unfinished else 0)
                if whole:
                    yield from in_parts(Sentence(held[:whole], file=name, lines=[number] * whole))
                    del held[:whole]

    def words(self) -> Words:
        """The words in chunks. A blank line ends a sentence, unless it only parts two chunks."""
        blanks, after_chunk = 0, False
        for number, line in self.source.lines():
            parts = line.split()
            if not parts or _RULE.match(line):
                blanks += 2 if parts else 1
                continue
            blanks_allowed = 1 if after_chunk and parts[0] == "[" else 0
            if blanks > blanks_allowed:
                yield None
            blanks, after_chunk = 0, parts[-1] == "]"
            for word, tag in self._tokens(number, [x for x in parts if x not in ("[", "]")]):
                yield number, word, tag, ""

    def _tokens(self, number: int, parts: list[str]) -> list[tuple[str, ...]]:
        tokens: list[tuple[str, ...]] = []
        separator = self._separator
        for token in parts:
            word, _, tag = token.rpartition(separator)
            if not word or not tag:
                flag = "--input-format" if self.options.tagging else "--format"
                raise self.source.error(
                    number,
                    f"{brief(token)} is not word{separator}TAG; give it a tag or, if the file is "
                    f"in another format, name that with {flag}. The formats are {READABLE}",
                )
            if tag[1:2] == "." and separator in word and PROBABILITY.fullmatch(tag):
                raise self.source.error(
                    number, f"{brief(token)} ends in a probability; tag without --confidence"
                )
            tokens.append((word, tag))
        return tokens
