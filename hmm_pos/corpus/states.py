"""What the model predicts for a word, and the tokens that say so."""

from collections.abc import Sequence
from reprlib import repr as brief
from typing import Any, NamedTuple

import numpy as np

from hmm_pos.corpus.sentence import TYPO

MAX_STATES = 8192
VERB_CLASSES = "VERB", "AUX"
VERB_REACH = 3  # the verb that an auxiliary helps is the first among this many words after it


class State(NamedTuple):
    """What the HMM predicts for a token. A bare tag has neither of the other layers."""

    tag: str
    upos: str = ""
    feats: str = ""

    @property
    def parts(self) -> list[str]:
        """The pieces of all layers, as separated by "|"."""
        return sorted({part for layer in self for part in layer.split("|") if part})


BOUNDARY = State("")


def without_slips(states: Sequence[State]) -> list[int]:
    """By state, the number of the same state without `Typo=Yes`, as typos teach no lemma."""
    numbers = {state: i for i, state in enumerate(states)}
    feats = ("|".join(pair for pair in state.feats.split("|") if pair != TYPO) for state in states)
    return [numbers.get(states[i]._replace(feats=rest), i) for i, rest in enumerate(feats)]


class Token(NamedTuple):
    """A word's analysis, as `Tagger.analyze` gives it.

    Attributes:
        word: The word as given.
        tag: Its tag on the best path.
        pos: Its UPOS, or "" if the model has none.
        morph: Its features, or "".
        known: Whether the corpus, a word list or the lexicon had the word, with this casing.
        probability: The probability of `tag` here, summed over all paths.
        alternatives: Each candidate tag with its probability, the likeliest first.
        lemma: Its lemma, or "".
    """

    word: str
    tag: str
    pos: str
    morph: str
    known: bool
    probability: float
    alternatives: dict[str, float]
    lemma: str = ""


def parse_token(token: Any, sentence: int) -> tuple[str, State]:
    """Check a training token. `sentence` counts from 1, for the message."""

    def where() -> str:
        return f"sentence {sentence:,} has the token {brief(token)}"

    if not isinstance(token, tuple | list | np.ndarray) or len(token) not in (2, 4, 5):
        raise TypeError(
            f"{where()}; pass a list of sentences, each a list of (word, tag), "
            "(word, tag, upos, feats) or (word, tag, upos, feats, lemma) tuples"
        )
    word, tag, *layers = token
    if tag is None or (isinstance(tag, str) and not tag.strip()):
        raise ValueError(f"{where()}, which has no tag; give it one, or leave the token out")
    layers = ["" if layer is None or layer == "_" else layer for layer in layers]
    if not all(isinstance(field, str) for field in (word, tag, *layers)):
        raise TypeError(
            f"{where()}; all its parts must be strings, with features as 'Case=Nom|Number=Sing'"
        )
    return str(word), State(str(tag), *map(str, layers[:2]))


def lemma_of(token: Sequence[str]) -> str:
    """The lemma of a checked token, or "". As in CoNLL-U, "_" is none, but for the word "_"."""
    lemma = token[4] if len(token) == 5 else None
    return "" if lemma is None or lemma == "_" != token[0] else str(lemma)
