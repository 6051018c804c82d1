"""Reading a doc's words, and writing a model's answers into it.

Tokens are read and set one by one. spaCy's array calls cost more than that on short docs, and
on long ones they cannot set `morph` quickly.
"""

from collections import defaultdict
from typing import Any

from spacy.attrs import MORPH, POS, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc, MorphAnalysis
from spacy.vocab import Vocab

from hmm_pos import Tagger
from hmm_pos.model.states import State
from hmm_pos.text.tagsets import UPOS_TAGS

from .sentences import interrupts, split

_SPACE = State("_SP", "SPACE")
_MOST_WORDS, _LONGEST_WORD = 100_000, 100  # kept in `_Words`


class _Words(dict[int, str]):
    """Strings by ORTH. Getting the same object each time also spares the tagger a hash."""

    def __init__(self, vocab: Vocab) -> None:
        self.strings = vocab.strings
        self.interrupting: set[str] = set()
        self.misses = 0

    def __missing__(self, orth: int) -> str:
        self.misses += 1
        word = self.strings[orth]
        if interrupts(word):
            self.interrupting.add(word)
        if len(word) <= _LONGEST_WORD:
            self[orth] = word
        return word


class Annotator:
    """One model, bound to one vocab."""

    def __init__(self, model: Tagger, vocab: Vocab, writes_tags: bool) -> None:
        self.vocab: Any = vocab  # spaCy's stubs leave out memory zones
        self._model = model
        self._decoder = model.decoder(lambda _word, state: state)
        self._words = _Words(vocab)
        # Whitespace takes the place of the boundary state, which no word ever has.
        states = [_SPACE, *model.states[1:]]
        self._tags = {state.tag for state in states if writes_tags}
        self._intern()
        has_pos, has_feats = model.tag_map.known, any(state.feats for state in states)
        pos = [int(POS_IDS["SPACE"]) * has_pos, *map(_pos_id, model.tag_map.upos[1:])]
        # By state. A layer that the model lacks has 0 or None.
        self._labels = [
            (
                vocab.strings[state.tag] if writes_tags else 0,
                upos,
                MorphAnalysis(vocab, _features(state.feats)) if has_feats else None,
            )
            for state, upos in zip(states, pos, strict=True)
        ]
        self._sets_all = writes_tags and has_pos and has_feats
        self._guesses_pos = model.tag_map.needs_context
        agreeing = defaultdict(list)
        for state, (tag, upos, _) in enumerate(self._labels[1:], 1):
            for key in {(tag, upos), (tag, 0), (0, upos)} - {(0, 0)}:
                agreeing[key].append(state)
        self._agreeing = {key: tuple(states) for key, states in agreeing.items()}

    def _intern(self) -> None:
        for tag in self._tags:
            self.vocab.strings.add(tag, allow_transient=False)
        # A tag such as "," that a memory zone already holds as a word will vanish with the zone.
        self._tags_last = not self.vocab.in_memory_zone

    def annotate(self, doc: Doc, overwrite: bool, probabilities: bool) -> None:
        if not self._tags_last:
            self._intern()
        if self._words.misses > _MOST_WORDS:
            self._words = _Words(self.vocab)
        known = self._words
        tokens: list[Any] = list(doc)
        # The usual doc has nothing set yet. Seeing that here is quicker than `has_annotation`.
        words = [
            known[token.orth]
            for token in tokens
            if not (token.tag or token.pos or token.sent_start > 0 or token.has_morph())
        ]
        untouched = len(words) == len(tokens)
        if untouched and known.interrupting.isdisjoint(words[:-1]) and not words[-1].isspace():
            self._annotate_sentence(tokens, words, False, probabilities)
            return
        if not untouched:
            words = [known[token.orth] for token in tokens]
        keep = not (overwrite or untouched) and any(map(doc.has_annotation, (TAG, POS, MORPH)))
        for token, word in zip(tokens, words, strict=True):
            if word.isspace():
                self._write([token], self._labels[:1], keep)
        for positions in split(doc, words):
            sentence = [tokens[i] for i in positions], [words[i] for i in positions]
            self._annotate_sentence(*sentence, keep, probabilities)

    def _annotate_sentence(
        self, tokens: list[Any], words: list[str], keep: bool, probabilities: bool
    ) -> None:
        allowed = self._kept_states(tokens) if keep else None
        states = self._decoder.tag(words, allowed)
        labels = list(map(self._labels.__getitem__, states))
        if self._guesses_pos:
            classes = self._model.tag_map.upos_in_context(words, states)
            labels = [
                (tag, _pos_id(upos), morph)
                for (tag, _, morph), upos in zip(labels, classes, strict=True)
            ]
        self._write(tokens, labels, keep)
        if probabilities:
            named = self._model.states
            tags = {i: {named[state].tag for state in own} for i, own in (allowed or {}).items()}
            analyses = self._model.analyze(words, tags)
            for token, state, analysis in zip(tokens, states, analyses, strict=True):
                tag = token.tag_ if self._tags else named[state].tag
                token._.tag_probability = analysis.alternatives.get(tag, 0.0)

    def _kept_states(self, tokens: list[Any]) -> dict[int, tuple[int, ...]]:
        """The states that agree with each kept tag and POS, as far as the model has any."""
        agree = self._agreeing.get
        return {
            i: states
            for i, token in enumerate(tokens)
            if (
                states := agree((token.tag, token.pos))
                or agree((token.tag, 0))
                or agree((0, token.pos))
            )
        }

    def _write(self, tokens: list[Any], labels: list[tuple[int, int, Any]], keep: bool) -> None:
        """Set the layers that the model has and, with `keep`, that the token lacks."""
        if self._sets_all and not keep:
            for token, label in zip(tokens, labels):  # noqa: B905 (a keyword is slow)
                token.tag, token.pos, token.morph = label
            return
        for token, (tag, pos, morph) in zip(tokens, labels, strict=True):
            if tag and not (keep and token.tag):
                token.tag = tag
            if pos and not (keep and token.pos):
                token.pos = pos
            if morph is not None and not (keep and token.has_morph()):
                token.morph = morph


def _features(feats: str) -> dict[str, str]:
    """spaCy needs exactly one "=" in each feature. One without a value is a flag, as in UD."""
    parts = [feature.partition("=") for feature in feats.split("|") if feature]
    return {name: value.replace("=", ":") or "Yes" for name, _, value in parts}


def _pos_id(upos: str) -> int:
    return int(POS_IDS[upos]) if upos in UPOS_TAGS else 0
