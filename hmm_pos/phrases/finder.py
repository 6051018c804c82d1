"""From tagged words to the phrases that fit a pattern, with no Python object for a word."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import starmap
from operator import and_

import numpy as np

from hmm_pos._util.arrays import Array, starts_of, unpack
from hmm_pos.annotation.columns import Coded, grouped
from hmm_pos.annotation.table import Part
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.tagsets import TagMap
from hmm_pos.data import rows_of
from hmm_pos.phrases.matching import longest_matches
from hmm_pos.phrases.pattern import Pattern
from hmm_pos.split.run_cache import WordFlag

# The patterns of simple noun phrases, which follow spaCy's noun chunks.
PATTERNS: dict[str, str] = {}
for _name, _pattern, _ in rows_of("noun_phrases.tsv"):
    PATTERNS[_name] = _pattern.format_map(PATTERNS)
PENN = PATTERNS["penn"]
_LEAST_RATIO = 0.4  # of adjectives after a noun to those before one, where both belong to it
HYPHENS = "-", "\N{HYPHEN}", "\N{NON-BREAKING HYPHEN}"
_NOMINAL, _PARTICLES = ("ADJ", "NOUN", "PROPN"), ("ADP", "ADV", "PART")


def by_word_order(counts: Counts) -> str:
    """The pattern over UPOS that suits the side of a noun on which a corpus has its adjectives."""
    classes = np.array(TagMap(counts.states).upos)
    _, states, following = unpack(counts.after.keys)
    n_before, n_after = (
        counts.after.counts[(classes == left)[states] & (classes == right)[following]].sum()
        for left, right in (("ADJ", "NOUN"), ("NOUN", "ADJ"))
    )
    return PATTERNS["adjectives_last" if n_after > _LEAST_RATIO * n_before else "adjectives_first"]


@lru_cache(8)
def noun_phrase_finder(pattern: str) -> "PhraseFinder":
    """The finder for one of `PATTERNS`."""
    unless = Pattern(PATTERNS["penn_adverbials"]) if pattern == PENN else None
    return PhraseFinder(Pattern(pattern), unless)


class PhraseFinder:
    """Threads may share it. No phrase has the inner words of a match of `unless`."""

    def __init__(self, pattern: Pattern, unless: Pattern | None = None) -> None:
        self.pattern, self._unless = pattern, unless and PhraseFinder(unless)
        tests = (test for term in pattern.terms for test in term if test.column == "lemma")
        self._lemmas = {lemma for test in tests for lemma in test.values}
        cased = [case(lemma) for lemma in self._lemmas for case in (str, str.capitalize, str.upper)]
        self._outlines = _outlines(Coded.of(cased, np.empty(0, "i4")))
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
            modifies = np.append((_is_among(classes, _NOMINAL) | is_compound)[1:], False)
            terms[is_compound & modifies[: len(terms)]] |= self._terms_as("ADJ", "JJ")
            terms[is_compound & _is_among(classes, _PARTICLES)] |= self._terms_as("NOUN", "NN")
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
            found.columns["phrase"] = _as_written(found, texts)
        else:
            found.columns["phrase"] = _joined(words, is_spaced, starts, ends)
        if "lemma" in coded:
            lemmas, is_apart = _lemmas(coded, flags, is_spaced)
            found.columns["lemma"] = _joined(lemmas, is_apart, starts, ends)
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
        # Only a lemma that looks like one of the pattern's is decoded. The others count as "".
        terms = np.full(len(column.offsets), self._terms_of_label(name, ""), "u8")
        near = np.flatnonzero(np.isin(_outlines(column), self._outlines, kind="table"))
        for code, lemma in zip(near.tolist(), _strings_of(column, near).strings(), strict=True):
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
    is_link = _is_among(words, HYPHENS)
    is_link &= is_joined & np.roll(is_joined, 1) & ~np.roll(is_link, 1) & ~np.roll(is_link, -1)
    lasts = np.flatnonzero(~(is_link | np.roll(is_link, -1)))
    return np.append(0, lasts + 1)[:-1], lasts


def _lemmas(columns: Mapping[str, Coded], flags: Array, is_spaced: Array) -> tuple[Coded, Array]:
    """What each word adds to a phrase's lemma, and whether a space follows that.

    A verb in a compound stays as it is, as in "well-known". Any other word that changes is set
    apart from its neighbours, so that French "l'eau" gives "le eau".
    """
    words, lemmas = columns["word"], columns["lemma"]  # these number the same strings
    is_hyphen = _is_among(words, HYPHENS) & ~is_spaced
    if "upos" in columns:
        in_compound = np.roll(is_hyphen, 1) | np.roll(is_hyphen, -1)
        is_kept = in_compound & _is_among(columns["upos"], ["VERB"])
        lemmas = lemmas._replace(codes=np.where(is_kept, words.codes, lemmas.codes))
    changes = (lemmas.codes != words.codes) | (flags > int(WordFlag.SPACE_AFTER))
    is_apart = (changes | np.roll(changes, -1)) & ~(is_hyphen | np.roll(is_hyphen, -1))
    return lemmas, is_spaced | is_apart


def _outlines(column: Coded) -> Array:
    """By string, a number made of its size and its outer bytes, so that few need be decoded."""
    content = np.append(column.content, 0) & 31
    starts, ends = column.offsets[:-1], column.offsets[1:]
    return np.asarray((ends - starts) % 32 * 1024 + content[starts] * 32 + content[ends - 1])


def _strings_of(column: Coded, codes: Array) -> Coded:
    """A column of only these strings, with a row for each."""
    return grouped([column._replace(codes=codes.astype("i4"))])


def _is_among(column: Coded, values: Sequence[str]) -> Array:
    """By row, whether it has one of a few short strings."""
    is_found, sizes = np.zeros(len(column.offsets), bool), np.diff(column.offsets)
    for value in values:
        wanted = np.frombuffer(value.encode(), "u1")
        codes = np.flatnonzero(sizes == len(wanted))
        letters = column.content[column.offsets[codes, None] + np.arange(len(wanted))]
        is_found[codes] |= (letters == wanted).all(axis=1)
    return is_found.take(column.codes)


def _as_written(found: Part, texts: Sequence[str]) -> Coded:
    """The text between each row's "start" and "end"."""
    text, docs = "".join(texts), np.repeat(found.docs, np.diff(found.stops, prepend=0))
    spans = np.column_stack([np.asarray(found.columns[name]) for name in ("start", "end")])
    offsets = np.append(spans + np.cumsum([0, *map(len, texts)])[docs, None], len(text))
    content = np.frombuffer(text.encode("utf-8", "surrogatepass"), "u1")
    if len(content) > len(text):  # from code points to bytes
        offsets = np.flatnonzero(np.append(content & 0xC0 != 0x80, True))[offsets]
    return _strings_of(Coded(content, offsets.astype("i8"), docs), 2 * np.arange(len(docs)))


def _joined(column: Coded, is_spaced: Array, starts: Array, ends: Array) -> Coded:
    """The strings of each span's words together, with a space after those that have one."""
    bounds = starts_of(ends - starts).astype("i8")
    rows = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)
    spaces = is_spaced[rows].astype("i4")
    spaces[bounds[1:] - 1] = 0
    cells = [column._replace(codes=column.codes[rows]), Coded.of(["", " "], spaces)]
    return grouped(cells, bounds[1:])
