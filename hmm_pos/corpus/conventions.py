"""Rewriting a further treebank in the conventions of a language's main treebank.

The two differ in conventions, and also in what their texts say. Only the first kind of difference
is removed: a second person that the main treebank never needed is kept.

- A word's UPOS, lemma or feature value becomes the main treebank's if both treebanks have the word
  and they never agree on it.
- A word has the features that the main treebank gives such a word. The further treebank supplies
  their values, and a model of the main treebank supplies those that are missing.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.states import State

_LEAST_TOKENS = 5  # of a word in each treebank, for a difference in its labels to be a convention
_STRAY_SHARE = 0.03  # a label with a smaller share of a word's tokens is an error
_OPEN_CLASSES = {"ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB"}

Features = dict[str, str]
Guess = Callable[[list[str], list[str]], list[State]]  # a sentence's states, given words and UPOS


class Usage:
    """How one treebank labels its words, which are taken in small letters."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.words: dict[str, Counter[tuple[State, str]]] = defaultdict(Counter)
        for sentence in sentences:
            for (word, *layers), lemma in zip(sentence, _lemmas(sentence), strict=True):
                self.words[word.lower()][State(*layers), lemma] += 1

    def labels(self, word: str, label: Callable[[State, str], str | None]) -> Counter[str]:
        """How often a word has each `label` of a state and a lemma. None is not counted."""
        found: Counter[str] = Counter()
        for (state, lemma), count in self.words.get(word, Counter()).items():
            if value := label(state, lemma):
                found[value] += count
        return found


def in_conventions_of(main: Usage, guess: Guess, sentences: list[Sentence]) -> Iterator[Sentence]:
    """The sentences, changed in place to follow the `main` treebank. `guess` is its model."""
    translator = _Translator(main, sentences)
    upos_of, lemma_of = cache(translator.upos), cache(translator.lemma)
    state_of = cache(translator.state)
    for sentence in sentences:
        words, lemmas = [token[0] for token in sentence], _lemmas(sentence)
        given = [State(*token[1:]) for token in sentence]
        small = [word.lower() for word in words]
        classes = list(map(upos_of, small, given, lemmas))
        states = map(state_of, small, given, classes, guess(words, classes))
        sentence[:] = [(word, *state) for word, state in zip(words, states, strict=True)]
        if sentence.lemmas is not None:
            sentence.lemmas = list(map(lemma_of, small, classes, lemmas))
        yield sentence


class _Translator:
    """Gives the main treebank's label for a word and its label in the further treebank."""

    def __init__(self, main: Usage, sentences: Iterable[Sentence]) -> None:
        self._main, self._further = main, Usage(sentences)
        self._states: dict[str, Counter[State]] = defaultdict(Counter)  # by UPOS, in word types
        self._lemmas: set[tuple[str, str]] = set()  # each with its UPOS
        for analyses in main.words.values():
            for state, lemma in analyses:
                self._states[state.upos][state] += 1
                self._lemmas.add((state.upos, lemma))

    def upos(self, word: str, state: State, lemma: str) -> str:
        upos = self._agreed(word, state.upos, lambda other, _: other.upos, _LEAST_TOKENS)
        lemmas = self._main.labels(word, lambda other, lemma: lemma * (other.upos == upos))
        n_open = len({upos, state.upos} & _OPEN_CLASSES)
        may_be_homograph = n_open == 2 or (n_open == 1 and lemma and lemma not in lemmas)
        return state.upos if may_be_homograph else upos

    def lemma(self, word: str, upos: str, lemma: str) -> str:
        if not lemma or (upos in _OPEN_CLASSES and (upos, lemma) in self._lemmas):
            return lemma  # it may be a homograph's
        return self._agreed(word, lemma, lambda other, text: text * (other.upos == upos), 2)

    def state(self, word: str, given: State, upos: str, guessed: State) -> State:
        """The main treebank's state that is most like the `given` one, with its values."""
        if upos not in self._states:
            return given
        values = {name: self._value(word, upos, name, x) for name, x in _features(given).items()}
        analyses = self._main.words.get(word, Counter())
        seen = {state for state, _ in analyses if state.upos == upos}

        def unlikeness(state: State) -> tuple[object, ...]:
            features = _features(state)
            shared = features.keys() & values.keys()
            n_equal = sum(features[name] == values[name] for name in shared)
            n_unguessed = len(features.items() ^ _features(guessed).items())
            is_new = state not in seen or n_equal < len(shared)
            return is_new, len(shared) - 2 * n_equal, n_unguessed, -self._states[upos][state]

        nearest = min(self._states[upos], key=unlikeness)
        pairs = (f"{name}={values.get(name, x)}" for name, x in _features(nearest).items())
        return nearest._replace(feats="|".join(pairs) or "_")

    def _value(self, word: str, upos: str, name: str, value: str) -> str:
        def label(state: State, _: str) -> str | None:
            return _features(state).get(name) if state.upos == upos else None

        return self._agreed(word, value, label, _LEAST_TOKENS)

    def _agreed(
        self, word: str, value: str, label: Callable[[State, str], str | None], least: int
    ) -> str:
        """The main treebank's usual label of a word if the two never agree, or else `value`."""
        main, further = self._main.labels(word, label), self._further.labels(word, label)
        if min(main.total(), further.total() or least) < least:
            return value
        usual = main.most_common(1)[0][0]
        is_shared = _has(main, value) or _has(further, usual)
        return value if is_shared else usual


def _has(labels: Counter[str], label: str) -> bool:
    return labels[label] > _STRAY_SHARE * labels.total()


def _lemmas(sentence: Sentence) -> list[str]:
    return list(sentence.lemmas or [""] * len(sentence))


@cache
def _features(state: State) -> Features:
    return dict(pair.partition("=")[::2] for pair in state.feats.split("|") if "=" in pair)
