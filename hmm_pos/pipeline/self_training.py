"""Learning from untagged text: the model tags it, and keeps the counts of its own tags."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import chain, pairwise
from typing import IO

import numpy as np

from hmm_pos._util.arguments import not_a_word
from hmm_pos._util.arrays import Array
from hmm_pos.corpus.counts import Counts
from hmm_pos.options import Options
from hmm_pos.pipeline.build import with_hmm_tables
from hmm_pos.pipeline.decoder import Decoder
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage.model_file import Model
from hmm_pos.tag.states.frequencies import UNTAGGED_LIMIT
from hmm_pos.text.redaction import concealed

_CHUNK_TOKENS = 1 << 18
_LEAST_SENTENCES = 20  # this many sentences, if all have one word, are taken for a mistake


def without_unused_text(counts: Counts, has_more: bool = False) -> Counts:
    """The counts, without their untagged text if the corpus is too large to gain from it.

    A warning is logged if text is dropped, or if the caller `has_more` text that will go unused.
    """
    if counts.n_tokens < UNTAGGED_LIMIT or not (counts.untagged or has_more):
        return counts
    logging.getLogger("hmm_pos").warning(
        f"the untagged text is not used, and not stored: it helps only below {UNTAGGED_LIMIT:,} "
        f"tagged tokens, and there are {counts.n_tokens:,}"
    )
    counts = copy(counts)
    counts.untagged = None
    return counts


def self_trained(
    model: Model, counts: Counts, options: Options, sentences: Iterable[list[str]]
) -> Counts:
    """The counts, with what the sentences teach. `model` is that of the counts alone."""
    with tempfile.TemporaryFile() as file:
        text = _Text(file, sentences)
        if not text.n_chunks:
            return counts
        # More rounds gained nothing on the dev splits.
        draft = text.tagged(model, options)
        return counts.with_untagged(
            text.tagged(with_hmm_tables(model, counts, options, draft), options)
        )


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

    def tagged(self, model: Model, options: Options) -> Counts:
        workers = Runtime(model, options, "the model").workers
        decoder = Decoder(workers, lambda _word, state, _lemma: state, None, None)
        return Counts.of_numbers(self._words, model.states, self._chunks(decoder))

    def _chunks(self, decoder: "Decoder[int]") -> Iterator[tuple[Array, Array]]:
        self._file.seek(0)
        for _ in range(self.n_chunks):
            numbers = np.load(self._file)
            words = [self._words[number] for number in numbers.tolist()]
            ends = np.flatnonzero(numbers == 0).tolist()
            tagged = decoder.tag_sents([words[start + 1 : end] for start, end in pairwise(ends)])
            states = np.zeros(len(numbers), "i8")
            states[numbers != 0] = list(chain.from_iterable(tagged))
            yield numbers, states
