"""Reading a doc's words, and writing a model's answers into it."""

from typing import Any

import numpy as np
from spacy.attrs import MORPH, ORTH, POS, SENT_START, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc, MorphAnalysis
from spacy.vocab import Vocab

from hmm_pos import Tagger
from hmm_pos.counts import State
from hmm_pos.tagsets import UPOS_TAGS

from .sentences import interrupts, split

_READ = [ORTH, SENT_START, TAG, POS, MORPH]
_SPACE = State("_SP", "SPACE")
_MOST_WORDS, _LONGEST_WORD = 100_000, 100  # kept in `_Words`
_LONG_DOC = 40  # tokens; from here one array call beats the setters


class _Words(dict[int, str]):
    """Strings by ORTH. Getting the same object each time also spares the tagger a hash."""

    def __init__(self, vocab: Vocab) -> None:
        self.strings = vocab.strings
        self.interrupting: set[str] = set()

    def __missing__(self, orth: int) -> str:
        word = self.strings[orth]
        if interrupts(word):
            self.interrupting.add(word)
        if len(word) <= _LONGEST_WORD:
            self[orth] = word
        return word


class Annotator:
    """One model, bound to one vocab."""

    def __init__(self, model: Tagger, vocab: Vocab, writes_tags: bool) -> None:
        self.vocab, self._model = vocab, model
        self._decoder = model.decoder(lambda _word, state: state)
        self._words = _Words(vocab)
        # By state. Whitespace takes the place of the boundary, which no word ever has.
        states = [_SPACE, *model.states[1:]]
        self._labels = [state.tag if writes_tags else "" for state in states]
        self._intern()
        self._tags = [vocab.strings[label] for label in self._labels]
        self._pos = [_pos_id(upos) for upos in model.tag_map.upos]
        self._pos[0] = int(POS_IDS["SPACE"]) if model.tag_map.known else 0
        self._morphs = None
        if any(state.feats for state in states):
            self._morphs = [MorphAnalysis(vocab, state.feats) for state in states]
        self._columns = np.array([self._tags, self._pos], "u8").T.copy()

    def _intern(self) -> None:
        for label in self._labels:
            self.vocab.strings.add(label, allow_transient=False)
        # A tag such as "," that a memory zone already holds as a word will vanish with the zone.
        self._labels_last = not self.vocab.in_memory_zone

    def annotate(self, doc: Doc, overwrite: bool, probabilities: bool) -> None:
        if not self._labels_last:
            self._intern()
        if len(self._words) + len(self._words.interrupting) > _MOST_WORDS:
            self._words = _Words(self.vocab)
        known = self._words
        orths, starts, *existing = doc.to_array(_READ).T.tolist()
        words = list(map(known.__getitem__, orths))
        keep = not overwrite and any(map(any, existing))
        one_sentence = 1 not in starts[1:] and known.interrupting.isdisjoint(words[:-1])
        simple = not (keep or probabilities or self._model.tag_map.needs_context)
        if simple and one_sentence and not words[-1].isspace():
            self._write(doc, self._decoder.tag(words))
            return

        states = [0] * len(words)
        pos = [self._pos[0]] * len(words)
        for positions in split(doc, words, starts):
            sentence = [words[i] for i in positions]
            allowed = self._kept_states(positions, existing[0], existing[1]) if keep else None
            decoded = self._decoder.tag(sentence, allowed)
            for i, state in zip(positions, decoded, strict=True):
                states[i] = state
            if simple:
                continue
            classes = self._model.tag_map.upos_in_context(sentence, decoded)
            for i, upos in zip(positions, classes, strict=True):
                pos[i] = _pos_id(upos)
            if probabilities:
                tags = {
                    i: {self._model.states[s].tag for s in own}
                    for i, own in (allowed or {}).items()
                }
                for i, token, state in zip(
                    positions, self._model.analyze(sentence, tags), decoded, strict=True
                ):
                    doc[i]._.tag_probability = token.alternatives.get(
                        self._model.states[state].tag, 0.0
                    )
        if simple:
            self._write(doc, states)
        else:
            self._write_around(doc, states, pos, keep)

    def _kept_states(
        self, positions: list[int], tags: list[int], pos: list[int]
    ) -> dict[int, tuple[int, ...]]:
        """The states that agree with each kept tag and POS, as far as the model has any."""
        allowed = {}
        for place, i in enumerate(positions):
            if tags[i] or pos[i]:
                fits = self._columns[1:] == np.array([tags[i] or 1, pos[i] or 1], "u8")
                for match in fits.all(axis=1), fits[:, 0], fits[:, 1]:
                    if match.any():
                        allowed[place] = tuple((np.flatnonzero(match) + 1).tolist())
                        break
        return allowed

    def _write(self, doc: Any, states: list[int]) -> None:
        tags, pos, morphs = self._tags, self._pos, self._morphs
        if not (tags[0] and pos[0]):  # a layer that the model lacks must be left as it is
            self._write_around(doc, states, [pos[state] for state in states], keep=False)
        elif len(states) < _LONG_DOC and morphs is not None:
            for token, state in zip(doc, states, strict=False):
                token.tag, token.pos, token.morph = tags[state], pos[state], morphs[state]
        else:
            doc.from_array([TAG, POS], self._columns[states])
            if morphs is not None:
                for token, state in zip(doc, states, strict=False):
                    token.morph = morphs[state]

    def _write_around(self, doc: Any, states: list[int], pos: list[int], keep: bool) -> None:
        """Write the layers that the model has and, with `keep`, that the token lacks."""
        for token, state, upos in zip(doc, states, pos, strict=True):
            if self._tags[state] and not (keep and token.tag):
                token.tag = self._tags[state]
            if upos and not (keep and token.pos):
                token.pos = upos
            if self._morphs is not None and not (keep and token.has_morph()):
                token.morph = self._morphs[state]


def _pos_id(upos: str) -> int:
    return int(POS_IDS[upos]) if upos in UPOS_TAGS else 0
