"""`HMMTagger`, which implements NLTK's `TaggerI`."""

import base64
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any

from nltk.jsontags import register_tag
from nltk.metrics import ConfusionMatrix
from nltk.tag import SequentialBackoffTagger

import hmm_pos
from hmm_pos._util.arguments import as_sentences, as_words, each_sentence
from hmm_pos.corpus.counts import TaggedSentences
from hmm_pos.tagger import TaggedWords

from .corpora import tagged_sentences


def _not_on_the_class(method: Callable[..., None]) -> Callable[..., None]:
    @wraps(method)
    def checked(self: object = None, *args: Any, **options: Any) -> None:
        if not isinstance(self, HMMTagger):
            raise TypeError(
                "train works in place on a tagger; to make a new one, write "
                "HMMTagger(tagged_sents) instead of HMMTagger.train(tagged_sents)"
            )
        method(self, *args, **options)

    return checked


@register_tag
class HMMTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """The bundled English model, or one trained on `tagged_sents` with hmm_pos's options.

    `model` is the `hmm_pos.Tagger` inside; a `Tagger` may be passed instead of sentences.
    """

    json_tag = "hmm_pos.HMMTagger"

    def __init__(
        self, tagged_sents: TaggedSentences | hmm_pos.Tagger | None = None, **options: Any
    ) -> None:
        super().__init__()
        self.dropped: Counter[str] = Counter()
        self._options = options
        self._last: tuple[object, list[str], TaggedWords] = (None, [], [])
        self._model: hmm_pos.Tagger | None = None
        if isinstance(tagged_sents, hmm_pos.Tagger):
            if options:
                raise TypeError("a trained model keeps its options; pass sentences to use others")
            self._model = tagged_sents
        elif isinstance(tagged_sents, str | os.PathLike) or hasattr(tagged_sents, "fileids"):
            raise TypeError(
                "HMMTagger takes tagged sentences; for a corpus use HMMTagger.from_corpus, "
                "and for a model file HMMTagger.load"
            )
        elif tagged_sents is not None:
            self.train(tagged_sents)
        else:
            hmm_pos.Options.resolve(options)  # a mistake should show here, not at `train`

    @classmethod
    def from_corpus(
        cls,
        corpus: Any,
        *,
        fileids: str | list[str] | None = None,
        categories: str | list[str] | None = None,
        tagset: str | None = None,
        simplify: bool = False,
        **options: Any,
    ) -> "HMMTagger":
        """Train on an NLTK corpus, by name or as a reader. `dropped` counts what was left out."""
        tagger = cls(**options)
        tagger.train(
            tagged_sentences(
                corpus,
                fileids=fileids,
                categories=categories,
                tagset=tagset,
                simplify=simplify,
                dropped=tagger.dropped,
            )
        )
        return tagger

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, rescore: bool = True) -> "HMMTagger":
        return cls(hmm_pos.load(path, rescore=rescore))

    def save(self, path: str | os.PathLike[str]) -> None:
        self.model.save(path)

    @property
    def model(self) -> hmm_pos.Tagger:
        if self._model is None:
            if self._options:
                raise ValueError("this tagger has options but no data; call train(tagged_sents)")
            return hmm_pos.load()
        return self._model

    @_not_on_the_class
    def train(self, tagged_sents: TaggedSentences) -> None:
        """Train in place. As with TnT, each call adds to the earlier ones.

        On a tagger that has only the bundled model, the first call replaces that model.
        """
        if self._model is None:
            self._model = hmm_pos.train(tagged_sents, **self._options)
        else:
            self._model = self._model.update(tagged_sents)

    def train_unsupervised(
        self,
        unlabeled_sequences: Iterable[Iterable[str | tuple[str, str | None]]],
        update_outputs: bool = True,
        *,
        max_iterations: int = 1000,
        convergence_logprob: float = 1e-6,
    ) -> "HMMTagger":
        """Baum-Welch from this model, in place. Tokens are words or, as in NLTK, (word, None)."""
        sentences = (
            [token[0] if isinstance(token, tuple) else token for token in tokens]
            for tokens in map(as_words, each_sentence(unlabeled_sequences))
        )
        self._model, _ = hmm_pos.baum_welch(
            self.model,
            sentences,
            max_iterations,
            tolerance=convergence_logprob * math.log(2),  # NLTK's logs are to base 2
            update_emissions=update_outputs,
        )
        return self

    def random_sample(self, rng: Any, length: int) -> TaggedWords:
        """One random sentence. `rng` is anything with a `random()`, such as a `random.Random`."""
        return self.model.sample(1, seed=int(rng.random() * 2**53), length=length)[0]

    def tag(self, tokens: Iterable[str]) -> TaggedWords:
        return self.model.tag(tokens)

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[TaggedWords]:
        return self.model.tag_sents(sentences)

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """NLTK calls this for each token of a backoff, so the last sentence's tags are cached."""
        model, words, tagged = self._last
        given = tokens if type(tokens) is list else list(tokens)
        if model is not self.model or given != words:
            tagged = self.model.tag(given)
            self._last = self.model, list(given), tagged
        return tagged[index][1]

    def accuracy(self, gold: TaggedSentences) -> float:
        """As in NLTK, a token whose gold tag is None counts as an error."""
        pairs = self._gold_and_found(gold)
        return sum(expected == found for expected, found in pairs) / len(pairs)

    def confusion(self, gold: TaggedSentences) -> Any:
        """Replaces NLTK's cached method, which is stale after `train`. Other scores call it."""
        expected, found = zip(*self._gold_and_found(gold), strict=True)
        return ConfusionMatrix(list(map(str, expected)), list(found))  # NLTK cannot sort None

    def _gold_and_found(self, gold: TaggedSentences) -> list[tuple[str | None, str]]:
        pairs: list[tuple[str | None, str]] = []
        for sentence in map(list, as_sentences(gold)):
            if any(isinstance(token, str) for token in sentence):
                raise TypeError("gold must be a list of sentences, each a list of (word, tag)")
            tagged = self.tag([token[0] for token in sentence])
            pairs += [(token[1], tag) for token, (_, tag) in zip(sentence, tagged, strict=True)]
        if not pairs:
            raise ValueError("no gold sentences to evaluate on; check that the data is not empty")
        return pairs

    def encode_json_obj(self) -> str:
        return base64.b64encode(self.model.to_bytes()).decode("ascii")

    @classmethod
    def decode_json_obj(cls, obj: str) -> "HMMTagger":
        return cls(hmm_pos.Tagger.from_bytes(base64.b64decode(obj)))

    def __repr__(self) -> str:
        return (
            f"<HMMTagger: {self._model or ('untrained' if self._options else 'bundled English')}>"
        )
