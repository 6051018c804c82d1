"""Reading a pattern into a position automaton (Glushkov's), which has a state for each term.

A *term* matches one word. A set of terms is a number with a bit for each.

    pattern  = sequence ("|" sequence)...
    sequence = item...
    item     = (term | "(" pattern ")") ["?" | "*" | "+"]
    term     = ("." | test) ("&" test)...
    test     = ["!"] (NOUN | NNS | <NN*|CD> | "be|have" | Case=Nom)
"""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from hmm_pos._util.escaping import printable
from hmm_pos.corpus.tagsets import UPOS_TAGS

MOST_TERMS = 64
_DEEPEST = 30  # brackets within brackets
_TOKEN = re.compile(r"""<[^<>]+>|"[^"]+"|'[^']+'|[\w$-]+(?:\[\w+\])?=[\w,]+|[\w$-]+|\S""")
_EXAMPLES = 'write a tag, a lemma in quotes or a feature, as in ADJ* NOUN+ or "very" ADJ'


class Test(NamedTuple):
    """A demand on one column of a word: "tag", "upos", "feats" or "lemma"."""

    column: str
    values: tuple[str, ...]  # any of these; a tag's may have the wildcard *
    is_negated: bool = False

    def passes(self, label: str) -> bool:
        if self.column == "tag":
            found = any(fnmatchcase(label, value) for value in self.values)
        elif self.column == "feats":
            found = self.values[0] in label.split("|")
        else:
            found = (label.casefold() if self.column == "lemma" else label) in self.values
        return found != self.is_negated


class _Fragment(NamedTuple):
    first: int  # the terms that a match may start with
    last: int
    may_be_empty: bool


class Pattern:
    """`first` and `last` are the terms that may start and end a match, and `follows` is by term.

    `labels` has the values of each column that the model has, so that a typo can be refused.
    """

    def __init__(self, text: str, labels: Mapping[str, Collection[str]] | None = None) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a pattern is a string, such as 'ADJ* NOUN+'; got {text!r}")
        self.text, self._labels = text, labels
        self.terms: list[list[Test]] = []
        self.follows: list[int] = []
        self._tokens = _TOKEN.finditer(text)
        self._advance()
        self.first, self.last, _ = self._alternatives(0)
        if self._token:
            raise self._error("this bracket was never opened")
        del self._tokens

    @property
    def columns(self) -> set[str]:
        return {test.column for term in self.terms for test in term}

    def _advance(self) -> None:
        match = next(self._tokens, None)
        self._token, self._at = (match[0], match.start()) if match else ("", len(self.text))

    def _takes(self, token: str) -> bool:
        if is_next := self._token == token:
            self._advance()
        return is_next

    def _alternatives(self, depth: int) -> _Fragment:
        whole = self._sequence(depth)
        while self._takes("|"):
            first, last, may_be_empty = self._sequence(depth)
            whole = _Fragment(
                whole.first | first, whole.last | last, whole.may_be_empty or may_be_empty
            )
        return whole

    def _sequence(self, depth: int) -> _Fragment:
        whole = self._item(depth)
        while self._token not in ("", "|", ")"):
            item = self._item(depth)
            self._link(whole.last, item.first)
            whole = _Fragment(
                whole.first | item.first * whole.may_be_empty,
                item.last | whole.last * item.may_be_empty,
                whole.may_be_empty and item.may_be_empty,
            )
        return whole

    def _item(self, depth: int) -> _Fragment:
        if depth > _DEEPEST:
            raise self._error(f"brackets may nest {_DEEPEST} deep")
        opening = self._at
        if self._takes("("):
            item = self._alternatives(depth + 1)
            if not self._takes(")"):
                raise self._error("this bracket is never closed", opening)
        else:
            item = self._term()
        if (repeat := self._token) in ("?", "*", "+"):
            self._advance()
            self._link(item.last, 0 if repeat == "?" else item.first)
            item = item._replace(may_be_empty=item.may_be_empty or repeat != "+")
        return item

    def _term(self) -> _Fragment:
        if len(self.terms) == MOST_TERMS:
            raise self._error(f"a pattern may have {MOST_TERMS} terms; join tags as in <NN|NNS>")
        tests = [] if self._takes(".") else [self._test()]
        while self._takes("&"):
            tests.append(self._test())
        self.terms.append(tests)
        self.follows.append(0)
        return _Fragment(1 << len(self.terms) - 1, 1 << len(self.terms) - 1, False)

    def _test(self) -> Test:
        is_negated, token = self._takes("!"), self._token
        if len(token) > 2 and token[0] in "\"'":
            test = Test("lemma", tuple(token[1:-1].casefold().split("|")))
        elif len(token) > 2 and token[0] == "<":  # NLTK's <NN.*> is taken too
            tags = token[1:-1].replace("[", "[[]").replace("?", "[?]").replace(".*", "*")
            test = Test("tag", tuple(tags.split("|")))
        elif re.match(r"[\w$-]", token):
            is_upos = token in UPOS_TAGS and (self._labels is None or "upos" in self._labels)
            test = Test("feats" if "=" in token else "upos" if is_upos else "tag", (token,))
        elif token == "{":
            raise self._error("a pattern has no braces; leave them out, or repeat as in NOUN NOUN?")
        else:
            raise self._error(f"a word should be described here; {_EXAMPLES}")
        self._check(test)
        self._advance()
        return test._replace(is_negated=is_negated)

    def _check(self, test: Test) -> None:
        if self._labels is None or test.column == "upos":
            return
        what = {"tag": "tag", "feats": "feature", "lemma": "lemma"}[test.column]
        if test.column not in self._labels:
            raise self._error(f"this model has no {what}s")
        if test.column != "lemma" and not any(map(test.passes, self._labels[test.column])):
            raise self._error(f"this model has no such {what} (see `hmm-pos info`); {_EXAMPLES}")

    def _link(self, lasts: int, firsts: int) -> None:
        for term in range(len(self.follows)):
            self.follows[term] |= firsts * (lasts >> term & 1)

    def _error(self, problem: str, at: int | None = None) -> ValueError:
        at = self._at if at is None else at
        before, after = (re.sub(r"\s", " ", x) for x in (self.text[:at][-60:], self.text[at:][:30]))
        return ValueError(
            f"the pattern is wrong at character {at + 1}: {problem}\n"
            f"  {printable(before + after)}\n  {' ' * len(printable(before))}^"
        )
