"""Reading a doc's words, and writing a model's answers into it."""

from collections import defaultdict
from typing import Any

from spacy.attrs import LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from hmm_pos import Tagger
from hmm_pos.corpus.tagsets import UPOS_TAGS
from hmm_pos.pipeline.token_array import Label, TokenArray
from hmm_pos.tagger import engine_of
from hmm_pos.text.characters import kind_of

from .tokenizer import untrained

# The columns of a `TokenArray`, in its order.
_COLUMNS: list[Any] = list(map(int, (ORTH, SPACY, SENT_START, TAG, POS, LEMMA, MORPH)))
ARE_WORDS = "hmm_pos_words"  # a key of `user_data`: the doc's tokens are a corpus's words
_BLANK_KINDS = ("SPACE", "INVISIBLE", "JOINER", "BREAK")
_MOST_CACHED, _LONGEST_CACHED = 1 << 16, 100  # words, and characters in a word
POS_IDS = {upos: int(IDS[upos]) for upos in (*UPOS_TAGS, "SPACE")}  # spaCy refuses any other


class _WordsById(dict[int, tuple[str, bool]]):
    """A bounded cache of each token's text, and of whether that is whitespace or invisible."""

    def __init__(self, vocab: Vocab) -> None:
        self._strings = vocab.strings

    def __missing__(self, orth: int) -> tuple[str, bool]:
        word = self._strings[orth]
        entry = word, not word[:1].isalnum() and all(kind_of(c) in _BLANK_KINDS for c in word)
        if len(self) >= _MOST_CACHED:
            self.clear()
        if len(word) <= _LONGEST_CACHED:
            self[orth] = entry
        return entry


def features(feats: str) -> dict[str, str]:
    """Parse features for spaCy, which needs one "=" in each. A missing value becomes "Yes"."""
    parts = [feature.partition("=") for feature in feats.split("|") if feature]
    return {name: value.replace("=", ":") or "Yes" for name, _, value in parts}


def sentences_of(doc: Doc) -> list[list[Token]]:
    """Each sentence's tokens, without whitespace. Default rules split a doc that has no starts."""
    runtime = engine_of(untrained()).runtime
    tokens = TokenArray(doc.to_array(_COLUMNS), _WordsById(doc.vocab))
    tokens.sentences(runtime.workers, runtime.splitter, False, False)
    return [[doc[i] for i, _ in places] for places in tokens.places()]


class DocAnnotator:
    """Writes one model's labels into the docs of one vocab."""

    def __init__(self, model: Tagger, vocab: Vocab, writes_tags: bool) -> None:
        engine = engine_of(model)
        self.vocab: Any = vocab  # spaCy's stubs leave out memory zones
        self._words, self._runtime = _WordsById(vocab), engine.runtime
        self._model, self._writes_tags, self._tag_map = model, writes_tags, engine.tag_map
        self._has_feats = any(state.feats for state in model.states)
        # The (tag, POS, morph) of each state. No word has state 0, so it stands for whitespace.
        layers = [
            (
                (state.tag or "_SP") if writes_tags else "",
                POS_IDS.get(upos, 0) if self._tag_map.known else 0,
                self.vocab.morphology.add(features(state.feats)) if self._has_feats else 0,
            )
            for state, upos in zip(model.states, ["SPACE", *self._tag_map.upos[1:]], strict=True)
        ]
        self._blank = Label(0, *layers[0], "")
        self._decoder = engine.decoder(
            lambda _word, state, lemma: Label(state, *layers[state], lemma), lemmas=True
        )
        agreeing = defaultdict(list)  # by (tag, POS), of which one may be unset
        for state, (tag, pos, _) in enumerate(layers[1:], 1):
            for key in {(tag, pos), (tag, 0), ("", pos)} - {("", 0)}:
                agreeing[key].append(state)
        self._agreeing = {key: tuple(states) for key, states in agreeing.items()}

    def annotate(
        self, doc: Doc, overwrite: bool, lemmas: bool, mark: bool | None, probabilities: bool
    ) -> None:
        """`mark=None` marks the starts of sentences unless the doc has some."""
        tokens = TokenArray(doc.to_array(_COLUMNS), self._words)
        mark = not tokens.has_boundaries if mark is None else mark
        are_words = doc.has_unknown_spaces or ARE_WORDS in doc.user_data
        sentences = tokens.sentences(
            self._runtime.workers, self._runtime.splitter, mark, not are_words
        )
        keep = tokens.labelled and not overwrite
        if keep or probabilities:
            labels = [
                self._label_tokens(words, {at: doc[i] for i, at in places}, keep, probabilities)
                for words, places in zip(sentences, tokens.places(), strict=True)
            ]
        else:
            labels = self._decoder.tag_sents(sentences)
            if self._tag_map.needs_context:
                labels = list(map(self._with_pos, sentences, labels))
        # A string that is first added in a memory zone vanishes with the zone, and so does its id.
        keep_ids, lemmas = not self.vocab.in_memory_zone, lemmas and self._runtime.has_lemmas
        tokens.write(labels, self._blank, self.vocab.strings.add, keep_ids, overwrite, lemmas)
        # MORPH is by far the slowest column to copy back, so it is left out if it cannot change.
        first = _COLUMNS.index(SENT_START if mark else TAG)
        changed = slice(first, None if self._has_feats else -1)
        values: Any = tokens.array[:, changed]
        doc.from_array(_COLUMNS[changed], values)

    def _label_tokens(
        self, words: list[str], placed: dict[int, Token], keep: bool, probabilities: bool
    ) -> list[Label]:
        """The labels of one sentence's words. `placed` has the token that each labels, if any."""
        allowed = self._kept_states(placed) if keep else {}
        labels = self._decoder.tag(words, allowed)
        if self._tag_map.needs_context:
            labels = self._with_pos(words, labels)
        if probabilities:
            named = self._model.states
            tags = {i: {named[state].tag for state in states} for i, states in allowed.items()}
            analyses = self._model.analyze(words, tags)
            for i, token in placed.items():
                is_kept = keep and self._writes_tags and token.tag
                tag = token.tag_ if is_kept else named[labels[i].state].tag
                token._.tag_probability = analyses[i].alternatives.get(tag, 0.0)
        return labels

    def _with_pos(self, words: list[str], labels: list[Label]) -> list[Label]:
        classes = self._tag_map.upos_in_context(words, [label.state for label in labels])
        return [
            old if pos == old.pos else Label(old.state, old.tag, pos, old.morph, old.lemma)
            for old, pos in zip(labels, [POS_IDS.get(upos, 0) for upos in classes], strict=True)
        ]

    def _kept_states(self, placed: dict[int, Token]) -> dict[int, tuple[int, ...]]:
        """By position, the states that agree with the token's tag and POS, if any do."""
        agree, allowed = self._agreeing.get, {}
        for i, token in placed.items():
            tag, pos = token.tag_, token.pos
            if states := agree((tag, pos)) or agree((tag, 0)) or agree(("", pos)):
                allowed[i] = states
        return allowed
