"""Scoring from raw text, by the measures of Universal Dependencies' CoNLL 2018 shared task."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from hmm_pos._util.progress import warn
from hmm_pos.corpus.counts import TaggedSentences
from hmm_pos.corpus.sentence import Sentence, in_tags_of, written
from hmm_pos.data import word_set
from hmm_pos.evaluation.tags import NO_GOLD, Score, as_tagger, check_tag_sets, parsed
from hmm_pos.split.run_cache import WordFlag
from hmm_pos.tagger import Tagger, engine_of

_LAYERS = ("tag", "upos", "feats", "lemma")  # in the order of a token's parts
_MOST_MISSING_LEMMAS = 0.05  # a greater share of the gold is reported
_UNIVERSAL_FEATURES = word_set("universal_features")


class PlacedWord(NamedTuple):
    """A word, with the span of its token."""

    start: int
    end: int
    in_multiword: bool
    form: str


_Words = list[PlacedWord]


class RawEvaluation(dict[str, Score]):
    """A `Score` for "tokens", "words", "sentences" and "tag". Evaluations can be added.

    "upos", "feats" and "lemma" are scored too, where both the model and the gold have them.
    """

    def __add__(self, other: "RawEvaluation") -> "RawEvaluation":
        both = (name for name in self if name in other)
        return RawEvaluation({n: Score(*map(int.__add__, self[n], other[n])) for n in both})

    def __radd__(self, other: int) -> "RawEvaluation":
        """Lets `sum` start from 0."""
        return self if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return f"<RawEvaluation: F1 of {', '.join(f'{n} {s.f1:.4f}' for n, s in self.items())}>"


def evaluate_raw(tagger: Tagger, gold: TaggedSentences, tagset: str | None = None) -> RawEvaluation:
    """Split and tag the text of `gold`. A word that is cut wrongly is wrong in every layer.

    Args:
        tagger: The tagger to score.
        gold: Sentences that keep their spacing, as `read_corpus` gives them from CoNLL-U.
        tagset: "upos" or "universal", if the gold tags are in that tag set.

    Returns:
        The scores, by the measures of Universal Dependencies.

    Raises:
        ValueError: The gold is empty, lacks its spacing, or has another tag set.
    """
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
    found = list(map(_found, *map(part.lists, ("word", "start", "end", "flags"))))
    found_words, gold_words = list(chain(*found)), list(chain(*expected))
    pairs, sizes = list(align(gold_words, found_words)), (len(found_words), len(gold_words))
    result = RawEvaluation(
        tokens=_overlap([[word] for word in found_words], [[word] for word in gold_words]),
        words=Score(len(pairs), *sizes),
        sentences=_overlap(found, expected),
    )
    for name, column in columns.items():
        at, values = _LAYERS.index(name) + 1, list(chain(*part.lists(column)))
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
        warn(
            f"{n_missing:,} of {len(tokens):,} gold words have no lemma, and UD's measure counts "
            "any lemma as right for those; score from gold words to leave them out"
        )
    return result


def raw_text(gold: TaggedSentences) -> str:
    """The sentences as written, spaced as the gold says, with a blank line before a paragraph."""
    return _written(list(parsed(gold)))[0]


def _written(sentences: list[Sentence]) -> tuple[str, list[_Words]]:
    if not sentences:
        raise ValueError(NO_GOLD)
    if any(sentence.spaces is None for sentence in sentences):
        raise ValueError(
            "the gold does not say how its text was spaced; to score from raw text, "
            "use a CoNLL-U treebank with SpaceAfter=No"
        )
    text, placed = written(sentences)
    return text, [
        [PlacedWord(t.start, t.end, t.is_multiword, w[0]) for t in tokens for w in words[t.words]]
        for words, tokens in zip(sentences, placed, strict=True)
    ]


def _found(words: list[str], starts: list[int], ends: list[int], flags: list[int]) -> _Words:
    """A sentence's words as the tagger cut them."""
    firsts = [i for i, flag in enumerate(flags) if not flag & WordFlag.CONTINUES_MULTIWORD]
    return [
        PlacedWord(starts[i], ends[j - 1], j - i > 1, word)
        for i, j in pairwise([*firsts, len(words)])
        for word in words[i:j]
    ]


def _overlap(found: list[_Words], gold: list[_Words]) -> Score:
    """Compare the spans of text that groups of words cover."""
    ours, theirs = ({(words[0].start, words[-1].end) for words in side} for side in (found, gold))
    return Score(len(ours & theirs), len(ours), len(theirs))


def _agree(layer: str, gold: str, found: str) -> bool:
    if layer == "feats":
        return _universal(gold) == _universal(found)
    return gold == found or (layer == "lemma" and gold in ("", "_"))


def _universal(feats: str) -> list[str]:
    return sorted(f for f in feats.split("|") if f.partition("=")[0] in _UNIVERSAL_FEATURES)


def align(gold: _Words, found: _Words) -> Iterator[tuple[int, int]]:
    """The positions of the words that match: by span or, around multiword tokens, by form."""
    i = j = 0
    while i < len(gold) and j < len(found):
        left, right = gold[i], found[j]
        if left.in_multiword or right.in_multiword:
            end = left.end if left.in_multiword else right.end
            if not left.in_multiword and left.start < right.start:
                i += 1
            elif not right.in_multiword and right.start < left.start:
                j += 1
            stops = _stretch(gold, found, i, j, end)
            for a, b in _common(_forms(gold[i : stops[0]]), _forms(found[j : stops[1]])):
                yield i + a, j + b
            i, j = stops
        elif left[:2] == right[:2]:
            yield i, j
            i, j = i + 1, j + 1
        elif left.start <= right.start:
            i += 1
        else:
            j += 1


def _stretch(gold: _Words, found: _Words, i: int, j: int, end: int) -> tuple[int, int]:
    """Each side's first position after the text up to `end`, which multiword tokens extend."""

    def inside(words: _Words, at: int) -> bool:
        if at >= len(words):
            return False
        return words[at].start < end if words[at].in_multiword else words[at].end <= end

    while inside(gold, i) or inside(found, j):
        if j >= len(found) or (i < len(gold) and gold[i].start <= found[j].start):
            word, i = gold[i], i + 1
        else:
            word, j = found[j], j + 1
        if word.in_multiword:
            end = max(end, word.end)
    return i, j


def _forms(words: _Words) -> list[str]:
    return [(w.form if w.in_multiword else "".join(w.form.split())).lower() for w in words]


def _common(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The positions of a longest common subsequence."""
    best = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            same = left[i] == right[j]
            best[i][j] = best[i + 1][j + 1] + 1 if same else max(best[i + 1][j], best[i][j + 1])
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
