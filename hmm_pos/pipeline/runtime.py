"""A model's tables and lexicon, put together for workers to run."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.lazy import lazy
from hmm_pos._util.tables import Tables
from hmm_pos.lemmatize.lemmatizer import Lemmatizer
from hmm_pos.pipeline.lemma_lookup import LemmaLookup
from hmm_pos.pipeline.rescoring.split_rescoring import SplitRescorer
from hmm_pos.pipeline.rescoring.state_atoms import SearchedState, searched_states, state_atoms
from hmm_pos.pipeline.rescoring.tag_rescoring import TagRescorer
from hmm_pos.pipeline.worker import BaseTagRescorer, MorphologyTables, TaggingTables, WorkerPool
from hmm_pos.split.graphemes import word_keys
from hmm_pos.split.model import Trait
from hmm_pos.split.scanner import Splitter
from hmm_pos.split.tables import TRAITS_COLUMN
from hmm_pos.storage.model_file import (
    MORPHOLOGY,
    Model,
    reported_as_damage,
    unpack_lazy,
    unpack_rescorer,
)
from hmm_pos.tag.emissions.candidates import StateSets
from hmm_pos.tag.emissions.word_tables import WordTables
from hmm_pos.text import typography
from hmm_pos.text.alphabet import Alphabet
from hmm_pos.text.spelling import describe

if TYPE_CHECKING:
    from hmm_pos.options import Options


class Runtime:
    """An opened model. `workers` tags, and `states_for` turns tags into the model's states.

    `splitter`, `morphology` and `lemmas` are each unpacked when first used. In training,
    `recorders` stand in for the rescorers of "tags" and "features".
    """

    def __init__(
        self,
        model: Model,
        options: "Options",
        name: str,
        recorders: Mapping[str, BaseTagRescorer] = {},
    ) -> None:
        assert model.tables is not None
        self._model, self._options, self._name, self._recorders = model, options, name, recorders
        states, tables, lexicon = model.states, model.tables, model.lexicon
        self._alphabet = Alphabet(tables) if options.respell else None
        self._spellings = self._alphabet.spellings if self._alphabet else typography.as_written
        self._words = WordTables(tables | model.dictionary, options, self._spellings)
        self._groups = tuple(model.groups or range(len(states)))
        self.by_tag: dict[str, list[int]] = {}
        for number, state in enumerate(states[1:], 1):
            self.by_tag.setdefault(state.tag, []).append(number)
        listed = self._lexicon(lexicon) if lexicon else None
        self.tag_rescorer = self._opened_rescorer("tags")
        rescorer = recorders.get("tags", self.tag_rescorer)
        self.tagging = TaggingTables(self._words, self._groups, listed, options, rescorer)
        self.workers = WorkerPool(self.tagging)

    def _opened_rescorer(self, task: str) -> TagRescorer | None:
        rescorer = unpack_rescorer(self._model, task, self._name)
        if rescorer is None:
            return None
        searched = self.searched if task == "tags" else searched_states(self._model.states)
        with reported_as_damage(self._name):
            return TagRescorer(state_atoms(searched, rescorer.settings["labels"]), rescorer)

    @lazy
    def searched(self) -> list[SearchedState]:
        """The states of the first search."""
        return searched_states(self._model.states, self._groups)

    @lazy
    def splitter(self) -> Splitter:
        tables = unpack_lazy(self._model, "splitting", self._name) | self._model.dictionary
        splitter = Splitter(_with_entries(tables, list(self._model.lexicon)))
        if sentences := unpack_rescorer(self._model, "sentences", self._name):
            tokens = unpack_rescorer(self._model, "tokens", self._name)
            with reported_as_damage(self._name):
                splitter.rescorer = SplitRescorer(self.searched, sentences, tokens)
        return splitter

    @lazy
    def morphology(self) -> MorphologyTables | None:
        tables = self._model.groups and unpack_lazy(self._model, MORPHOLOGY, self._name)
        if not tables:
            return None
        members: list[list[int]] = [[] for _ in range(max(self._groups))]
        for state, group in enumerate(self._groups[1:], 1):
            members[group - 1].append(state)
        rescorer = self._recorders.get("features") or self._opened_rescorer("features")
        words = WordTables(tables | self._model.dictionary, self._options, self._spellings)
        return MorphologyTables(words, members, rescorer)

    @property
    def has_lemmas(self) -> bool:
        listed = (lemma for entry in self._model.lexicon.values() for lemma in entry.values())
        return len(self._model.lazy_sets["lemmas"]) > 0 or any(listed)

    @lazy
    def lemmas(self) -> LemmaLookup | None:
        if not self.has_lemmas:
            return None
        tables = unpack_lazy(self._model, "lemmas", self._name)
        listed = {
            word: {tag: lemma for tag, lemma in entry.items() if lemma}
            for word, entry in self._model.lexicon.items()
        }
        listed = {self._spellings(word)[0]: entry for word, entry in listed.items()} | listed
        if not tables:
            return LemmaLookup(None, listed, self._model.states, [])
        with reported_as_damage(self._name):
            rows = json.loads(tables["lemma_auxiliaries"].tobytes())
            rows = [(self._spellings(word)[0], *rest) for word, *rest in rows]
            lemmatizer = Lemmatizer(tables | self._model.dictionary, self._alphabet)
            return LemmaLookup(lemmatizer, listed, self._model.states, rows)

    def knows(self, word: str) -> bool:
        """Whether training saw the word in exactly this spelling."""
        return bool(self._words.states_of(word))

    def states_for(self, tags: Iterable[str]) -> tuple[int, ...]:
        states: set[int] = set()
        for tag in tags:
            if tag not in self.by_tag:
                raise not_one_of("tag", tag, sorted(self.by_tag))
            states.update(self.by_tag[tag])
        if not states:
            raise ValueError("got an empty list of tags; list at least one")
        return tuple(sorted(states))

    def _lexicon(self, lexicon: Mapping[str, Iterable[str]]) -> StateSets:
        """The states of each entry, under three keys: as written, plainly spelt, and caseless."""
        entries = {}
        for word, tags in lexicon.items():
            try:
                entries[word] = sorted({self._groups[state] for state in self.states_for(tags)})
            except ValueError as error:
                raise ValueError(f"the lexicon's entry for {word!r}: {error}") from None
        entries = {self._spellings(word)[0]: states for word, states in entries.items()} | entries
        keys, caseless_keys = (array.tolist() for array in describe(list(entries))[:2])
        caseless: dict[int, set[int]] = defaultdict(set)
        for key, (word, states) in zip(caseless_keys, entries.items(), strict=True):
            caseless[key].update(states)
            if word.lower() not in entries:  # listing "Bill" must not rule out "pay the bill"
                caseless[key].update(self._words.states_of(word.lower()))
        sets = [*entries.values(), *map(sorted, caseless.values())]
        return StateSets([*keys, *caseless], sets, max(self._groups) + 1)


def _with_entries(splitting: Tables, words: list[str]) -> Tables:
    """The splitting tables, with a lexicon's words marked so that each is one token.

    A word with a final period is an abbreviation, and one with spaces joins its parts.
    """
    if not words:
        return splitting
    spaced = [" ".join(word.split()) for word in words if len(word.split()) > 1]
    parts = [part for word in words for part in word.split()]
    marked = {
        Trait.IS_WHOLE: parts,
        Trait.IS_ABBREVIATION: [
            part[:-1] for part in parts if part[-1] == "." and part[-2:-1].isalpha()
        ],
        Trait.IS_SPACED: spaced,
        Trait.STARTS_SPACED: [word[:i] for word in spaced for i, c in enumerate(word) if c == " "],
    }
    listed = {trait: word_keys(texts) for trait, texts in marked.items()}
    keys, rows = splitting["split_word_keys"], splitting["split_words"]
    keys = np.append(keys, np.setdiff1d(np.concatenate(list(listed.values())), keys))
    rows = np.pad(rows, ((0, len(keys) - len(rows)), (0, 0)))
    for trait, marked_keys in listed.items():
        rows[np.isin(keys, marked_keys), TRAITS_COLUMN] |= np.uint8(trait)
    return splitting | {"split_word_keys": keys, "split_words": rows}
