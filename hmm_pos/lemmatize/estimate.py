"""The lemmatiser's tables: the known words' edits, the rules, and the weights that rank them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, starts_of, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.lemmatize.entries import (
    LemmaEntry,
    StateLabels,
    auxiliary_table,
    entries,
    lemmas_from,
    plainly,
    shared_length,
)
from hmm_pos.lemmatize.learner import fit
from hmm_pos.lemmatize.lemmatizer import Lemmatizer
from hmm_pos.lemmatize.records import folded, hashes
from hmm_pos.lemmatize.tables import LABEL_BITS, LONGEST, WEIGHT_STEP, WEIGHT_ZERO, RecordLevel
from hmm_pos.rescore.train import Fitting, shuffled
from hmm_pos.text.alphabet import unaccented_capitals
from hmm_pos.text.characters import has_dotless_i

_LEAST_LEMMAS = 2  # an edit is a rule if it leads to so many lemmas; an irregular form is none
_LONGEST_HEAD = 4
# A state is uninflected if it has so many words for each one whose lemma has other letters.
_WORDS_FOR_AN_EXCEPTION = 100
_MOST_EXAMPLES, _WEIGHTS_PER_EXAMPLE, _MOST_WEIGHTS = 100_000, 12, 1 << 19
_FITTING = Fitting(passes=4, rate=0.15, l2=0.01, dropout=0, damping=0.3, least_error=0.01)


class _Form(NamedTuple):
    """An entry, with its word and lemma in plain small letters."""

    entry: LemmaEntry
    word: str
    lemma: str
    casing: int  # the casing that the lemma had
    group: int


class _Records:
    """Gathers the records and the edits that they name."""

    def __init__(self, labels: StateLabels) -> None:
        self.labels = labels
        self.decided: set[tuple[str, int, int]] = set()  # each (word, level, label) of `_add_words`
        self.rows: list[tuple[str, RecordLevel, int, int]] = []
        self._edits = {(0, ""): 0}

    def add_edit(self, string: str, level: RecordLevel, label: int, cut: int, text: str) -> None:
        edit = self._edits.setdefault((cut, text), len(self._edits))
        self.rows.append((string, level, label, edit))

    def add_lemma(self, word: str, level: RecordLevel, label: int, lemma: str) -> None:
        kept = shared_length(word, lemma)
        self.add_edit(word, level, label, len(word) - kept, lemma[kept:])

    def tables(self) -> Tables:
        strings, levels, labels, values = zip(*self.rows, strict=True)
        low_bits = np.array(levels) << LABEL_BITS | np.array(labels)
        keys = hashes(list(strings)) | low_bits.astype("u8")
        order = np.argsort(keys, kind="stable")
        texts = list(dict.fromkeys(text for _, text in self._edits))
        starts = dict(zip(texts, starts_of(np.array([*map(len, texts)])).tolist(), strict=False))
        edits = [(cut, starts[text], len(text)) for cut, text in self._edits]
        return {
            "lemma_keys": keys[order],
            "lemma_values": np.array(values, "i4")[order],
            "lemma_edits": np.array(edits, "i4"),
            "lemma_text": np.array([*map(ord, "".join(texts))], "i4"),
        }


def lemma_tables(
    counts: Counts, states: Sequence[State], dictionary: Tables, groups: Sequence[int] = ()
) -> Tables:
    """The tables for a model with these states and `groups`. Empty if no source has lemmas.

    The lemmatiser must be opened with the `dictionary`'s tables beside these.
    """
    labels = StateLabels(states, groups)
    if dictionary and "lemmas" not in counts.tallies:
        lemmas = lemmas_from(Dictionary(dictionary), counts)
        # Without a word in common, the tables need some entry, so that the dictionary is asked.
        counts = counts.with_tallies({"lemmas": lemmas or Counter([("a", *states[1], "a")])})
    known, expansions = entries(counts, labels)
    if not known:
        return {}
    dotless = has_dotless_i([entry.word for entry in known])
    forms = [
        _Form(
            entry,
            folded(plainly(entry.word), dotless)[0],
            *folded(plainly(entry.lemma), dotless),
            labels.groups[entry.state],
        )
        for entry in known
    ]
    counted = [form for form in forms if form.entry.weight]
    # A list is no sample of running text, so it teaches only where the corpus cannot.
    teaching_forms = counted or forms
    records = _Records(labels)
    letters = {letter for entry in known for letter in plainly(entry.word) if not letter.isascii()}
    records.rows += [(letter, RecordLevel.LETTER, 0, 0) for letter in sorted(letters)]
    _add_lemmas(records, forms)
    _add_rules(records, teaching_forms)
    _add_words(records, teaching_forms)

    examples = _examples(teaching_forms, counts)
    size = min(1 << (_WEIGHTS_PER_EXAMPLE * len(examples) + 4095).bit_length(), _MOST_WEIGHTS)
    tables = labels.tables() | records.tables()
    tables |= {"lemma_dotless": np.array([dotless], "u1"), "lemma_weights": np.empty(size, "u1")}
    tables["lemma_uninflected"] = _uninflected(teaching_forms, len(states))
    tables["lemma_auxiliaries"] = auxiliary_table(counts, labels.numbers)
    weights = fit(tables | dictionary, examples, _FITTING)
    steps = np.rint(weights / WEIGHT_STEP) + WEIGHT_ZERO
    tables["lemma_weights"] = steps.clip(0, 255).astype("u1")

    if len(teaching_forms) < len(forms):
        _add_listed(records, forms, Lemmatizer(tables | dictionary), dotless)
        tables |= records.tables()
    taught = [form.entry for form in teaching_forms]
    _add_exceptions(records, taught + expansions, Lemmatizer(tables | dictionary))
    return tables | records.tables()


def _uninflected(forms: list[_Form], n_states: int) -> Array:
    """By state: whether a new word needs no search for an edit, as a singular noun in English."""
    states = [form.entry.state for form in forms]
    n_changed = np.bincount(states, [form.word != form.lemma for form in forms], n_states)
    n_words = np.bincount(states, minlength=n_states)
    return np.asarray(n_words >= _WORDS_FOR_AN_EXCEPTION * (n_changed + 1), "u1")


def _add_lemmas(records: _Records, forms: list[_Form]) -> None:
    """Count each lemma's spellings and forms. A list counts as one more of each."""
    totals: dict[tuple[str, int], list[int]] = defaultdict(lambda: [0] * 4)
    for lemma, group, place, _ in dict.fromkeys(
        (form.lemma, form.group, place, word if form.entry.weight else "")
        for form in forms
        for place, word in ((form.casing, form.entry.word), (3, form.word))
    ):
        totals[lemma, group][place] += 1
    for (lemma, group), counts in totals.items():
        value = int.from_bytes(bytes(min(count, 4) for count in counts), "little")
        records.rows.append((lemma, RecordLevel.LEMMA, group, value))


def _add_rules(records: _Records, forms: list[_Form]) -> None:
    """Record the edits of beginnings and of endings that lead to several lemmas."""
    lemmas: dict[tuple[str, RecordLevel, int, str], set[str]] = defaultdict(set)
    for word, lemma, group in dict.fromkeys((f.word, f.lemma, f.group) for f in forms):
        i, j, size = _stem(word, lemma)
        if size and (i or j):
            lemmas[word[:i], RecordLevel.HEAD, group, lemma[:j]].add(lemma)
        if size and word[i:] != lemma[j:]:
            lemmas[word[i + size :], RecordLevel.TAIL, group, lemma[j + size :]].add(lemma)
    for (cut, level, group, text), found in sorted(lemmas.items(), key=lambda item: -len(item[1])):
        if len(found) >= _LEAST_LEMMAS:
            records.add_edit(cut, level, group, len(cut), text)


def _stem(word: str, lemma: str) -> tuple[int, int, int]:
    """The longest piece that both have near their beginnings: its start in each, and its length."""
    best = 0, 0, shared_length(word, lemma)
    if best[2] < min(_LONGEST_HEAD, len(word), len(lemma)):
        for i in range(min(_LONGEST_HEAD + 1, len(word))):
            for j in range(min(_LONGEST_HEAD, len(lemma))):
                if word[i] == lemma[j]:
                    size = shared_length(word[i:], lemma[j:])
                    best = (i, j, size) if size > max(best[2], 1) else best
    return best


def _commonest(votes: Iterable[tuple[tuple[str, int], str, float]]) -> dict[tuple[str, int], str]:
    """The lemma of each (word, label). In a tie, "saw" is more likely "see" than itself."""
    totals: Counter[tuple[tuple[str, int], str]] = Counter()
    for key, lemma, weight in votes:
        totals[key, lemma] += weight  # type: ignore[assignment]
    ranked = sorted(totals, key=lambda pair: (totals[pair], pair[0][0] != pair[1]))
    return dict(ranked)


def _add_words(records: _Records, forms: list[_Form]) -> None:
    """Record each word's lemma by group, and by kind and state where those differ."""
    given: dict[tuple[str, int], str] = {}  # the lemma of each (word, state) by the levels so far
    for level in RecordLevel.GROUP, RecordLevel.KIND, RecordLevel.STATE:
        forms = [form for form in forms if form.entry.level <= level]
        keys = [(form.word, records.labels.of(form.entry.state, level)) for form in forms]
        best = _commonest((k, f.lemma, f.entry.weight) for k, f in zip(keys, forms, strict=True))
        for (word, label), state in dict(zip(keys, (f.entry.state for f in forms))).items():  # noqa: B905
            if given.get((word, state)) != best[word, label]:
                records.add_lemma(word, level, label, best[word, label])
            records.decided.add((word, level, label))
        given = {(f.word, f.entry.state): best[k] for k, f in zip(keys, forms, strict=True)}


def _add_listed(
    records: _Records, forms: list[_Form], lemmatizer: Lemmatizer, dotless: bool
) -> None:
    """Record what a list says, unless the corpus has decided it or the rules agree anyway."""
    labels, decided = records.labels, records.decided
    listed = [form for form in forms if not form.entry.weight]
    in_corpus = {word for word, _, _ in decided}
    recorded: set[str] = set()
    for level in RecordLevel.GROUP, RecordLevel.KIND, RecordLevel.STATE:
        at_level = [form for form in listed if form.entry.level == level]
        states = {labels.of(form.entry.state, level): form.entry.state for form in at_level}
        best = _commonest(((f.word, labels.of(f.entry.state, level)), f.lemma, 0) for f in at_level)
        for (word, label), lemma in best.items():
            if (word, level, label) in decided:
                continue
            # An entry for a whole group must hold in all its states, so it is always kept,
            # unless it only names a lemma.
            if word not in recorded and label and (level != RecordLevel.GROUP or word == lemma):
                guess = lemmatizer.lemmatize(word, states[label])[:LONGEST]
                if folded(guess, dotless)[0] == lemma:
                    continue
            if label or word not in in_corpus:
                records.add_lemma(word, level, label, lemma)
                recorded.add(word)


def _add_exceptions(records: _Records, taught: list[LemmaEntry], lemmatizer: Lemmatizer) -> None:
    """Record, as written, the words that do not yet get their commonest lemma."""
    labels = records.labels
    known = [entry for entry in taught if entry.level <= RecordLevel.KIND]
    known += _in_unaccented_capitals(known, [entry.word for entry in taught])
    by_kind = _commonest(((e.word, labels.kinds[e.state]), e.lemma, e.weight) for e in known)
    by_state = _commonest(((e.word, e.state), e.lemma, e.weight) for e in known)
    wrong = {
        (word, labels.kinds[state])
        for (word, state), lemma in by_state.items()
        if lemmatizer.lemmatize(word, state) != lemma
        or lemmatizer.lemmatize(word, state, True) != lemma
    }
    # A typographic variant without a record of its own would get that of its plain spelling.
    wrong |= {(word, kind) for word, kind in by_kind if (plainly(word), kind) in wrong}
    for word, kind in sorted(wrong):
        records.add_lemma(word, RecordLevel.EXACT_KIND, kind, by_kind[word, kind])
    for (word, state), lemma in by_state.items():
        if (word, labels.kinds[state]) in wrong and lemma != by_kind[word, labels.kinds[state]]:
            records.add_lemma(word, RecordLevel.EXACT_STATE, state, lemma)


def _in_unaccented_capitals(known: list[LemmaEntry], words: list[str]) -> list[LemmaEntry]:
    """The entries again, with their words in capitals that drop their accents."""
    by_spelling = defaultdict(list)
    for entry in known:
        by_spelling[plainly(entry.word)].append(entry)
    return [
        entry._replace(word=capitals)
        for capitals, accented in unaccented_capitals(dict.fromkeys(map(plainly, words))).items()
        if len(capitals) <= LONGEST
        for word in accented
        for entry in by_spelling[word]
    ]


def _examples(forms: list[_Form], counts: Counts) -> list[tuple[str, int, bool, str]]:
    """A training example for each word in each state, shuffled the same way on every machine."""
    # A capital says nothing on a word that mostly stands first in a sentence.
    words, _, previous = unpack(counts.before.keys)
    balance = np.bincount(words, np.where(previous == 0, 1, -1) * counts.before.counts)
    firsts = {counts.words[i] for i in np.flatnonzero(balance > 0).tolist()}
    best = _commonest(((f.entry.word, f.entry.state), f.entry.lemma, f.entry.weight) for f in forms)
    examples = [
        (plainly(word), state, word in firsts, plainly(lemma))
        for (word, state), lemma in best.items()
        if any(map(str.isalpha, word))
    ]
    return [examples[i] for i in shuffled(len(examples), 0)[:_MOST_EXAMPLES].tolist()]
