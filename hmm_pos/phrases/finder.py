"""From tagged words to the phrases that fit a pattern."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import starmap
from operator import and_

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.phrases.matching import longest_matches
from hmm_pos.phrases.noun_phrases import PATTERNS, PENN
from hmm_pos.phrases.pattern import Pattern
from hmm_pos.phrases.strings import as_written, is_among, joined, outlines, strings_of
from hmm_pos.split.run_cache import WordFlag

HYPHENS = "-", "\N{HYPHEN}", "\N{NON-BREAKING HYPHEN}"
_NOMINAL, _PARTICLES = ("ADJ", "NOUN", "PROPN"), ("ADP", "ADV", "PART")


@lru_cache(8)
def noun_phrase_finder(pattern: str) -> "PhraseFinder":
    """The finder for one of the patterns of `noun_phrases`."""
    unless = Pattern(PATTERNS["penn_adverbials"]) if pattern == PENN else None
    return PhraseFinder(Pattern(pattern), unless)


class PhraseFinder:
    """Threads may share it. No phrase has the inner words of a match of `unless`."""

    def __init__(self, pattern: Pattern, unless: Pattern | None = None) -> None:
        self.pattern, self._unless = pattern, unless and PhraseFinder(unless)
        tests = (test for term in pattern.terms for test in term if test.column == "lemma")
        self._lemmas = {lemma for test in tests for lemma in test.values}
        cased = [case(lemma) for lemma in self._lemmas for case in (str, str.capitalize, str.upper)]
        self._outlines = outlines(Coded.of(cased, np.empty(0, "i4")))
        self._terms_of_label = cache(self._terms_of)

    def spans(
        self, columns: Mapping[str, Coded], is_spaced: Array, stops: Array
    ) -> tuple[Array, Array]:
        """The first word of each phrase, and the word after its last.

        `columns` has "word", those that the pattern reads, and "upos" if it is known. `is_spaced`
        says whether a space follows each word, and `stops` where each sentence ends.
        """
        terms = self._terms_by_word(columns)
        if unless := self._unless:
            excluded = longest_matches(unless.pattern, unless._terms_by_word(columns), stops)
            for start, end in zip(*excluded, strict=True):
                terms[start + 1 : end - 1] = 0
        firsts, lasts = _compounds(columns["word"], is_spaced, stops)
        terms, stops = terms[lasts], firsts.searchsorted(stops).astype("i8")
        if "upos" in columns:
            # Before a noun, a compound is also an adjective. One like "set-up" is also a noun.
            classes = columns["upos"]._replace(codes=columns["upos"].codes[lasts])
            is_compound = firsts < lasts
            modifies = np.append((is_among(classes, _NOMINAL) | is_compound)[1:], False)
            terms[is_compound & modifies[: len(terms)]] |= self._terms_as("ADJ", "JJ")
            terms[is_compound & is_among(classes, _PARTICLES)] |= self._terms_as("NOUN", "NN")
        starts, ends = longest_matches(self.pattern, terms, stops)
        return firsts[starts], lasts[ends - 1] + 1

    def rows(self, tagged: Part, texts: Sequence[str]) -> Part:
        """A row for each phrase of a part, which is of these raw texts if there are any.

        The columns are "phrase", and any of "lemma", "start" and "end" that the part has.
        """
        coded = {name: x for name, x in tagged.columns.items() if isinstance(x, Coded)}
        arrays = {name: x for name, x in tagged.columns.items() if not isinstance(x, Coded)}
        words = coded["word"]
        flags = arrays.get("flags", np.full(len(words.codes), WordFlag.SPACE_AFTER))
        is_spaced = flags & int(WordFlag.SPACE_AFTER) > 0
        starts, ends = self.spans(coded, is_spaced, tagged.stops)
        found = Part(starts.searchsorted(tagged.stops), tagged.docs, {})
        if "start" in arrays:
            found.columns.update(start=arrays["start"][starts], end=arrays["end"][ends - 1])
            found.columns["phrase"] = as_written(found, texts)
        else:
            found.columns["phrase"] = joined(words, is_spaced, starts, ends)
        if "lemma" in coded:
            lemmas, is_apart = _lemmas(coded, flags, is_spaced)
            found.columns["lemma"] = joined(lemmas, is_apart, starts, ends)
        return found

    def _terms_by_word(self, columns: Mapping[str, Coded]) -> Array:
        """By word, the terms that it fits. Without lemmas, a word stands in for its lemma."""
        terms = np.full(len(columns["word"].codes), (1 << len(self.pattern.terms)) - 1, "u8")
        for name in self.pattern.columns:
            terms &= self._terms(name, columns.get(name, columns["word"]))
        return terms

    def _terms(self, name: str, column: Coded) -> Array:
        """By word, the terms whose tests of this column it passes."""
        if name != "lemma":
            by_label = [self._terms_of_label(name, label) for label in column.strings().tolist()]
            return np.array(by_label, "u8").take(column.codes)
        terms = np.full(
            len(column.offsets), self._terms_of_label(name, ""), "u8"
        )  # for unnamed lemmas
        near = np.flatnonzero(np.isin(outlines(column), self._outlines, kind="table"))
        for code, lemma in zip(near.tolist(), strings_of(column, near).strings(), strict=True):
            if lemma.casefold() in self._lemmas:
                terms[code] = self._terms_of_label(name, lemma.casefold())
        return terms.take(column.codes)

    def _terms_of(self, column: str, label: str) -> np.uint64:
        fits = (
            all(test.passes(label) for test in term if test.column == column)
            for term in self.pattern.terms
        )
        return np.uint64(sum(is_fit << i for i, is_fit in enumerate(fits)))

    def _terms_as(self, upos: str, tag: str) -> np.uint64:
        """The terms that a word of this class fits, whatever its lemma and features."""
        labels = {"upos": upos, "tag": tag, "lemma": "", "feats": ""}
        return np.uint64(reduce(and_, starmap(self._terms_of_label, labels.items())))


def _compounds(words: Coded, is_spaced: Array, stops: Array) -> tuple[Array, Array]:
    """The first and last word of each hyphenated compound, and of each word outside one."""
    is_joined = ~is_spaced  # to the next word
    is_joined[stops[stops > 0] - 1] = False
    is_link = is_among(words, HYPHENS)
    is_link &= is_joined & np.roll(is_joined, 1) & ~np.roll(is_link, 1) & ~np.roll(is_link, -1)
    lasts = np.flatnonzero(~(is_link | np.roll(is_link, -1)))
    return np.append(0, lasts + 1)[:-1], lasts


def _lemmas(columns: Mapping[str, Coded], flags: Array, is_spaced: Array) -> tuple[Coded, Array]:
    """What each word adds to a phrase's lemma, and whether a space follows that.

    A verb in a compound stays as it is, as in "well-known". Any other word that changes is set
    apart from its neighbours, so that French "l'eau" gives "le eau".
    """
    words, lemmas = columns["word"], columns["lemma"]  # these number the same strings
    is_hyphen = is_among(words, HYPHENS) & ~is_spaced
    if "upos" in columns:
        in_compound = np.roll(is_hyphen, 1) | np.roll(is_hyphen, -1)
        is_kept = in_compound & is_among(columns["upos"], ["VERB"])
        lemmas = lemmas._replace(codes=np.where(is_kept, words.codes, lemmas.codes))
    changes = (lemmas.codes != words.codes) | (flags > int(WordFlag.SPACE_AFTER))
    is_apart = (changes | np.roll(changes, -1)) & ~(is_hyphen | np.roll(is_hyphen, -1))
    return lemmas, is_spaced | is_apart
