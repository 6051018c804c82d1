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

_READING = {"fileids", "categories", "tagset", "simplify"}  # the keywords of `tagged_sentences`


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
    """An NLTK tagger, which has all of `TaggerI` and can be another tagger's backoff.

    Args:
        tagged_sents: Sentences to train on, or a `hmm_pos.Tagger`. By default, bundled English.
        **options: Training options, as for `hmm_pos.train`.

    Attributes:
        dropped: How many "traces", "untagged" tokens and "empty" words `from_corpus` left out.

    Raises:
        TypeError: `tagged_sents` is a path or a corpus reader, or is a model and has options.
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
    def from_corpus(cls, corpus: Any, **options: Any) -> "HMMTagger":
        """Make a tagger by training on one of NLTK's corpora.

        Args:
            corpus: A name in `nltk.corpus`, or a corpus reader.
            **options: Training options, and the `fileids`, `categories`, `tagset` and `simplify`
                of `tagged_sentences`.
        """
        reading = {name: options.pop(name) for name in _READING & options.keys()}
        tagger = cls(**options)
        tagger.train(tagged_sentences(corpus, dropped=tagger.dropped, **reading))
        return tagger

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, rescore: bool = True) -> "HMMTagger":
        """Make a tagger of a saved model.

        Args:
            path: A model file, a language or a treebank, as for `hmm_pos.load`.
            rescore: False leaves out the rescorers.
        """
        return cls(hmm_pos.load(path, rescore=rescore))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the model.

        Args:
            path: The file to write.
        """
        self.model.save(path)

    @property
    def model(self) -> hmm_pos.Tagger:
        """The `hmm_pos.Tagger` inside."""
        if self._model is None:
            if self._options:
                raise ValueError("this tagger has options but no data; call train(tagged_sents)")
            return hmm_pos.load()
        return self._model

    @_not_on_the_class
    def train(self, tagged_sents: TaggedSentences) -> None:
        """Train in place. As with TnT, each call adds to the earlier ones.

        On a tagger that has only the bundled model, the first call replaces that model.

        Args:
            tagged_sents: Sentences, each a list of (word, tag).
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
        """Run Baum-Welch from this model, in place, and return this tagger.

        Args:
            unlabeled_sequences: Sentences of words or, as in NLTK, of (word, None).
            update_outputs: Whether to re-estimate the emissions too.
            max_iterations: The most iterations to run.
            convergence_logprob: Stop once the base-2 log probability gains less than this.
        """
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
        """Return a random sentence, as a list of (word, tag).

        Args:
            rng: Anything with a `random()`, such as a `random.Random`.
            length: The number of words.
        """
        return self.model.sample(1, seed=int(rng.random() * 2**53), length=length)[0]

    def tag(self, tokens: Iterable[str]) -> TaggedWords:
        """Return the (word, tag) pairs of one sentence.

        Args:
            tokens: The words.
        """
        return self.model.tag(tokens)

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[TaggedWords]:
        """Return the (word, tag) pairs of each sentence. This is faster than calling `tag`.

        Args:
            sentences: Each a list of words.
        """
        return self.model.tag_sents(sentences)

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """Return one word's tag, for a tagger that backs off to this one.

        Args:
            tokens: The sentence. It is tagged once for all its words.
            index: The word's position.
            history: The tags so far, which are ignored.
        """
        model, words, tagged = self._last
        given = tokens if type(tokens) is list else list(tokens)
        if model is not self.model or given != words:
            tagged = self.model.tag(given)
            self._last = self.model, list(given), tagged
        return tagged[index][1]

    def accuracy(self, gold: TaggedSentences) -> float:
        """Return the share of the words that get their gold tag.

        Args:
            gold: Tagged sentences. As in NLTK, a tag of None counts as an error.
        """
        pairs = self._gold_and_found(gold)
        return sum(expected == found for expected, found in pairs) / len(pairs)

    def confusion(self, gold: TaggedSentences) -> Any:
        """Return NLTK's `ConfusionMatrix`, from which the scores by tag are computed.

        Args:
            gold: Tagged sentences.
        """
        # NLTK's method has a cache, which would be stale after `train`.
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
        """Return the model in base 64, for `nltk.jsontags`."""
        return base64.b64encode(self.model.to_bytes()).decode("ascii")

    @classmethod
    def decode_json_obj(cls, obj: str) -> "HMMTagger":
        """Make a tagger of `obj`, which `encode_json_obj` gave."""
        return cls(hmm_pos.Tagger.from_bytes(base64.b64decode(obj)))

    def __repr__(self) -> str:
        model = self._model or ("untrained" if self._options else "bundled English")
        return f"<HMMTagger: {model}>"
