"""Scoring from raw text, by the measures of Universal Dependencies."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any, NamedTuple

from hmm_pos.annotation.table import Part
from hmm_pos.corpus.counts import TaggedSentences
from hmm_pos.corpus.sentence import Sentence, in_tags_of, written
from hmm_pos.evaluation.alignment import PlacedWord, align
from hmm_pos.evaluation.gold import NO_GOLD, as_tagger, check_tag_sets, parsed
from hmm_pos.split.run_cache import WordFlag
from hmm_pos.tagger import Tagger, engine_of

_LAYERS = ("tag", "upos", "feats", "lemma")  # in the order of a token's parts
_MOST_MISSING_LEMMAS = 0.05  # a greater share of the gold is reported
# UD's scorer ignores any other feature.
_UNIVERSAL_FEATURES = {
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
    "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
}  # fmt: skip


class Score(NamedTuple):
    """How many things were `right`, of those `found` and of those in the `gold`."""

    right: int
    found: int
    gold: int

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.gold, 1)


class RawEvaluation(dict[str, Score]):
    """The scores of "tokens", "words", "sentences" and "tag", and of "upos", "feats" and "lemma"
    where both the model and the gold have them. Evaluations can be added."""

    def __add__(self, other: "RawEvaluation") -> "RawEvaluation":
        both = (name for name in self if name in other)
        return RawEvaluation({n: Score(*map(int.__add__, self[n], other[n])) for n in both})

    def __radd__(self, other: int) -> "RawEvaluation":
        """Lets `sum` start from 0."""
        return self if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return f"<RawEvaluation: F1 of {', '.join(f'{n} {s.f1:.4f}' for n, s in self.items())}>"


@dataclass
class _Analysis:
    words: list[PlacedWord] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)  # for each sentence, where its words end

    def tokens(self) -> set[tuple[int, int]]:
        return {(word.start, word.end) for word in self.words}

    def sentences(self) -> set[tuple[int, int]]:
        return {(self.words[i].start, self.words[j - 1].end) for i, j in pairwise([0, *self.stops])}


def evaluate_raw(tagger: Tagger, gold: TaggedSentences, tagset: str | None = None) -> RawEvaluation:
    """Split and tag the text of `gold`, and compare. A word that is cut wrongly is wrong in every
    layer. With `tagset`, the gold tags are in that tag set."""
    tagger = as_tagger(tagger)
    sentences = list(parsed(in_tags_of(tagger.states, gold)))
    tagger.tag([], tagset)  # refuses a wrong tag set
    text, expected = _written(sentences)
    tokens = [token for sentence in sentences for token in sentence]
    engine = engine_of(tagger)
    columns = {
        name: tagset if tagset and name == "tag" else name
        for at, name in enumerate(_LAYERS, 1)
        if name in engine.layers.choose(None) and any(token[at] for token in tokens)
    }
    part = engine.annotator(["word", "start", "end", "flags", *columns.values()]).text(text)
    found = _found(part)
    pairs = list(align(expected.words, found.words))
    sizes = len(found.words), len(expected.words)
    result = RawEvaluation(
        tokens=_overlap(found.tokens(), expected.tokens()),
        words=Score(len(pairs), *sizes),
        sentences=_overlap(found.sentences(), expected.sentences()),
    )
    for name, column in columns.items():
        at, values = _LAYERS.index(name) + 1, list(_rows(part, column))
        confusion = Counter(
            (tokens[i][2] if column == "upos" and tokens[i][2] else tokens[i][at], values[j])
            for i, j in pairs
        )
        if name == "tag":
            check_tag_sets(confusion)
        right = sum(count for pair, count in confusion.items() if _agree(name, *pair))
        result[name] = Score(right, *sizes)
    n_missing = sum(token[4] in ("", "_") for token in tokens) if "lemma" in result else 0
    if n_missing > _MOST_MISSING_LEMMAS * len(tokens):
        logging.getLogger("hmm_pos").warning(
            f"{n_missing:,} of {len(tokens):,} gold words have no lemma, and UD's measure counts "
            "any lemma as right for those; score from gold words to leave them out"
        )
    return result


def raw_text(gold: TaggedSentences) -> str:
    """The sentences as written, spaced as the gold says, with a blank line before a paragraph."""
    return _written(list(parsed(gold)))[0]


def _written(sentences: list[Sentence]) -> tuple[str, _Analysis]:
    if not sentences:
        raise ValueError(NO_GOLD)
    if any(sentence.spaces is None for sentence in sentences):
        raise ValueError(
            "the gold does not say how its text was spaced; to score from raw text, "
            "use a CoNLL-U treebank with SpaceAfter=No"
        )
    (text, placed), analysis = written(sentences), _Analysis()
    for sentence, tokens in zip(sentences, placed, strict=True):
        for start, end, words, is_multiword in tokens:
            analysis.words += [_placed(start, end, is_multiword, t[0]) for t in sentence[words]]
        analysis.stops.append(len(analysis.words))
    return text, analysis


def _found(part: Part) -> _Analysis:
    words, starts, ends, flags = (list(_rows(part, n)) for n in ("word", "start", "end", "flags"))
    firsts = [i for i, flag in enumerate(flags) if not flag & WordFlag.CONTINUES_MULTIWORD]
    placed = [
        _placed(starts[i], ends[j - 1], j - i > 1, word)
        for i, j in pairwise([*firsts, len(words)])
        for word in words[i:j]
    ]
    return _Analysis(placed, part.stops.tolist())


def _placed(start: int, end: int, in_multiword: bool, form: str) -> PlacedWord:
    return PlacedWord(start, end, in_multiword, form if in_multiword else "".join(form.split()))


def _rows(part: Part, column: str) -> Iterator[Any]:
    return chain.from_iterable(part.lists(column))


def _overlap(found: set[tuple[int, int]], gold: set[tuple[int, int]]) -> Score:
    return Score(len(found & gold), len(found), len(gold))


def _agree(layer: str, gold: str, found: str) -> bool:
    if layer == "feats":
        return _universal(gold) == _universal(found)
    return gold == found or (layer == "lemma" and gold in ("", "_"))


def _universal(feats: str) -> list[str]:
    return sorted(f for f in feats.split("|") if f.partition("=")[0] in _UNIVERSAL_FEATURES)
