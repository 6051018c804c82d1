"""Everything that training keeps of a corpus."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from hmm_pos._util.arguments import as_sentences
from hmm_pos._util.arrays import Array, CountTable, added, pack, tally, unpack
from hmm_pos.corpus.passages import PassageSampler, Sample, merged
from hmm_pos.corpus.sentence import Sentence, place_of
from hmm_pos.corpus.spacing import SpacingCounter
from hmm_pos.corpus.states import (
    BOUNDARY,
    MAX_STATES,
    VERB_CLASSES,
    VERB_REACH,
    State,
    lemma_of,
    parse_token,
)
from hmm_pos.text.redaction import concealed, is_class

_CHUNK_TOKENS = 1 << 19  # tokens counted at a time, so that memory does not grow with the corpus
_NO_TABLES = [CountTable(np.empty(0, "i8"), np.empty(0, "i8"))] * 3

TaggedSentences = Iterable[Iterable[Sequence[str]]]
Tally = Counter[tuple[str, ...]]
_Part = tuple[Sequence[str], Sequence[State], Sequence[CountTable], Mapping[str, Tally]]


class Counts:
    """All that training needs of a corpus. `Counts(a) + Counts(b) == Counts(a + b)`.

    Counts also carry a sample of the corpus's passages, which `==` ignores and no model stores.
    Addresses and long numbers are counted under their class. The methods serve only the package.

    Args:
        sentences: Tagged sentences, as for `train`.
        sample: False saves the time of sampling passages, which only rescorers learn from.

    Attributes:
        words: The distinct words, sorted.
        states: The distinct (tag, upos, feats), sorted. The first is the sentence boundary.
    """

    words: tuple[str, ...]
    states: tuple[State, ...]
    # Counts of triples of ids, as `hmm_pos._util.arrays` packs them.
    trigrams: CountTable  # three states in a row, each as 2 * state + (its word is capitalised)
    before: CountTable  # a word, its state and the previous state
    after: CountTable  # a word, its state and the next state
    # The smaller counts, of tuples of strings. None of them is empty.
    # - "lemmas": (word, tag, upos, feats, lemma).
    # - "auxiliaries": (word, lemma, its state's three layers, and those of the verb that it helps).
    # - "marked": (word, lemma, mark), from `Sentence.marks`.
    # - "listed": (word, tag, lemma or ""), from a word list.
    # - "trusted": (), only in the counts of untagged text: how many of its tokens are to count.
    # - "xpos": (), the number of sentences whose tags came from CoNLL-U's XPOS column.
    # - "runs", "gaps" and "multiwords": see `spacing`.
    tallies: dict[str, Tally]
    untagged: "Counts | None" = None  # of untagged text, under the tags that training gave it
    passages: Sample = {}  # noqa: RUF012 (never changed in place)
    first_seen: Mapping[str, str] = {}  # where each tag was first read; adding or saving loses it

    def __init__(self, sentences: TaggedSentences = (), *, sample: bool = True) -> None:
        counter = _TokenCounter(sample)
        for sentence in as_sentences(sentences):
            counter.add(sentence)
        counter.flush()
        self.first_seen, self.passages = counter.first_seen, counter.passages.sample()
        self._merge(
            [(list(counter.words), list(counter.states), counter.tables, counter.tallies())]
        )

    @classmethod
    def assemble(
        cls,
        words: Sequence[str],
        states: Sequence[State],
        tables: Sequence[CountTable],
        tallies: Mapping[str, Tally],
        untagged: "Counts | None" = None,
    ) -> "Counts":
        """Counts from their parts, in any order; equal words or states are pooled."""
        counts = cls.__new__(cls)
        counts._merge([(words, states, tables, tallies)])
        counts.untagged = untagged
        return counts

    @classmethod
    def of_numbers(
        cls, words: Sequence[str], states: Sequence[State], chunks: Iterable[tuple[Array, Array]]
    ) -> "Counts":
        """Counts of chunks of (word ids, state ids). Id 0 stands around each sentence in both."""
        tables, capitals = _NO_TABLES, _capitals(words[1:])
        for word_ids, state_ids in chunks:
            tables = _with_chunk(tables, word_ids - 1, state_ids, capitals)
        return cls.assemble(words[1:], states, tables, {})

    def _merge(self, parts: list[_Part]) -> None:
        self.words = tuple(sorted({word for words, *_ in parts for word in words}))
        self.states = tuple(sorted({state for _, states, *_ in parts for state in states}))
        _check_state_count(len(self.states) - 1, "in these corpora together")
        word_ids = {word: i for i, word in enumerate(self.words)}
        state_ids = {state: i for i, state in enumerate(self.states)}
        renumbered = [
            renumber(
                tables,
                np.array([word_ids[word] for word in words], "i8"),
                np.array([state_ids[state] for state in states], "i8"),
            )
            for words, states, tables, _ in parts
        ]
        self.trigrams, self.before, self.after = map(added, zip(*renumbered, strict=True))
        self.tallies = {}
        for name, counted in (item for *_, tallies in parts for item in tallies.items()):
            if counted:
                self.tallies.setdefault(name, Counter()).update(counted)

    def with_tallies(self, tallies: Mapping[str, Tally]) -> "Counts":
        """These counts, with more in their tallies."""
        return self + Counts.assemble([], [BOUNDARY], _NO_TABLES, tallies)

    def with_untagged(self, untagged: "Counts", trust: float) -> "Counts":
        """These counts, with more of untagged text, which is to count for this share."""
        trusted: Tally = Counter({(): math.ceil(trust * untagged.n_tokens)})
        total = _sum_of(self.untagged, untagged.with_tallies({"trusted": trusted}))
        return Counts.assemble(self.words, self.states, self.tables, self.tallies, total)

    def pooled(self, coarse: Mapping[State, State]) -> "Counts":
        """The counts with each state replaced by its `coarse` one; equal states are added up."""
        states = [coarse.get(state, state) for state in self.states]
        untagged = self.untagged and self.untagged.pooled(coarse)
        return Counts.assemble(self.words, states, self.tables, self.tallies, untagged)

    @property
    def tables(self) -> tuple[CountTable, CountTable, CountTable]:
        return self.trigrams, self.before, self.after

    @property
    def n_tokens(self) -> int:
        return int(self.before.counts.sum())

    @property
    def trust(self) -> float:
        """The share of the untagged text that is to count."""
        if self.untagged is None:
            return 0
        return min(self.untagged.tallies.get("trusted", Counter())[()] / self.untagged.n_tokens, 1)

    @property
    def n_sentences(self) -> int:
        return int(self.before.counts[unpack(self.before.keys)[2] == 0].sum())

    def __add__(self, other: "Counts") -> "Counts":
        if not isinstance(other, Counts):
            return NotImplemented
        total = Counts.__new__(Counts)
        total._merge([(c.words, c.states, c.tables, c.tallies) for c in (self, other)])
        total.untagged = _sum_of(self.untagged, other.untagged)
        total.passages = merged([*self.passages.items(), *other.passages.items()])
        return total

    def without(self, part: "Counts") -> "Counts":
        """The counts of the corpus less some of its sentences, and without its passages."""
        negated = [CountTable(table.keys, -table.counts) for table in part.tables]
        both = self + Counts.assemble(part.words, part.states, negated, {})
        trigrams, *sides = (table.where(table.counts > 1e-6) for table in both.tables)
        words, states, _ = unpack(sides[0].keys)
        words, states = np.unique(words), np.union1d(states, [0])
        word_ids = words.searchsorted(np.arange(len(both.words)))
        state_ids = states.searchsorted(np.arange(len(both.states)))
        return Counts.assemble(
            [both.words[i] for i in words.tolist()],
            [both.states[i] for i in states.tolist()],
            renumber([trigrams, *sides], word_ids, state_ids),
            {name: old - part.tallies.get(name, Counter()) for name, old in self.tallies.items()},
            self.untagged,
        )

    def without_passages(self) -> "Counts":
        counts = copy(self)
        counts.passages = {}
        return counts

    def __radd__(self, other: int) -> "Counts":
        """Lets `sum` start from 0."""
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Counts)
            and (self.words, self.states, self.tallies, self.untagged)
            == (other.words, other.states, other.tallies, other.untagged)
            and all(map(np.array_equal, self.tables, other.tables))
        )

    def __repr__(self) -> str:
        return (
            f"<Counts: {self.n_sentences:,} sentences, {self.n_tokens:,} tokens, "
            f"{len(self.words):,} words, {len(self.states) - 1:,} states>"
        )


def as_counts(sentences: TaggedSentences | Counts, sample: bool) -> Counts:
    return sentences if isinstance(sentences, Counts) else Counts(sentences, sample=sample)


def renumber(tables: Sequence[CountTable], word_ids: Array, state_ids: Array) -> list[CountTable]:
    """The three tables under new ids, unsorted."""
    trigrams, *sides = tables
    symbols = [2 * state_ids[symbol // 2] + symbol % 2 for symbol in unpack(trigrams.keys)]
    result = [CountTable(pack(*symbols), trigrams.counts)]
    for side in sides:
        word, state, neighbor = unpack(side.keys)
        result.append(
            CountTable(pack(word_ids[word], state_ids[state], state_ids[neighbor]), side.counts)
        )
    return result


def _sum_of(first: Counts | None, second: Counts | None) -> Counts | None:
    return first + second if first and second else first or second


def _capitals(words: Sequence[str]) -> Array:
    return np.array([word[:1].isupper() for word in words], "u1")


def _with_chunk(
    tables: list[CountTable], words: Array, states: Array, capitals: Array
) -> list[CountTable]:
    """The three tables, with more tokens counted. State 0 stands around each sentence."""
    at = np.flatnonzero(states)
    symbols = np.zeros_like(states)
    symbols[at] = 2 * states[at] + capitals[words[at]]
    previous = symbols[:-1]
    second_previous = np.where(previous == 0, 0, np.roll(previous, 1))
    keys = (
        pack(second_previous, previous, symbols[1:]),
        pack(words[at], states[at], states[at - 1]),
        pack(words[at], states[at], states[at + 1]),
    )
    return [added([old, tally(new)]) for old, new in zip(tables, keys, strict=True)]


def _check_state_count(count: int, where: str) -> None:
    if count > MAX_STATES:
        raise ValueError(
            f"found {count:,} different tags {where}, and the limit is {MAX_STATES:,}; "
            "check that the tag column holds tags, not IDs or words"
        )


class _TokenCounter(dict[Any, int]):
    """Maps each distinct token to a code, so that it is checked and split only once.

    A code is word id << 16 | state id, and 0 is the boundary between sentences.
    """

    def __init__(self, takes_sample: bool) -> None:
        self.takes_sample = takes_sample
        self.words: dict[str, int] = {}
        self.states = {BOUNDARY: 0}
        self.tables = _NO_TABLES
        self.capitals = np.empty(0, "u1")
        self.codes = [0]
        self.n_sentences = self.n_xpos_sentences = 0
        self.lemmas: Counter[tuple[int, str]] = Counter()  # by code
        self.auxiliaries: Counter[tuple[int, str, int]] = Counter()  # by code, lemma and verb
        self.marked: Counter[tuple[int, str, str]] = Counter()  # by code, lemma and mark
        self.verb_states: set[int] = set()
        self.auxiliary_codes: set[int] = set()
        self.tokens_have_lemmas = False
        self.spacing, self.passages = SpacingCounter(), PassageSampler()
        self.first_seen: dict[str, str] = {}

    def __missing__(self, token: Any) -> int:
        # A plain (word, tag) pair with a known tag needs no parsing.
        if type(token) is tuple and len(token) == 2 and type(token[0]) is type(token[1]) is str:
            word, state_id = token[0], self.states.get((token[1], "", ""), 0)  # type: ignore[call-overload]
        else:
            word, state_id = "", 0
        if state_id == 0:
            word, state = parse_token(token, self.n_sentences)
            self.tokens_have_lemmas |= len(token) == 5
            state_id = self.states.setdefault(state, len(self.states))
            _check_state_count(len(self.states) - 1, f"by sentence {self.n_sentences:,}")
        code: int = self.words.setdefault(concealed(word), len(self.words)) << 16 | state_id
        self[token] = code
        if len(token) > 2 and token[2] in VERB_CLASSES:
            self.verb_states.add(state_id)
            self.auxiliary_codes.update([code] if token[2] == "AUX" else [])
        return code

    def add(self, sentence: Any) -> None:
        self.n_sentences += 1
        if isinstance(sentence, str) or not hasattr(sentence, "__iter__"):
            parse_token(sentence, self.n_sentences)  # raises, and says what to pass
        tokens = sentence if isinstance(sentence, list) else list(sentence)
        n_states = len(self.states)
        try:
            codes = list(map(self.__getitem__, tokens))
        except TypeError:  # lists, as JSON gives them, cannot be keys
            for token in tokens:
                parse_token(token, self.n_sentences)
            codes = [self[tuple(token)] for token in tokens]
        if len(self.states) > n_states:
            self._note_places(tokens)
        if isinstance(sentence, Sentence):
            sentence.check_lengths(self.n_sentences)
            self.spacing.add(sentence, self.n_sentences)
            self.n_xpos_sentences += sentence.tags_are_xpos
        if isinstance(sentence, Sentence) and sentence.lemmas is not None:
            self._add_lemmas(codes, sentence.lemmas)
            for i, mark in sentence.marks:
                self.marked[codes[i], sentence.lemmas[i], mark] += 1
        elif self.tokens_have_lemmas:
            self._add_lemmas(codes, list(map(lemma_of, tokens)))
        if codes:
            self.codes += codes
            self.codes.append(0)
            if self.takes_sample:
                self.passages.add(tokens)
        if len(self.codes) >= _CHUNK_TOKENS:
            self.flush()

    def _add_lemmas(self, codes: list[int], lemmas: Sequence[str]) -> None:
        self.lemmas.update(zip(codes, lemmas, strict=True))
        for i in [i for i, code in enumerate(codes) if code in self.auxiliary_codes]:
            following = (code & 0xFFFF for code in codes[i + 1 : i + 1 + VERB_REACH])
            verb = next(filter(self.verb_states.__contains__, following), 0)
            self.auxiliaries[codes[i], lemmas[i], verb] += 1

    def _note_places(self, tokens: list[Any]) -> None:
        for i, token in enumerate(tokens):
            file, line = place_of(tokens, i)
            in_corpus = f"sentence {self.n_sentences:,}, word {i + 1}"
            for tag in token[1:3]:
                self.first_seen.setdefault(tag, f"{file}, line {line}" if file else in_corpus)

    def tallies(self) -> dict[str, Tally]:
        words, states = list(self.words), list(self.states)
        lemmas: Tally = Counter()
        for (code, lemma), count in self.lemmas.items():
            word = words[code >> 16]
            if lemma.strip():
                kept = word if is_class(word) or concealed(lemma) != lemma else lemma
                lemmas[(word, *states[code & 0xFFFF], kept)] += count
        auxiliaries: Tally = Counter()
        for (code, lemma, verb), count in self.auxiliaries.items():
            word, layers = words[code >> 16], (*states[code & 0xFFFF], *states[verb])
            if (word, *layers[:3], lemma) in lemmas:
                auxiliaries[(word.lower(), lemma, *layers)] += count
        xpos: Tally = Counter({(): self.n_xpos_sentences} if self.n_xpos_sentences else {})
        marked: Tally = Counter()
        for (code, lemma, mark), count in self.marked.items():
            if (words[code >> 16], *states[code & 0xFFFF], lemma) in lemmas:
                marked[words[code >> 16], lemma, mark] += count
        named = {"lemmas": lemmas, "auxiliaries": auxiliaries, "marked": marked, "xpos": xpos}
        return named | self.spacing.tallies()

    def flush(self) -> None:
        codes, self.codes = np.array(self.codes, "i8"), [0]
        new_words = list(self.words)[len(self.capitals) :]
        self.capitals = np.concatenate([self.capitals, _capitals(new_words)])
        self.tables = _with_chunk(self.tables, codes >> 16, codes & 0xFFFF, self.capitals)
