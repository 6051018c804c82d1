"""word/TAG and word_TAG: a sentence on each line, or in chunks as in Penn's .pos files."""

import re
from collections.abc import Iterator
from reprlib import repr as brief

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import MAX_SENTENCE, Reader, ReadOptions, in_parts
from hmm_pos.formats.core.cells import PROBABILITY
from hmm_pos.formats.core.source import LINES, Source
from hmm_pos.formats.foreign import READABLE
from hmm_pos.formats.table.layout import is_markup

_LEAST_TOKENS = 4  # that show a pattern
_RULE = re.compile(r"\s*(={10,}\s*$|\*x\*)")  # Penn's paragraph rules and copyright notice
# The People's Daily corpus starts a line with its id, and brackets compounds: [a/n b/n]nt
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m\s")
_TOKEN = r"[^\s\[\]]+/[^\s\[\]/]+"
_COMPOUND = re.compile(rf"(?<!\S)\[((?:{_TOKEN}\s+)+{_TOKEN})\]/?\w*(?!\S)")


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


def is_chunked(head: list[str]) -> bool:
    return any(_RULE.match(line) or re.match(r"\s*\[ \S+/\S.* \]", line) for line in head)


class Slash(Reader):
    def __init__(self, source: Source, options: ReadOptions, head: list[str]) -> None:
        super().__init__(source, options)
        self._separator, self._is_chunked = separator_of(tokens_of(head)), is_chunked(head)
        self._has_record_ids = has_record_ids(head)
        self._refuse_third_fields(tokens_of(head))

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
        return self._chunked() if self._is_chunked else self._by_line()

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
                if "]" in line:
                    line = _COMPOUND.sub(r"\1", line)
                if line[8:9] == "-" and (match := _LINE_ID.match(line)):
                    line = line[match.end() :]
                held += self._tokens(number, split(line))
                whole = len(held) - (len(held) % MAX_SENTENCE if number == unfinished else 0)
                if whole:
                    yield from in_parts(Sentence(held[:whole], file=name, lines=[number] * whole))
                    del held[:whole]

    def _chunked(self) -> Iterator[Sentence]:
        """A blank line ends a sentence, but a single one also stands between two chunks."""
        tokens: list[tuple[str, ...]] = []
        numbers: list[int] = []
        blanks, after_chunk = 0, False
        for number, line in self.source.lines():
            parts = line.split()
            if not parts or _RULE.match(line):
                blanks += 2 if parts else 1
                continue
            blanks_allowed = 1 if after_chunk and parts[0] == "[" else 0
            if blanks > blanks_allowed or len(tokens) >= MAX_SENTENCE:
                yield from in_parts(Sentence(tokens, file=self.source.name, lines=numbers))
                tokens, numbers = [], []
            blanks, after_chunk = 0, parts[-1] == "]"
            tokens += self._tokens(number, [part for part in parts if part not in ("[", "]")])
            numbers += [number] * (len(tokens) - len(numbers))
        yield from in_parts(Sentence(tokens, file=self.source.name, lines=numbers))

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
