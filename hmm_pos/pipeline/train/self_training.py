"""Learning from untagged text: the model tags it, and keeps the counts of its own tags."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import IO

import numpy as np

from hmm_pos._util.arguments import not_a_word
from hmm_pos._util.arrays import Array
from hmm_pos.corpus.counts import Counts
from hmm_pos.options import Options
from hmm_pos.pipeline.collector import Collector
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.pipeline.train.held_out import Fold, first_pass, is_clear_gain, right_words
from hmm_pos.storage.model_file import Model
from hmm_pos.text.redaction import concealed

_TRUSTS = 0.3, 1.0  # the shares of the text that are tried, besides none
_LEAST_DEVIATIONS = 1.0  # a gain is clear if it is this many standard deviations of chance
# A fold's first pass has less tagged text than the model, and no rescorer, so it gains more from
# untagged text. Text that mends less than this share of its errors does not help the model.
_LEAST_GAIN = 0.03
_CHUNK_TOKENS = 1 << 18
_LEAST_SENTENCES = 20  # this many sentences, if all have one word, are taken for a mistake


def self_trained(
    model: Model,
    counts: Counts,
    options: Options,
    sentences: Iterable[list[str]],
    folds: list[Fold],
) -> tuple[Counts, list[Fold]]:
    """The counts and the folds, with what the sentences teach. `model` is that of the counts alone.

    The text is trusted as far as it helps on the folds, or in full if the corpus has too few
    sentences for any.
    """
    with tempfile.TemporaryFile() as file:
        text = _Text(file, sentences)
        if not text.n_chunks:
            return counts, folds
        trust, folds = _tried(text, model, options, folds) if folds else (1, [])
        if trust == 0:
            logging.getLogger("hmm_pos").warning(
                "the untagged text is not used, and not stored: it did not help to tag held-out "
                "passages of the corpus"
            )
            return counts, folds
        return counts.with_untagged(text.counted(model, counts, options), trust), folds


def _tried(
    text: "_Text", model: Model, options: Options, folds: list[Fold]
) -> tuple[float, list[Fold]]:
    """The best trust, and the folds at that trust. More of it must bring a clear gain."""
    guessed = [text.counted(fold.first_pass, fold.other_counts, options) for fold in folds]
    chosen, is_right = (0.0, folds), right_words(folds, options)
    least_accuracy = is_right.mean() + _LEAST_GAIN * (1 - is_right.mean())
    for trust in _TRUSTS:
        trial = []
        for fold, text_counts in zip(folds, guessed, strict=True):
            counts = fold.other_counts.with_untagged(text_counts, trust)
            trial.append(fold._replace(first_pass=first_pass(model, counts, options)))
        is_right_now = right_words(trial, options)
        is_clear = is_clear_gain(is_right, is_right_now, _LEAST_DEVIATIONS)
        if is_clear and is_right_now.mean() > least_accuracy:
            chosen, is_right = (trust, trial), is_right_now
    return chosen


class _Text(dict[str, int]):
    """Untagged sentences in a temporary file, as word numbers with a 0 after each sentence."""

    def __init__(self, file: IO[bytes], sentences: Iterable[list[str]]) -> None:
        self._file, self._words, self.n_chunks = file, [""], 0
        numbers, n_sentences, longest = [0], 0, 0
        for sentence in filter(None, sentences):
            for position, word in enumerate(sentence):
                if not isinstance(word, str):
                    raise TypeError(f"in untagged, {not_a_word(word, position)}")
            n_sentences, longest = n_sentences + 1, max(longest, len(sentence))
            numbers += [*map(self.__getitem__, sentence), 0]
            if len(numbers) >= _CHUNK_TOKENS:
                self._write(numbers)
                numbers = [0]
        self._write(numbers)
        if longest == 1 and n_sentences >= _LEAST_SENTENCES:
            raise ValueError(
                "every sentence of the untagged text is one word; give running text, or a list "
                "of sentences that are each a list of words"
            )

    def __missing__(self, word: str) -> int:
        stored = concealed(str(word))
        if stored != word:  # addresses are endless, so only their class is remembered
            return self[stored]
        self[word] = len(self._words)
        self._words.append(stored)
        return self[word]

    def _write(self, numbers: list[int]) -> None:
        if len(numbers) > 1:
            np.save(self._file, np.array(numbers, "i4"))
            self.n_chunks += 1

    def counted(self, model: Model, counts: Counts, options: Options) -> Counts:
        """The text's counts, as tagged by the `model` of `counts` once it has made a draft."""
        draft = self._tagged(model, options)  # more rounds gained nothing on the dev splits
        return self._tagged(first_pass(model, counts, options, draft), options)

    def _tagged(self, model: Model, options: Options) -> Counts:
        return Counts.of_numbers(self._words, model.states, self._chunks(model, options))

    def _chunks(self, model: Model, options: Options) -> Iterator[tuple[Array, Array]]:
        workers = Runtime(model, options, "the model").workers
        self._file.seek(0)
        for _ in range(self.n_chunks):
            numbers = np.load(self._file)
            words = [self._words[number] for number in numbers.tolist()]
            ends = np.flatnonzero(numbers == 0).tolist()
            states = np.zeros(len(numbers), "i8")
            sentences = (words[start + 1 : end] for start, end in pairwise(ends))
            collector = Collector(workers, ["state"], None, None)
            states[numbers != 0] = collector.read_sentences(sentences)["state"]
            yield numbers, states
