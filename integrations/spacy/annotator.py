"""Reading a doc's words, and writing a model's answers into it."""

from collections import defaultdict
from functools import partial
from itertools import accumulate, islice
from typing import Any

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from hmm_pos import Tagger
from hmm_pos.pipeline.token_array import Label, TokenArray, Words
from hmm_pos.text.characters import kind_of

from .labels import POS_IDS, features
from .layout import COLUMNS, WRITTEN, token_layout
from .tokenizer import has_multiwords, words_of

_UNSEEN = ("SPACE", "INVISIBLE", "JOINER", "BREAK")


def _describe(vocab: Vocab, orth: int) -> tuple[str, bool]:
    """A token's text, and whether that would be a mere gap in raw text."""
    word = vocab.strings[orth]
    return word, not word[:1].isalnum() and all(kind_of(c) in _UNSEEN for c in word)


class Reader:
    """Finds the sentences of one vocab's docs, as a model would in their text."""

    def __init__(self, model: Tagger, vocab: Vocab) -> None:
        self.vocab: Any = vocab  # spaCy's stubs leave out memory zones
        self._layout, self._words = token_layout(), Words(partial(_describe, vocab))
        self._workers, self._splitter = model.runtime.workers, model.runtime.splitter

    def sentences(self, doc: Doc) -> list[list[Token]]:
        """Without whitespace."""
        owner = doc if self._layout.kind else doc.to_array(COLUMNS)
        tokens = TokenArray(self._layout, owner, self._words)
        return _grouped(doc, tokens, tokens.sentences(self._workers, self._splitter, False))


class Annotator(Reader):
    """One model, bound to one vocab."""

    def __init__(self, model: Tagger, vocab: Vocab, writes_tags: bool) -> None:
        super().__init__(model, vocab)
        self._model, self._writes_tags = model, writes_tags
        self._number_of = vocab.strings.add
        has_feats = any(state.feats for state in model.states)
        # By state. Whitespace takes the place of the boundary, which no word ever has.
        layers = [
            (
                (state.tag or "_SP") * writes_tags,
                POS_IDS.get(upos if number else "SPACE", 0) * model.tag_map.known,
                self.vocab.morphology.add(features(state.feats)) if has_feats else 0,
            )
            for number, (state, upos) in enumerate(
                zip(model.states, model.tag_map.upos, strict=True)
            )
        ]
        self._blank = Label(0, *layers[0], "")
        self._decoder = model.decoder(
            lambda _word, state, lemma: Label(state, *layers[state], lemma), lemmas=True
        )
        self._has_lemmas = model.runtime.has_lemmas
        self._guesses_pos = model.tag_map.needs_context
        agreeing = defaultdict(list)
        for state, (tag, pos, _) in enumerate(layers[1:], 1):
            for key in {(tag, pos), (tag, 0), ("", pos)} - {("", 0)}:
                agreeing[key].append(state)
        self._agreeing = {key: tuple(states) for key, states in agreeing.items()}

    def annotate(
        self, doc: Doc, overwrite: bool, lemmas: bool, mark: bool, probabilities: bool
    ) -> None:
        owner: Any = doc if self._layout.kind else doc.to_array(COLUMNS)
        tokens = TokenArray(self._layout, owner, self._words)
        sentences = tokens.sentences(self._workers, self._splitter, mark)
        keep = tokens.labelled and not overwrite
        if keep or probabilities or (doc.user_data and has_multiwords(doc)):
            groups = _grouped(doc, tokens, sentences)
            labels = [self._label_tokens(group, keep, probabilities) for group in groups]
        else:
            labels = self._decoder.tag_sents(sentences)
            if self._guesses_pos:
                labels = list(map(self._with_pos, sentences, labels))
        # A string that is first added in a memory zone vanishes with it.
        lasting, lemmas = not self.vocab.in_memory_zone, lemmas and self._has_lemmas
        tokens.write(labels, self._blank, self._number_of, lasting, overwrite, lemmas)
        if owner is not doc:
            doc.from_array(COLUMNS[WRITTEN], owner[:, WRITTEN])

    def _label_tokens(self, tokens: list[Token], keep: bool, probabilities: bool) -> list[Label]:
        """A sentence's labels. A token of several words has its first word's."""
        parts = list(map(words_of, tokens))
        words = [word for part in parts for word in part]
        placed = dict(zip(accumulate(map(len, parts), initial=0), tokens, strict=False))
        allowed = self._kept_states(placed) if keep else {}
        labels = self._decoder.tag(words, allowed)
        if self._guesses_pos:
            labels = self._with_pos(words, labels)
        if probabilities:
            named = self._model.states
            tags = {i: {named[state].tag for state in own} for i, own in allowed.items()}
            analyses = self._model.analyze(words, tags)
            for i, token in placed.items():
                tag = (keep and self._writes_tags and token.tag_) or named[labels[i].state].tag
                token._.tag_probability = analyses[i].alternatives.get(tag, 0.0)
        return [labels[i] for i in placed]

    def _with_pos(self, words: list[str], labels: list[Label]) -> list[Label]:
        classes = self._model.tag_map.upos_in_context(words, [label.state for label in labels])
        return [
            old if pos == old.pos else Label(old.state, old.tag, pos, old.morph, old.lemma)
            for old, pos in zip(labels, [POS_IDS.get(upos, 0) for upos in classes], strict=True)
        ]

    def _kept_states(self, placed: dict[int, Token]) -> dict[int, tuple[int, ...]]:
        """The states that agree with each kept tag and POS, as far as the model has any."""
        agree = self._agreeing.get
        return {
            i: states
            for i, token in placed.items()
            if (
                states := agree((token.tag_, token.pos))
                or agree((token.tag_, 0))
                or agree(("", token.pos))
            )
        }


def _grouped(doc: Doc, tokens: TokenArray, sentences: list[list[str]]) -> list[list[Token]]:
    positions = iter(tokens.positions())
    return [[doc[i] for i in islice(positions, len(words))] for words in sentences]
