"""What runs a `Tagger`'s model, for the rest of the package and for the integrations.

None of this is public. `hmm_pos.tagger.engine_of(tagger)` gives a tagger's engine.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.lazy import lazy

# Imported now, because a compiled module whose import a fork interrupts cannot be imported again.
from hmm_pos.annotation.annotator import Annotator, Layers
from hmm_pos.corpus.tagsets import UPOS_TAGS, TagMap
from hmm_pos.options import Options
from hmm_pos.pipeline.decoder import Decoder
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.storage.model_file import Model, fingerprint, unpack_counts, unpack_rescorer

if TYPE_CHECKING:
    from hmm_pos.explain.distributions import Distributions
    from hmm_pos.phrases.finder import PhraseFinder

R = TypeVar("R")


class Engine:
    def __init__(self, model: Model, options: Options, name: str) -> None:
        self.model, self.options, self.name = model, options, name
        self.runtime = Runtime(model, options, name)

    def decoder(
        self, render: Callable[[str, int, str], R], features: bool = True, lemmas: bool = False
    ) -> "Decoder[R]":
        """A decoder that gives `render(word, state number, lemma)` for each token.

        Each result is made once and reused, so that a caller does no work for each token.
        With `features=False`, a state has the right tag and UPOS, but its features are arbitrary.
        The lemma is "" unless `lemmas` is true and the model has lemmas.
        """
        lookup = self.runtime.lemmas if lemmas else None
        morphology = self.runtime.morphology if features else None
        return Decoder(self.runtime.workers, render, morphology, lookup)

    def annotator(self, columns: Sequence[str], lines: bool = False) -> Annotator:
        """An annotator that turns raw texts, streams or lists of words into these columns."""
        return Annotator(self.runtime, self.layers, columns, lines)

    def phrase_finder(self, pattern: str | None) -> "PhraseFinder":
        """What finds the phrases of a pattern, or noun phrases."""
        from hmm_pos.phrases.finder import PhraseFinder, noun_phrase_finder
        from hmm_pos.phrases.pattern import Pattern

        if pattern is None:
            return noun_phrase_finder(self.noun_phrase)
        labels = {name: each.names for name, each in self.layers.labels.items()}
        return PhraseFinder(
            Pattern(pattern, labels | ({"lemma": []} if self.runtime.has_lemmas else {}))
        )

    @lazy
    def noun_phrase(self) -> str:
        """The pattern of noun phrases that suits the model."""
        from hmm_pos.phrases import finder

        if not self.tag_map.known:
            raise ValueError("this model has no UPOS to find noun phrases by; give a pattern")
        if {"DT", "NN", "NNP", "PRP"} <= self.runtime.by_tag.keys():
            return finder.PENN
        return finder.by_word_order(unpack_counts(self.model.counts, self.name))

    def states_named(self, tag: str) -> tuple[int, ...]:
        """The states of one of the model's tags, or else of a UPOS, which may have none."""
        if tag not in self._named_states:
            choices = [*sorted(UPOS_TAGS), *sorted(self.runtime.by_tag.keys() - UPOS_TAGS)]
            raise not_one_of("tag", tag, choices)
        return self._named_states[tag]

    @lazy
    def _named_states(self) -> dict[str, tuple[int, ...]]:
        classes = list(enumerate(self.tag_map.upos))[1:]
        named = {upos: [i for i, each in classes if each == upos] for upos in UPOS_TAGS}
        if self.tag_map.needs_context:  # the tags alone do not tell these apart
            named["AUX"] += named["VERB"]
        named = (named if self.tag_map.known else {}) | self.runtime.by_tag
        return {name: tuple(states) for name, states in named.items()}

    @lazy
    def tag_map(self) -> TagMap:
        return TagMap(self.model.states)

    @lazy
    def layers(self) -> Layers:
        source = self.model.about.get("source", "")
        return Layers(self.model.states, self.tag_map, self.runtime.has_lemmas, source)

    @property
    def tag_templates(self) -> dict[str, tuple[str, ...]]:
        """The templates of the rescorers of "tags" and of "features", where the model has them."""
        tasks = "tags", "features"
        found = {task: unpack_rescorer(self.model, task, self.name) for task in tasks}
        return {task: rescorer.templates for task, rescorer in found.items() if rescorer}

    @lazy
    def fingerprint(self) -> int:
        return fingerprint(self.model)

    @property
    def conllu_column(self) -> str:
        """Where the model's tags belong in CoNLL-U: "xpos", "upos" or "upos+feats"."""
        from hmm_pos.formats.conllu import column_for

        return column_for(tuple(sorted(self.runtime.by_tag)), self.model.tags_are_xpos)

    @lazy
    def distributions(self) -> "Distributions":
        from hmm_pos.explain.distributions import Distributions

        return Distributions(self.model, self.options, self.runtime, self.name)
