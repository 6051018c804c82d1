"""Scoring a tagger against gold tags."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, cast

from hmm_pos._util.arguments import as_sentences
from hmm_pos.corpus.counts import TaggedSentences
from hmm_pos.corpus.sentence import Sentence, in_tags_of
from hmm_pos.corpus.states import lemma_of, parse_token
from hmm_pos.tagger import Tagger, engine_of

N_BINS = 10
_LEAST_MISMATCHES = 20  # fewer mismatched tokens are no proof of a different tag set
NO_GOLD = "no gold sentences to evaluate on; check that the data is not empty"


class Score(NamedTuple):
    """The counts behind one layer's `precision`, `recall` and `f1`.

    Attributes:
        right: How many items agree with the gold.
        found: How many the tagger gave.
        gold: How many the gold has.
    """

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


class TagScore(NamedTuple):
    """One tag's precision, recall and F1. `support` is its count in the gold."""

    precision: float
    recall: float
    f1: float
    support: int


class Bin(NamedTuple):
    """A number of `tokens` whose tags had about this `probability`, and their `accuracy`."""

    probability: float
    accuracy: float
    tokens: int


def _accuracy_of(*kinds: str) -> float:
    """A property of `Evaluation`: the share of the items of these kinds that are right."""
    return cast(float, property(lambda self: self._rate(*kinds)))


@dataclass(repr=False)
class Evaluation:
    """Scores as fractions. A score with no tokens to count is NaN. Evaluations can be added.

    Attributes:
        confusion: The number of tokens for each (gold, predicted) pair of tags.
        n_tokens: The number of tokens.
        n_unknown: The number of unknown words among them.
        n_sentences: The number of sentences.
        accuracy: The share of the tags that are right.
        known_accuracy: The same, of known words.
        unknown_accuracy: The same, of unknown words.
        sentence_accuracy: The share of the sentences in which every tag is right.
        upos_accuracy: The accuracy of UPOS, where both the gold and the model have it.
        feats_accuracy: The same, of a word's features as a whole.
        lemma_accuracy: The same, of lemmas.
        calibration: The accuracy by probability, in up to ten bins.
    """

    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    _hits: Counter[Any] = field(default_factory=Counter)  # by what is scored, or by bin
    _totals: Counter[Any] = field(default_factory=Counter)
    _probabilities: Counter[Any] = field(default_factory=Counter)  # summed by bin
    _sentences: Counter[tuple[int, int]] = field(default_factory=Counter)  # by (hits, tokens)

    accuracy = _accuracy_of("known", "unknown")
    known_accuracy = _accuracy_of("known")
    unknown_accuracy = _accuracy_of("unknown")
    sentence_accuracy = _accuracy_of("sentence")
    upos_accuracy = _accuracy_of("upos")
    feats_accuracy = _accuracy_of("feats")
    lemma_accuracy = _accuracy_of("lemma")

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    def __radd__(self, other: int) -> "Evaluation":
        """Lets `sum` start from 0."""
        return self if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return (
            f"<Evaluation: accuracy {self.accuracy:.4f} on {self.n_tokens:,} tokens, "
            f"known {self.known_accuracy:.4f}, unknown {self.unknown_accuracy:.4f}>"
        )

    def _count(self, what: object, hit: bool) -> None:
        self._hits[what] += hit
        self._totals[what] += 1

    def _rate(self, *what: object) -> float:
        total = sum(self._totals[item] for item in what)
        return sum(self._hits[item] for item in what) / total if total else math.nan

    @property
    def n_tokens(self) -> int:
        return self.confusion.total()

    @property
    def n_unknown(self) -> int:
        return self._totals["unknown"]

    @property
    def n_sentences(self) -> int:
        return self._sentences.total()

    @property
    def n_lemmas(self) -> int:
        """How many words have a gold lemma; 0 if the model has no lemmas."""
        return self._totals["lemma"]

    @property
    def summary(self) -> str:
        """The scores of the layers, as in "UPOS 97.1, features 93.0"; or else that of the tags."""
        layers = {"UPOS": "upos", "features": "feats", "lemmas": "lemma"}
        scores = {title: self._rate(name) for title, name in layers.items() if self._totals[name]}
        scores = scores if "UPOS" in scores else {"tags": self.accuracy} | scores
        return ", ".join(f"{title} {100 * score:.1f}" for title, score in scores.items())

    @property
    def confidence_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `accuracy`, widened because errors cluster in sentences."""
        p, n, groups = self.accuracy, float(self.n_tokens), self.n_sentences
        if groups > 1 and 0 < p < 1:
            spread = sum(k * (hits - p * size) ** 2 for (hits, size), k in self._sentences.items())
            n /= max(spread * groups / (groups - 1) / (n * p * (1 - p)), 1)
        z2 = 1.96**2 / n
        middle, half = p + z2 / 2, math.sqrt(z2 * p * (1 - p) + z2 * z2 / 4)
        return max((middle - half) / (1 + z2), 0), min((middle + half) / (1 + z2), 1)

    @property
    def per_tag(self) -> dict[str, TagScore]:
        """Scores by tag, the commonest gold tag first."""
        gold: Counter[str] = Counter()
        predicted: Counter[str] = Counter()
        for (expected, found), count in self.confusion.items():
            gold[expected] += count
            predicted[found] += count
        tags = sorted(gold | predicted, key=lambda tag: (-gold[tag], tag))
        scores = {tag: Score(self.confusion[tag, tag], predicted[tag], gold[tag]) for tag in tags}
        return {tag: TagScore(s.precision, s.recall, s.f1, s.gold) for tag, s in scores.items()}

    def confusions(self, n: int = 10) -> list[tuple[str, str, int]]:
        """The commonest errors.

        Args:
            n: The most errors to list.

        Returns:
            (gold, predicted, count) for each.
        """
        errors = [(*pair, count) for pair, count in self.confusion.items() if pair[0] != pair[1]]
        return sorted(errors, key=lambda error: (-error[2], error))[:n]

    @property
    def calibration(self) -> list[Bin]:
        return [
            Bin(self._probabilities[i] / self._totals[i], self._rate(i), self._totals[i])
            for i in range(N_BINS)
            if self._totals[i]
        ]

    @property
    def calibration_error(self) -> float:
        """The expected gap between a tag's probability and its accuracy, over ten bins."""
        gaps = [each.tokens * abs(each.probability - each.accuracy) for each in self.calibration]
        return sum(gaps) / self.n_tokens if gaps else math.nan


def evaluate(tagger: Tagger, gold: TaggedSentences, tagset: str | None = None) -> Evaluation:
    """Tag the words of `gold`, and compare.

    Args:
        tagger: The tagger to score.
        gold: Tagged sentences, as for `train`.
        tagset: "upos" or "universal", if the gold tags are in that tag set.

    Returns:
        The scores.

    Raises:
        ValueError: The gold is empty, or is clearly from another tag set.
    """
    result = compare(as_tagger(tagger), gold, tagset)
    check_tag_sets(result.confusion)
    return result


def compare(tagger: Tagger, gold: TaggedSentences, tagset: str | None = None) -> Evaluation:
    """Score as `evaluate` does, without checking that the two tag sets match."""
    has_feats = any(state.feats for state in tagger.states)
    has_lemmas = engine_of(tagger).runtime.has_lemmas
    result, gold_has_feats = Evaluation(), False
    for sentence in parsed(in_tags_of(tagger.states, gold)):
        words = [token[0] for token in sentence]
        tokens = tagger.analyze(words)
        tags = [tagged[1] for tagged in (tokens if tagset is None else tagger.tag(words, tagset))]
        hits = 0
        for (_, wanted, upos, feats, lemma), token, tag in zip(sentence, tokens, tags, strict=True):
            if tagset == "upos" and upos:
                wanted = upos
            hit = tag == wanted
            hits += hit
            result.confusion[wanted, tag] += 1
            result._count("known" if token.known else "unknown", hit)
            if upos and token.pos:
                result._count("upos", token.pos == upos)
            if upos and has_feats:
                result._count("feats", token.morph == feats)
                gold_has_feats |= bool(feats)
            if lemma and has_lemmas:
                result._count("lemma", token.lemma == lemma)
            if tagset is None:  # the probability is that of the model's tag, not of its class
                bin_number = min(int(token.probability * N_BINS), N_BINS - 1)
                result._count(bin_number, hit)
                result._probabilities[bin_number] += token.probability  # type: ignore[assignment]
        result._count("sentence", hits == len(words))
        result._sentences[hits, len(words)] += 1
    if not result.confusion:
        raise ValueError(NO_GOLD)
    if not gold_has_feats:
        del result._hits["feats"], result._totals["feats"]
    return result


def as_tagger(tagger: Any) -> Tagger:
    tagger = getattr(tagger, "model", tagger)  # the NLTK wrapper keeps its tagger in `model`
    if not isinstance(tagger, Tagger):
        raise TypeError("evaluate takes a tagger from hmm_pos.train or hmm_pos.load, then the gold")
    return tagger


def parsed(sentences: Iterable[Any]) -> Iterator[Sentence]:
    """The sentences that are not empty, as (word, tag, upos, feats, lemma), with their spacing."""
    for number, given in enumerate(as_sentences(sentences), 1):
        tokens: list[Any] = [given] if isinstance(given, str) else list(given)
        pairs = [parse_token(token, number) for token in tokens]
        sentence = given if isinstance(given, Sentence) else Sentence(tokens)
        sentence.check_lengths(number)
        lemmas = sentence.lemmas or map(lemma_of, tokens)
        whole = [(word, *state, lemma) for (word, state), lemma in zip(pairs, lemmas, strict=True)]
        if whole:
            yield replace(sentence, tokens=whole, lemmas=None, tags_are_xpos=False)


def check_tag_sets(confusion: Counter[tuple[str, str]]) -> None:
    """Refuse (gold, predicted) pairs that mostly come from two tag sets."""
    expected, found = ({pair[side] for pair in confusion} for side in (0, 1))
    apart = sum(n for (a, b), n in confusion.items() if a not in found and b not in expected)
    if apart > max(confusion.total() / 2, _LEAST_MISMATCHES):
        a, b = min((p for p in confusion if p[0] != p[1]), key=lambda p: (-confusion[p], p))
        raise ValueError(
            f"the gold tags, such as {a!r}, are from another tag set than the tagger's, such as "
            f"{b!r}; choose another model, column or tagset"
        )
