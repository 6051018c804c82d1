"""Learning from untagged text: the model tags it, and keeps the counts of its own tags."""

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
from hmm_pos.pipeline.train.held_out import first_pass
from hmm_pos.storage.model_file import Model
from hmm_pos.text.redaction import concealed

_CHUNK_TOKENS = 1 << 18
_LEAST_SENTENCES = 20  # this many sentences, if all have one word, are taken for a mistake


class UntaggedText(dict[str, int]):
    """Untagged sentences in a temporary file, as word numbers with a 0 after each sentence."""

    def __init__(self, file: IO[bytes], sentences: Iterable[list[str]], options: Options) -> None:
        self._file, self._options = file, options
        self._words, self.n_chunks = [""], 0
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

    def counted(self, model: Model, counts: Counts) -> Counts:
        """The text's counts, as tagged by the `model` of `counts` once it has made a draft."""
        draft = Counts.of_numbers(self._words, model.states, self._tagged_chunks(model))
        model = first_pass(model, counts, self._options, draft)  # more rounds gain nothing
        return Counts.of_numbers(self._words, model.states, self._tagged_chunks(model))

    def _tagged_chunks(self, model: Model) -> Iterator[tuple[Array, Array]]:
        workers = Runtime(model, self._options, "the model").workers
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
