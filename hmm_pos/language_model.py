"""An n-gram language model, on the tagger's smoothing code."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmm_pos._util.arguments import as_strings, as_words, check_whole, each_sentence
from hmm_pos._util.arrays import Array
from hmm_pos.smoothing import Smoothing
from hmm_pos.smoothing.ngrams import count_levels, find_grams, windows

MAX_ORDER = 9
_BOUNDARY_ID, _UNKNOWN_ID = 0, 1


@dataclass(eq=False)
class NgramModel:
    """P(symbol | context) over the training symbols, `END` and `UNKNOWN`. Make one with `train`.

    Attributes:
        order: The length of its longest n-grams.
        smoothing: Its smoothing method.
    """

    START = "<s>"
    END = "</s>"
    UNKNOWN = "<UNK>"

    order: int
    smoothing: Smoothing

    @classmethod
    def train(
        cls,
        sequences: Iterable[Iterable[str]],
        order: int = 3,
        smoothing: str | Smoothing | dict[str, Any] = "witten-bell",
    ) -> "NgramModel":
        """Train a model.

        Args:
            sequences: Lists of symbols, without `START` or `END`.
            order: The length of the longest n-grams, from 1 to 9.
            smoothing: A method, its name, or a dictionary of its name and parameters.

        Returns:
            The model.

        Raises:
            ValueError: There are no sequences, or an argument is out of range.
        """
        check_whole("order", order, 1, MAX_ORDER)
        model = cls(int(order), Smoothing.parse(smoothing))
        model._fit(sequences)
        return model

    def _fit(self, sequences: Iterable[Iterable[str]]) -> None:
        self._ids = {self.END: _BOUNDARY_ID, self.UNKNOWN: _UNKNOWN_ID}
        grams = self._encode(sequences, adds_symbols=True)
        if not grams.any():
            raise ValueError("no sequences to train on; pass a list such as [['a', 'cat']]")
        self._levels = count_levels(grams, np.ones(len(grams)), len(self._ids))
        self._estimates = self.smoothing.estimate(self._levels, self._encode)

    @property
    def vocabulary(self) -> tuple[str, ...]:
        """Every outcome: each conditional distribution sums to 1 over these."""
        return tuple(self._ids)

    def prob(self, symbol: str, context: Iterable[str] = ()) -> float:
        """The probability of one symbol.

        Args:
            symbol: The symbol to predict.
            context: The symbols before it, of which the last `order - 1` count. A shorter context
                uses a lower order, unless it opens with `START`.

        Returns:
            P(symbol | context).
        """
        symbols = as_strings([*as_words(context), symbol])
        if symbol == self.START:
            return 0.0
        if symbols[0] == self.START:
            symbols = [self.START] * self.order + symbols
        gram = [
            _BOUNDARY_ID if item == self.START else self._ids.get(item, _UNKNOWN_ID)
            for item in symbols[-self.order :]
        ]
        return float(self._probabilities(np.array([gram]))[0])

    def log_prob(self, sequence: Iterable[str]) -> float:
        """Score a whole sequence, its end included.

        Args:
            sequence: A list of symbols.

        Returns:
            The natural log of its probability.
        """
        return float(self._log_probabilities([sequence]).sum())

    def perplexity(self, sequences: Iterable[Iterable[str]]) -> float:
        """Score a text.

        Args:
            sequences: Lists of symbols.

        Returns:
            The perplexity per symbol. Each sequence's end counts as one.
        """
        logs = self._log_probabilities(sequences)
        if len(logs) == 0:
            raise ValueError("no sequences to score; pass a list such as [['a', 'cat']]")
        return math.exp(-logs.mean())

    def _encode(self, sequences: Iterable[Iterable[str]], adds_symbols: bool = False) -> Array:
        """The sequences' n-grams, as rows of ids."""
        encoded = []
        for symbols in map(as_strings, each_sentence(sequences)):
            for symbol in symbols:
                if symbol in (self.START, self.END):
                    raise ValueError(f"the model adds {symbol} itself; pass sequences without it")
                if adds_symbols:
                    self._ids.setdefault(symbol, len(self._ids))
            encoded.append([self._ids.get(symbol, _UNKNOWN_ID) for symbol in symbols])
        return windows(encoded, self.order)

    def _log_probabilities(self, sequences: Iterable[Iterable[str]]) -> Array:
        with np.errstate(divide="ignore"):
            logs: Array = np.log(self._probabilities(self._encode(sequences)))
        return logs

    def _probabilities(self, grams: Array) -> Array:
        found = list(zip(find_grams(self._levels, grams), self._estimates, strict=False))
        result = np.full(len(grams), 1 / len(self._ids))
        for (contexts, ids), estimate in found if self.smoothing.backs_off else found[-1:]:
            unseen = result * np.where(contexts >= 0, estimate.backoffs[contexts], 1)
            result = np.where(ids >= 0, estimate.probabilities[ids], unseen)
        return result
