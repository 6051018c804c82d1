"""Published corpus formats that take a few lines to read. To read another, add to `FORMATS`."""

import re
from collections.abc import Iterator
from reprlib import repr as brief

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import MAX_SENTENCE, Reader, lemmas_of
from hmm_pos.formats.core.cells import NEARLY_ALL, are_entities, are_lemmas, share

_JAPANESE_CLASS = r"\w{1,3}詞(-|$)|(補助)?記号|接[頭尾]辞|空白|フィラー"
_TREE_START = re.compile(r"\s*\(\s*(?:[A-Z][^\s()]*\s*)?(?:\([A-Z][^\s()]*\s*)+ [^\s()]+\s*\)")
_TREE_PART = re.compile(r"[()]|[^\s()]+")
_BETWEEN_TREES = ("*x*", "#", "%%", "<")
_NOT_WORDS = ("-NONE-", "CODE", "ID")  # traces, and the historical corpora's notes

Word = tuple[int, str, str, str]  # the line number, the word, its tag, and its lemma or ""
Words = Iterator[Word | None]  # None ends a sentence


class WordReader(Reader):
    """Makes sentences of the `words` that a subclass finds."""

    is_unspaced = False  # the language puts no spaces between its words

    @staticmethod
    def fits(lines: list[str]) -> bool:
        """Whether a file is in this format, by its first lines that are not blank, stripped."""
        return False

    def words(self) -> Words:
        raise NotImplementedError

    def sentences(self) -> Iterator[Sentence]:
        held: list[Word] = []
        for word in self.words():
            if word is not None:
                held.append(word)
            if held and (word is None or len(held) == MAX_SENTENCE):
                yield self._sentence(held)
                held = []
        if held:
            yield self._sentence(held)

    def _sentence(self, held: list[Word]) -> Sentence:
        numbers, words, tags, lemmas = zip(*held, strict=True)
        sentence = Sentence(zip(words, tags, strict=True), file=self.source.name, lines=numbers)
        sentence.lemmas = lemmas_of(sentence, lemmas, ("", "*", "--"))
        if self.is_unspaced:
            ends = (a[-1] + b[:1] for a, b in zip(words, [*words[1:], ""], strict=True))
            sentence.spaces = [len(x) == 2 and x.isascii() and x.isalpha() for x in ends]
        return sentence

    def expected(self, number: int, what: str, found: str) -> ValueError:
        problem = f"expected {what}, found {brief(found)}; correct it, or delete it"
        return self.source.error(number, problem)


class Negra(WordReader):
    """NEGRA's and TIGER's export format. Version 4 has lemmas, and an even number of fields."""

    @staticmethod
    def fits(lines: list[str]) -> bool:
        first = next((line for line in lines if not line.startswith("%%")), "")
        return bool(re.match(r"#FORMAT[ \t]+\d+\b|#(BOS|BOT)[ \t]+\S", first))

    def words(self) -> Words:
        in_table, has_lemmas = False, None
        for number, line in self.source.lines():
            bare = re.sub(r"(^|\s)%%.*", "", line).strip()
            fields = re.split(r" *\t\s*" if "\t" in bare and bare[0] != "#" else r"[ \t]+", bare)
            in_table = fields[0] == "#BOT" or (in_table and fields[0] != "#EOT")
            if fields[0] in ("#BOS", "#EOS"):
                yield None
            elif in_table or re.fullmatch(r"|#EOT|#FORMAT|#[5-9]\d\d", fields[0]):
                continue
            else:
                has_lemmas = len(fields) % 2 == 0 if has_lemmas is None else has_lemmas
                if not "".join(fields[4 + has_lemmas :][:1]).isdecimal():
                    raise self.expected(number, "a word with its tag, morphology and parent", line)
                yield number, fields[0], fields[1 + has_lemmas], fields[1] * has_lemmas


class Mecab(WordReader):
    """MeCab's output. A tag is the levels of the word class, as in 名詞-一般."""

    is_unspaced = True

    @staticmethod
    def fits(lines: list[str]) -> bool:
        if "EOS" not in lines:
            return False
        words = [line for line in lines if line != "EOS" and line[:2] not in ("* ", "# ")]
        return share(words, lambda line: "\t" in line or line.startswith("記号,空白")) > NEARLY_ALL

    def words(self) -> Words:
        for number, line in self.source.lines():
            word, *cells = line.rstrip(" ").split("\t")
            features = cells[0].split(",") if cells else []
            if line.strip() == "EOS":
                yield None
            elif word.isspace() or not line.strip():  # a full-width space is no word
                continue
            elif word and len(cells) > 3 and len(features) < 4:  # UniDic's or ChaSen's columns
                lemma, tag = cells[2:4] if not re.match(_JAPANESE_CLASS, cells[2]) else cells[1:3]
                yield number, word, tag, lemma.partition("-")[0] or lemma
            elif word and features and re.fullmatch(r"[A-Z+]+", features[0]):  # Korean
                self.is_unspaced = False
                yield number, word, features[0], ""
            elif word and features and features[0]:
                tag = "-".join(level for level in features[:4] if level not in ("*", ""))
                at = 7 if len(features) > 12 else 6  # in UniDic, and in IPAdic
                lemma = features[at].partition("-")[0] if len(features) > at else ""
                yield number, word, tag, lemma
            elif not re.match(r"[*#] ", line):  # CaboCha adds a line for each phrase
                raise self.expected(number, "a word, a tab and its features, or EOS", line)


class Bars(WordReader):
    """A sentence on each line, of tokens such as word|TAG|ENTITY or word|lemma|TAG."""

    @staticmethod
    def fits(lines: list[str]) -> bool:
        """Every token has a bar, and some line has several. A table has no spaces."""
        tokens = (token for line in lines for token in line.split())
        return all("|" in token[1:-1] for token in tokens) and any(" " in line for line in lines)

    def words(self) -> Words:
        tokens = [token for line in self.source.head() for token in line.split()]
        width = min((token.count("|") for token in tokens if "|" in token), default=0)
        if not width:
            raise self.source.error(None, "no token has a bar, as word|TAG has; check its format")
        columns = list(zip(*(t.rsplit("|", width) for t in tokens if "|" in t), strict=True))
        others = range(1, width + 1)
        lemma = next((i for i in others if width > 1 and are_lemmas(columns[i], columns[0])), 0)
        tags = [i for i in others if i != lemma and not are_entities(columns[i])]
        if self.options.column is not None:
            tags = [i for i in others if str(i + 1) == str(self.options.column)]
        if not tags and not self.options.tagging:
            problem = f"no field holds tags; choose one from 2 to {width + 1} with --column"
            raise self.source.error(None, problem)
        for number, line in self.source.lines():
            for token in line.split():
                fields = token.rsplit("|", width)
                if len(fields) <= width or not all(fields):
                    raise self.expected(number, f"{width + 1} fields joined by bars", token)
                yield number, fields[0], fields[tags[0] if tags else 1], fields[lemma] * (lemma > 0)
            yield None


class Trees(WordReader):
    """Bracketed trees, as in the Penn Treebank's .mrg files. Only their leaves are read."""

    @staticmethod
    def fits(lines: list[str]) -> bool:
        lines = [line for line in lines if not line.startswith(_BETWEEN_TREES)]
        return bool(_TREE_START.match(" ".join(lines[:40])))

    def words(self) -> Words:
        source = self.source
        node: list[str] | None = None  # what follows the last "(", until a bracket comes
        depth = start = 0
        for number, line in source.lines():
            if not depth and line.startswith(_BETWEEN_TREES):
                continue
            for part in _TREE_PART.findall(line):
                if part not in "()" and node is not None and len(node) < 2:
                    node.append(part)
                elif part == "(" and len(node or ()) < 2:
                    start, depth, node = start if depth else number, depth + 1, []
                elif part == ")" and depth:
                    if node and len(node) == 2 and node[0] not in _NOT_WORDS:
                        yield number, node[1], node[0], ""
                    depth, node = depth - 1, None
                    if not depth:
                        yield None
                else:
                    raise source.error(
                        number,
                        f"{brief(part)} is out of place; every word must be written as (TAG word), "
                        "and the brackets must balance",
                    )
        if depth:
            raise source.error(start, "this tree is never closed; add the missing bracket")


# These are tried before a file is taken for a table. `detect` tries `Trees` later.
FORMATS: dict[str, type[WordReader]] = {"negra": Negra, "mecab": Mecab, "bars": Bars}
