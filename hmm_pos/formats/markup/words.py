"""A corpus in XML with an element for each word, as in TEI, the BNC and TIGER."""

import re
from dataclasses import dataclass
from reprlib import repr as brief

from hmm_pos.formats.line_formats import WordReader, Words
from hmm_pos.formats.markup.events import ELEMENTS, attributes_of, visible
from hmm_pos.formats.markup.xml_parser import XmlParser

# Attributes, in order of preference. The BNC's `pos` is a coarse class, and its `c5` the tag.
_ONLY_TAG = ("c5", "xpos", "pos", "ctag", "upos")
_TAG = (*_ONLY_TAG, "tag", "ana", "msd", "type")
_LEMMA = ("lemma", "hw", "lem")
_FORM = ("word", "form", "norm")
# An element whose word is in an attribute, as in TIGER.
WORD_IN_TAG = re.compile(r"""<(?:t|w|tok|token)\s[^<>]*?\b(?:word|form)=(["'])([^<]*?)\1[^<>]*/>""")
_HEAD_OR_TAG = re.compile(r"(?s)<(head|teiHeader)>.*?(</\1>|\Z)|<!--.*?(-->|\Z)|<[^<>]*(>|\Z)")


def has_only_attribute_words(lines: list[str]) -> bool:
    """Whether XML starts with words in attributes, and with no text outside its header."""
    start = "\n".join(lines)
    return bool(WORD_IN_TAG.search(start)) and not _HEAD_OR_TAG.sub("", start).strip()


@dataclass
class _Element:
    name: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    has_words: bool = False

    def first(self, names: tuple[str, ...]) -> str:
        return next(filter(None, map(self.attributes.get, names)), "")

    @property
    def is_word(self) -> bool:
        return self.name in ELEMENTS["word"] or bool(self.first(_ONLY_TAG))


class XmlWords(WordReader):
    """Of word elements that nest, the innermost are read."""

    def words(self) -> Words:
        is_empty = True
        for word in self._words(XmlParser(self.source)):
            is_empty &= word is None
            yield word
        if is_empty:
            problem = 'this XML has no tagged words; write each as in <w pos="NN">owl</w>'
            raise self.source.error(None, problem)

    def _words(self, parser: XmlParser) -> Words:
        around: list[_Element] = []
        n_lines = 1
        for kind, written, name, _, _ in visible(parser.events(), False, ()):
            line, n_lines = parser.n_prolog_lines + n_lines, n_lines + written.count("\n")
            if kind == "text":
                self._add_text(written, around, line)
            if kind in ("opening", "empty"):
                pairs = attributes_of(written).items()
                attributes = {key: parser.resolved(value).strip() for key, value in pairs}
                around.append(_Element(name, attributes, line))
            if kind in ("closing", "empty") and (element := around.pop()).is_word:
                word = " ".join(element.text.split()) or element.first(_FORM)
                if word and not element.has_words:
                    yield element.line, word, self._tag(element, word), element.first(_LEMMA)
                    for outer in around:
                        outer.has_words = True
            if name in ELEMENTS["ends a sentence"]:
                yield None

    def _add_text(self, text: str, around: list[_Element], line: int) -> None:
        for element in reversed(around):
            if element.is_word:
                element.text += text
            elif element.name in ELEMENTS["sentence"] and text.strip():
                problem = f"{brief(text.strip())} is in a sentence but not in a word; put it in <w>"
                raise self.source.error(line, problem)
            elif element.name not in ELEMENTS["remark"]:
                continue
            return
        if self.options.tagging and text.strip() and all(outer.name != "head" for outer in around):
            problem = f"{brief(text.strip())} is text among words in attributes; to tag both, add "
            raise self.source.error(line, problem + "--input-format sgml")

    def _tag(self, element: _Element, word: str) -> str:
        chosen = self.options.column
        tag = element.first(_TAG if chosen is None else (str(chosen).lower(),))
        if not (tag or element.name in ELEMENTS["mark"] or self.options.tagging):
            raise self.source.error(
                element.line,
                f"the word {word!r} has no {chosen or 'pos'!r} among its attributes, "
                f"{list(element.attributes)}; name the attribute of tags with --column. A tag in "
                "an element of its own is not read",
            )
        return tag.removeprefix("#") or tag or "PUNCT"  # TEI points to a tag, as in ana="#NN"
