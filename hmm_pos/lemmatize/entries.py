"""The lemmas of a corpus and of its word lists, under the model's numbered states."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, first_seen_ids, pack, tally, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.corpus.sentence import ABBREVIATION, TYPO
from hmm_pos.corpus.states import State
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.lemmatize.tables import LONGEST, RecordLevel
from hmm_pos.text.redaction import concealed, is_class
from hmm_pos.text.typography import plain

_LEAST_EXPANSIONS = 3  # an abbreviation's full form is learnt if the corpus gives it so often
_LEAST_VERBS = 3  # an auxiliary's other lemma needs so many tokens before one state of verb


class LemmaEntry(NamedTuple):
    word: str
    lemma: str
    state: int  # the commonest state that fits the given analysis, or 0 for any state
    level: RecordLevel  # STATE, KIND or GROUP: how much of that state was given
    weight: float  # the entry's count in the corpus; 0 if it comes from a word list


class StateLabels:
    """Numbers each state's kind (its tag and UPOS) and its group (its part of speech).

    States that the first search does not tell apart (see `Model.groups`) share their lemmas. So
    `numbers` gives each of them the number of the commonest.
    """

    def __init__(self, states: Sequence[State], searched: Sequence[int] = ()) -> None:
        self.states = states
        firsts: dict[int, int] = {}  # a group's first state is its commonest
        groups = enumerate(searched or range(len(states)))
        self.numbers = {states[i]: firsts.setdefault(group, i) for i, group in groups}
        self.kinds: list[int] = first_seen_ids(state[:2] for state in states).tolist()
        classes = (state.upos or state.tag.split("|")[0] for state in states)
        self.groups: list[int] = first_seen_ids(classes).tolist()

    def of(self, state: int, level: RecordLevel) -> int:
        """The label that records of this level (STATE, KIND or GROUP) have for the state."""
        if level == RecordLevel.STATE:
            return state
        return self.kinds[state] if level == RecordLevel.KIND else self.groups[state]

    def tables(self) -> Tables:
        parts = [state.parts[:255] for state in self.states]
        ids = first_seen_ids(part for state_parts in parts for part in state_parts)
        return {
            "lemma_labels": np.column_stack([self.kinds, self.groups]).astype("u2"),
            "lemma_part_lengths": np.array([len(state_parts) for state_parts in parts], "u1"),
            "lemma_parts": ids.astype("u2"),
        }

    def matches(self, given: State) -> list[tuple[int, RecordLevel]]:
        """The commonest state of each kind or group that fits an analysis, which may have gaps."""
        if not any(given):
            return [(0, RecordLevel.GROUP)]
        feats = set(given.feats.split("|")) - {""}
        fitting = [
            i
            for i, state in enumerate(self.states)
            if i
            and given.tag in ("", state.tag)
            and (given.upos in ("", state.upos, state.tag) or (given.tag and not state.upos))
        ]
        if feats and (fuller := [i for i in fitting if feats <= set(self.states[i].parts)]):
            numbers = {self.numbers[self.states[i]] for i in fuller}
            return [(i, RecordLevel.STATE) for i in sorted(numbers)]
        level = RecordLevel.KIND if given.tag else RecordLevel.GROUP
        firsts = {self.of(i, level): i for i in reversed(fitting)}
        return [(i, level) for i in sorted(firsts.values())]


def entries(counts: Counts, labels: StateLabels) -> tuple[list[LemmaEntry], list[LemmaEntry]]:
    """The corpus's entries and then the lists', each sorted, without addresses and numbers.

    A slip's lemma is that of the word that was meant, so it is left out. An abbreviation's full
    form teaches nothing about other words. It comes in the second list, unless it is rare.
    """
    ids = labels.numbers
    matches, (slips, abbreviations) = cache(labels.matches), _marked(counts)
    known: list[LemmaEntry] = []
    expansions: list[LemmaEntry] = []
    for name in "lemmas", "listed":
        for (word, *layers, lemma), count in sorted(counts.tallies.get(name, {}).items()):
            if not (0 < len(word) <= LONGEST and lemma.strip() and len(lemma) <= LONGEST):
                continue
            if not word.isalpha() and _is_its_own_lemma(word):
                continue
            state, pair = State(*layers), (word.lower(), lemma.lower())
            found = known
            if name == "lemmas" and pair[0] != pair[1]:
                if pair in slips or 0 < abbreviations[pair] < _LEAST_EXPANSIONS:
                    continue
                found = expansions if abbreviations[pair] else known
            if name == "lemmas" and state in ids:
                found.append(LemmaEntry(word, lemma, ids[state], RecordLevel.STATE, count))
            else:
                weight = count if name == "lemmas" else 0
                found += (LemmaEntry(word, lemma, i, level, weight) for i, level in matches(state))
    return known, expansions


def _marked(counts: Counts) -> tuple[Tally, Tally]:
    """The (word, lemma) pairs that are mostly marked as slips, and as abbreviations."""
    totals: Tally = Counter()
    by_mark: dict[str, Tally] = {TYPO: Counter(), ABBREVIATION: Counter()}
    for (word, _, _, feats, lemma), count in counts.tallies.get("lemmas", {}).items():
        totals[word.lower(), lemma.lower()] += count
        for mark in by_mark.keys() & feats.split("|"):
            by_mark[mark][word.lower(), lemma.lower()] += count
    for (word, lemma, mark), count in counts.tallies.get("marked", {}).items():
        by_mark[mark][word.lower(), lemma.lower()] += count
    slips, abbreviations = (
        Counter({pair: count for pair, count in marked.items() if 2 * count > totals[pair]})
        for marked in by_mark.values()
    )
    return slips, abbreviations


def lemmas_from(dictionary: Dictionary, counts: Counts) -> Tally:
    """A tally like "lemmas", of the corpus's words that a dictionary has, with its lemmas."""
    words, states, _ = unpack(counts.before.keys)
    keys, totals = tally(pack(words, states, 0), counts.before.counts)
    lemmas = [dictionary.lemma_of(plainly(word)) for word in counts.words]
    rows = zip(*(column.tolist() for column in (*unpack(keys)[:2], totals)), strict=True)
    return Counter({
        (counts.words[word], *counts.states[state], lemmas[word]): count
        for word, state, count in rows
        if lemmas[word]
    })  # fmt: skip


def _is_its_own_lemma(word: str) -> bool:
    number = any(map(str.isdigit, word)) and not any(map(str.isalpha, word))
    return number or is_class(concealed(word))


def plainly(word: str) -> str:
    """The spelling under which the lemmatiser finds a word that has typographic variants."""
    spelling = word if word.isascii() else plain(word)
    return spelling if 0 < len(spelling) <= LONGEST else word


def shared_length(first: str, second: str) -> int:
    """The length of the beginning that two strings share."""
    if first.startswith(second):
        return len(second)
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (a, b) in pairs if a != b), len(first))


def auxiliary_table(counts: Counts, numbers: Mapping[State, int]) -> Array:
    """The auxiliaries whose lemma depends on the verb that they help, as JSON.

    English "'s" is *be* in "it's made of wood", and *have* in "it's been raining". Only the verb's
    state differs. A row has such a word, its state, its other lemma, and the verbs' states.
    """
    by_verb: dict[tuple[str, int], dict[int, Counter[str]]] = defaultdict(dict)
    for (word, lemma, *layers), count in sorted(counts.tallies.get("auxiliaries", {}).items()):
        state, verb = numbers[State(*layers[:3])], numbers.get(State(*layers[3:]), 0)
        by_verb[plainly(word), state].setdefault(verb, Counter())[lemma] += count
    rows = []
    for (word, state), lemmas in by_verb.items():
        for other, _ in sum(lemmas.values(), Counter()).most_common(2)[1:]:
            verbs = [
                verb
                for verb, seen in lemmas.items()
                if verb and seen[other] >= max(_LEAST_VERBS, seen.total() - seen[other] + 1)
            ]
            rows += [[word, state, other, verbs]] if verbs else []
    return np.frombuffer(json.dumps(rows).encode("ascii"), "u1")
