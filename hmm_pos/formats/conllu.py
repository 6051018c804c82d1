"""CoNLL-U and CoNLL-U Plus. The `conllu` package would be many times slower than the tagger."""

import re
from collections.abc import Iterable, Iterator
from reprlib import repr as brief

from hmm_pos.corpus.sentence import ABBREVIATION, TYPO, MultiwordToken, Sentence
from hmm_pos.corpus.tagsets import UPOS_TAGS
from hmm_pos.formats.core.base import Batch, Reader, ReadOptions, in_parts, lemmas_of
from hmm_pos.formats.core.cells import RANGE, share
from hmm_pos.formats.core.source import LONG_CHUNK, PARAGRAPHS, Chunk, Source

FIELDS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
COLUMNS = ("all", "xpos", "upos", "upos+feats")
_EMPTY = ("_", "")
_GOES_WITH = "goeswith"
_UNIVERSAL_SHARE = 0.8  # of the fourth column; older treebanks have a few other tags, such as CONJ
_TEXT = re.compile(r"#\s*text\s*=\s*")
_PARAGRAPH = re.compile(r"#\s*new(par|doc)\b")
_SPACING = re.compile(r"[\t|]Spaces?After=")
_PLUS = re.compile(r"#\s*global\.columns\s*=(.*)")

ConlluLine = str | list[str]  # a word's fields, or any other line whole


def column_for(tags: Iterable[str], are_xpos: bool) -> str:
    """The column that a model's tags belong in: xpos, upos or upos+feats."""
    parts = [tag.partition("|") for tag in tags]
    if are_xpos or not all(head in UPOS_TAGS for head, _, _ in parts):
        return "xpos"
    return "upos+feats" if any(feats for _, _, feats in parts) else "upos"


def is_conllu(head: list[str]) -> bool:
    """Whether a file is CoNLL-U, and not CoNLL-X, which has its own tags in place of UPOS."""
    if any(map(_PLUS.match, head)):
        return True
    rows = [line.strip().split("\t") for line in head if line.strip() and line[0] != "#"]
    numbered = [row for row in rows if len(row) == 10 and row[0][:1].isdecimal()]
    universal = share([row[3] for row in numbered], lambda tag: tag in UPOS_TAGS or tag == "_")
    return 2 * len(numbered) > len(rows) and universal > _UNIVERSAL_SHARE


def _has_space_after(misc: str) -> bool:
    return "SpaceAfter=No" not in misc or "SpaceAfter=No" not in map(str.strip, misc.split("|"))


def _spaces_in(text: str, words: list[str]) -> list[bool] | None:
    """Whether a space follows each word in the text; or None if the words do not spell it."""
    spaces = []
    at, text = 0, " ".join(text.split()) + " "
    for word in words:
        if not text.startswith(word, at):
            return None
        spaces.append(text.startswith(" ", at + len(word)))
        at += len(word) + spaces[-1]
    return spaces if at == len(text) else None


class Conllu(Reader):
    output = "conllu"

    def __init__(self, source: Source, options: ReadOptions, head: list[str]) -> None:
        super().__init__(source, options)
        plus = next(filter(None, map(_PLUS.match, head)), None)
        self.names = names = tuple(plus[1].split()) if plus else FIELDS
        if "FORM" not in names:
            raise source.error(1, "global.columns has no FORM; add the column of words")
        # A field that the file lacks is read from a "_" put after the others.
        self._at = {name: names.index(name) if name in names else -1 for name in FIELDS}
        rows = [line.split("\t") for line in head if line[:1] != "#"]
        rows = [[*row, "_"] for row in rows if len(row) == len(names) and not RANGE.match(row[0])]
        filled = share([row[self._at["XPOS"]].strip() for row in rows], lambda x: x not in _EMPTY)
        self._has_xpos = filled >= 0.5 or not rows  # treebanks without XPOS may have a stray one
        self._has_spacing = any(_TEXT.match(x) or _SPACING.search(x) for x in head)

    def _blocks(
        self, chunk: Chunk
    ) -> Iterator[tuple[list[ConlluLine], list[list[str]], list[int]]]:
        """Each sentence's lines, its words' fields, and their line numbers."""
        size, id_at, form = len(self.names), self._at["ID"], self._at["FORM"]
        lines: list[ConlluLine] = []
        words: list[list[str]] = []
        numbers: list[int] = []
        for number, line in chunk.lines():
            fields = line.split("\t")
            if (
                len(fields) != size
                or " " in line
                or not (fields[id_at].isdecimal() and fields[form])
            ):
                if not line.strip():
                    if lines:
                        yield lines, words, numbers
                        lines, words, numbers = [], [], []
                    continue
                line = line.strip(" \t")
                if line[0] == "#" and (id_at == 0 or len(fields) != size):
                    lines.append(line)
                    continue
                fields = self._checked(number, line)
                if id_at >= 0 and not fields[id_at].isdecimal():
                    lines.append("\t".join(fields))
                    continue
            if fields[id_at] == "1" and words and id_at >= 0:
                problem = "word 1 follows another word; end each sentence with a blank line"
                raise self.source.error(number, problem)
            lines.append(fields)
            words.append(fields)
            numbers.append(number)
        if lines:
            yield lines, words, numbers

    def _checked(self, number: int, line: str) -> list[str]:
        fields = [field.strip(" ") for field in line.split("\t")]
        if len(fields) != len(self.names):
            raise self.source.error(
                number,
                f"expected CoNLL-U's {len(self.names)} tab-separated fields, found {len(fields)}; "
                "separate them with single tabs, or give the file's real format",
            )
        place = fields[self._at["ID"]] if "ID" in self.names else "1"
        if not (place.isdecimal() and fields[self._at["FORM"]]) and not RANGE.fullmatch(place):
            raise self.source.error(
                number,
                f"expected an ID such as 3, 3-4 or 3.1 and a word, found {brief(fields[:2])}; "
                "correct the line, or start it with # if it is a comment",
            )
        return fields

    def sentences(self) -> Iterator[Sentence]:
        column = "all" if self.options.column is None else str(self.options.column).lower()
        extra = [name for name in self.names if name.lower() == column and name not in FIELDS]
        if column not in COLUMNS and not extra:
            problem = f"CoNLL-U has no column {column!r}; choose {', '.join(COLUMNS)}"
            raise self.source.error(None, problem)
        form, lemma, upos, xpos, feats = (self._at[name] for name in FIELDS[1:6])
        by_xpos = column == "xpos" or (column == "all" and self._has_xpos)
        tag = self.names.index(extra[0]) if extra else xpos if by_xpos else upos
        is_plus, name = self.names != FIELDS, self.source.name
        for chunk in self.source.chunks(PARAGRAPHS):
            may_have_marks = any(mark in chunk.text for mark in (TYPO, ABBREVIATION, _GOES_WITH))
            for lines, words, numbers in self._blocks(chunk):
                if is_plus:
                    words = [[*fields, "_"] for fields in words]
                for i in [i for i, fields in enumerate(words) if fields[tag] in _EMPTY]:
                    # Some treebanks give whole classes of words no XPOS. They keep their "_".
                    if not (by_xpos and self._has_xpos) or words[i][upos] in _EMPTY:
                        empty, other = ("XPOS", "upos") if by_xpos else ("UPOS", "xpos")
                        raise self.source.error(
                            numbers[i],
                            f"the {empty} column is empty; fill it in, or choose --column {other} "
                            f"(in Python, column={other!r})",
                        )
                    words[i][tag] = "_"
                tokens: list[tuple[str, ...]]
                if column == "all":
                    tokens = [(f[form], f[tag], f[upos], f[feats]) for f in words]
                elif column == "upos+feats":
                    tokens = [
                        (f[form], f[tag] if f[feats] in _EMPTY else f"{f[tag]}|{f[feats]}")
                        for f in words
                    ]
                else:
                    tokens = [(f[form], f[tag]) for f in words]
                sentence = Sentence(tokens, file=name, lines=numbers)
                sentence.lemmas = lemmas_of(sentence, [f[lemma] for f in words], _EMPTY)
                sentence.tags_are_xpos = by_xpos
                if may_have_marks:
                    sentence.marks = self._marks(words, column in ("all", "upos+feats"))
                self._add_spacing(sentence, lines, words)
                yield from in_parts(sentence)

    def _marks(self, words: list[list[str]], has_features: bool) -> list[tuple[int, str]]:
        """The marks that the tokens lack. A word that is cut in two by mistake is a slip too."""
        feats, relation = self._at["FEATS"], self._at["DEPREL"]
        features = [fields[feats] for fields in words]
        given = {(i, x) for x in (TYPO, ABBREVIATION) for i, y in enumerate(features) if x in y}
        cut = {(i, TYPO) for i, after in enumerate(words[1:]) if after[relation] == _GOES_WITH}
        return sorted(cut - given if has_features else cut | given)

    def _add_spacing(
        self, sentence: Sentence, lines: list[ConlluLine], words: list[list[str]]
    ) -> None:
        misc = self._at["MISC"]
        spaces = [_has_space_after(fields[misc]) for fields in words]
        others = [(i, line) for i, line in enumerate(lines) if isinstance(line, str)]
        multiwords, text = [], ""
        for before, (i, line) in enumerate(others):
            if line[0] == "#":
                sentence.starts_paragraph |= bool(_PARAGRAPH.match(line))
                text = line[comment.end() :] if (comment := _TEXT.match(line)) else text
                continue
            fields = [*line.split("\t"), "_"]
            first, dash, last = fields[self._at["ID"]].strip().partition("-")
            start = i - before
            if dash and start < (end := start + int(last) - int(first) + 1) <= len(words):
                multiwords.append(MultiwordToken(start, end, fields[self._at["FORM"]].strip(" ")))
                spaces[start:end] = [False] * (end - start - 1) + [_has_space_after(fields[misc])]
        sentence.multiwords = multiwords
        if text and all(spaces):  # as when the file was written without MISC
            spaces = _spaces_in(text, [token[0] for token in sentence]) or spaces
        sentence.spaces = spaces if self._has_spacing else None

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        from hmm_pos.formats.core import grid  # imports NumPy, which a corpus is read without

        self.source.chunk_size = LONG_CHUNK
        for chunk in self.source.chunks(PARAGRAPHS):
            words = grid.of_tidy_conllu(chunk.text) if self.names == FIELDS else None
            if words is None:
                lines = [line for block, _, _ in self._blocks(chunk) for line in (*block, "")]
                if not (lines := lines[:-1] if chunk.continues else lines):
                    continue
                words = grid.of_lines(lines)
            sentences = words.sentences(self._at["FORM"])
            yield Batch(sentences, continues=chunk.continues, grid=words)
