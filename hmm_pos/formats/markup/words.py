"""A corpus in XML with an element for each word, as in TEI, the BNC and TIGER."""

import re
from collections.abc import Iterator

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import MAX_SENTENCE, Reader, lemmas_of
from hmm_pos.formats.markup.parsers import CLOSING, EMPTY, OPENING, TEXT, XmlParser

_MARKS = ("c", "pc")
_WORDS = frozenset(("w", "wf", "word", "tok", "token", "t", *_MARKS))
_ENDS_SENTENCE = frozenset(("s", "sent", "sentence", "p", "u", "head", "div", "text"))
# Attributes, in order of preference. The BNC's `pos` is a coarse class, and its `c5` the tag.
_TAG = ("c5", "xpos", "pos", "tag", "ctag", "upos", "ana", "msd", "type")
_LEMMA = ("lemma", "hw", "lem")
_FORM = ("word", "form")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


def _first(attributes: dict[str, str], names: tuple[str, ...]) -> str:
    return next(filter(None, map(attributes.get, names)), "")


class XmlWords(Reader):
    """Of word elements that nest, the innermost are read."""

    def sentences(self) -> Iterator[Sentence]:
        parser, line = XmlParser(self.source), 1
        tokens: list[tuple[str, ...]] = []
        lemmas: list[str] = []
        numbers: list[int] = []
        attributes: dict[str, str] | None = None  # those of the word that is open
        text, is_empty = "", True

        def sentence() -> Sentence:
            read = Sentence(tokens, file=self.source.name, lines=numbers[:])
            read.lemmas = lemmas_of(read, lemmas, ("", "--"))
            del tokens[:], lemmas[:], numbers[:]
            return read

        for events in parser.events():
            for kind, written, name, _, _ in events:
                line += written.count("\n")
                if kind == TEXT and attributes is not None:
                    text += written
                if name in _WORDS and kind in (OPENING, EMPTY):
                    pairs = _ATTRIBUTE.findall(written)
                    attributes = {key.lower(): parser.resolved(v[1:-1]).strip() for key, v in pairs}
                    text = ""
                if name in _WORDS and kind in (CLOSING, EMPTY) and attributes is not None:
                    if word := " ".join(text.split()) or _first(attributes, _FORM):
                        numbers.append(parser.n_prolog_lines + line)
                        tokens.append((word, self._tag(name, word, attributes, numbers[-1])))
                        lemmas.append(_first(attributes, _LEMMA))
                    attributes = None
                if tokens and (name in _ENDS_SENTENCE or len(tokens) == MAX_SENTENCE):
                    is_empty = False
                    yield sentence()
        if tokens:
            yield sentence()
        elif is_empty:
            problem = 'this XML has no tagged words; write each as in <w pos="NN">owl</w>'
            raise self.source.error(None, problem)

    def _tag(self, element: str, word: str, attributes: dict[str, str], line: int) -> str:
        chosen = self.options.column
        tag = _first(attributes, _TAG if chosen is None else (str(chosen).lower(),))
        if not (tag or element in _MARKS or self.options.tagging):
            raise self.source.error(
                line,
                f"the word {word!r} has no {chosen or 'pos'!r} among its attributes, "
                f"{list(attributes)}; add it, or name the attribute of tags with --column",
            )
        return tag.removeprefix("#") or tag or "PUNCT"  # TEI points to a tag, as in ana="#NN"
