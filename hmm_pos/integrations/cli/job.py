"""From a batch of input to its tags. Of `hmm-pos tag`, only this file calls the tagger."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from hmm_pos.formats.base import Batch, Tagged
from hmm_pos.tagger import Tagger

from .splitter import Splitter

Joined = list[list[str]]  # sentences of words, each already joined to its tag


@dataclass
class Job:
    """It keeps nothing from one batch to the next, so any worker may take any batch."""

    tagger: Tagger
    tagset: str | None
    confidence: bool
    lang: str
    lines: bool
    _decoders: dict[str, Any] = field(default_factory=dict)

    def __call__(self, batch: Batch, joiner: str | None, layers: bool) -> Tagged | Joined:
        """`joiner` and `layers` are the writer's."""
        if joiner is None or self.tagset or self.confidence:
            return self.tagged(batch, layers)
        words = self._splitter(batch.texts)[0] if batch.texts else batch.words
        return self._decode(words, joiner, lambda word, state: word + joiner + self._tags[state])

    def tagged(self, batch: Batch, layers: bool) -> Tagged:
        tagger = self.tagger
        words, spaces, texts = (
            self._splitter(batch.texts) if batch.texts else (batch.words, None, None)
        )
        if self.tagset is None:
            tags = self._decode(words, "tags", lambda _word, state: self._tags[state])
        else:
            tags = [[tag for _, tag in pairs] for pairs in tagger.tag_sents(words, self.tagset)]
        upos = feats = probabilities = None
        if layers:
            states = self._decode(words, "states", lambda _word, state: state)
            if tagger.tag_map.known:
                upos = list(map(tagger.tag_map.upos_in_context, words, states))
            if any(self._feats):
                feats = [[self._feats[state] for state in sentence] for sentence in states]
        if self.confidence:
            probabilities = [[round(t.probability, 4) for t in tagger.analyze(s)] for s in words]
        return Tagged(words, tags, upos, feats, probabilities, spaces, texts)

    def labels(self) -> set[str]:
        """All the tags that it can give."""
        if self.tagset is None:
            return set(self.tagger.tags)
        return set(getattr(self.tagger.tag_map, self.tagset))

    def _decode(
        self, words: Sequence[list[str]], name: str, render: Callable[[str, int], Any]
    ) -> list[list[Any]]:
        """`render` is called once for each word and state, and its results kept under `name`."""
        if name not in self._decoders:
            self._decoders[name] = self.tagger.decoder(render)
        result: list[list[Any]] = self._decoders[name].tag_sents(words)
        return result

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.lang, self.lines)

    @cached_property
    def _tags(self) -> list[str]:
        return [state.tag for state in self.tagger.states]

    @cached_property
    def _feats(self) -> list[str]:
        return [state.feats for state in self.tagger.states]
