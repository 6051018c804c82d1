"""A language's name as a corpus: its treebanks, all in the conventions of the main one.

Two treebanks differ in conventions, and also in what their texts say. Only the first kind of
difference is removed: a second person that the main treebank never needed is kept.

- A word's UPOS, lemma or feature value becomes the main treebank's if both treebanks have the word
  and they never agree on it.
- A word has the features that the main treebank gives such a word. The further treebank supplies
  their values, and a model of the main treebank supplies those that are missing.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.errors import FormatError
from hmm_pos._util.progress import warn
from hmm_pos.catalogue.languages import licence_terms
from hmm_pos.catalogue.spelling import plain_lemma, transliterator
from hmm_pos.catalogue.treebanks import LanguageRelease, Treebank, ensure_downloaded
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.sentence import Sentence, written
from hmm_pos.corpus.states import State
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.corpus import corpus_files, read_files, splits_of
from hmm_pos.formats.state_limit import within_state_limit
from hmm_pos.training import train

SPLITS = ("train", "test", "all")
COLUMNS = (None, "all", "upos")
_BLOCK = 10  # sentences; every tenth block of an undivided treebank is its test split
_RESTRICTIONS = "-NC", "-ND"
_LEAST_TOKENS = 5  # of a word in each treebank, for a difference in its labels to be a convention
_STRAY_SHARE = 0.03  # a label with a smaller share of a word's tokens is an error
_OPEN_CLASSES = {"ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB"}


class LanguageCorpus:
    """The treebanks of a language. Making one fetches the main treebank."""

    def __init__(self, named: LanguageRelease) -> None:
        self.language, self._name = named.language, str(named)
        self.main, *self._wanted = named.treebanks
        files = corpus_files(ensure_downloaded(str(self.main), self._name), None, "all")
        test_size = sum(os.path.getsize(file) for file in files if "-ud-test" in file)
        is_mostly_test = 2 * test_size > sum(map(os.path.getsize, files))
        self.is_undivided = is_mostly_test and "splits" in self.language.treebanks[0].lacks
        self.further: list[Treebank] = []
        self.lacking: list[Treebank] = []

    def fetch_further(self) -> None:
        """Sort the further treebanks into those that can be had and those that are lacking."""
        while self._wanted:
            treebank = self._wanted.pop(0)
            try:
                ensure_downloaded(str(treebank), self._name)
                self._check_licence(treebank)
                self.further.append(treebank)
            except (OSError, FormatError) as error:
                self._go_on_without(treebank, error)

    def credit(self) -> str:
        """What to tell whoever uses the corpus."""
        notes = [treebank.note for treebank in (self.main, *self.further)]
        terms = (f"{note['source']} ({licence_terms(note['licence'])})" for note in notes)
        return f"The corpus of {self.language.name} is {'; '.join(terms)}."

    def sentences(self, split: str | None, column: str | int | None = None) -> Iterator[Sentence]:
        """The sentences of a split. "train", the default, has all but the main test split."""
        if split not in (None, *SPLITS):
            error = not_one_of("split of a language", split, SPLITS)
            raise ValueError(f"{error}. Its train split holds the dev split of {self.main} too")
        if column not in COLUMNS:
            error = not_one_of("column of a language", column, COLUMNS[1:])
            raise ValueError(f"{error}. For the treebank's own columns, use {self.main}")
        sentences = self._main(split or "train")
        if split != "test":
            self.fetch_further()
            sentences = self._in_each_script(self._with_further(sentences))
        return map(_with_upos_alone, sentences) if column == "upos" else sentences

    def _main(self, split: str) -> Iterator[Sentence]:
        if self.is_undivided and split != "all":
            numbered = enumerate(self._read(self.main, ["all"]))
            return (s for i, s in numbered if (i // _BLOCK % 10 == 9) == (split == "test"))
        has_dev = split == "train" and "dev" in splits_of(str(self.main))
        return self._read(self.main, [split, *["dev"] * has_dev])

    def _with_further(self, main: Iterable[Sentence]) -> Iterator[Sentence]:
        if not self.further:
            yield from main
            return
        kept = list(main)
        conventions = MainTreebank(kept)
        yield from kept
        del kept
        for treebank in list(self.further):
            splits = [split for split in splits_of(str(treebank)) if split != "test"]
            try:
                sentences = list(self._read(treebank, splits if "train" in splits else ["all"]))
            except FormatError as error:
                self.further.remove(treebank)
                self._go_on_without(treebank, error)
                continue
            yield from conventions.adopted(sentences)

    def _in_each_script(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        copied, copies = transliterator(self.language.code), []
        for sentence in sentences:
            copies += [copied(sentence)] if copied else []
            yield sentence
        yield from copies

    def _read(self, treebank: Treebank, splits: list[str]) -> Iterator[Sentence]:
        """A treebank's sentences, with the language's tags and with plain lemmas."""
        files = [file for split in splits for file in corpus_files(str(treebank), None, split)]
        sentences = map(self._with_plain_lemmas, read_files(files, ReadOptions(), "utf-8"))
        every_file = corpus_files(str(treebank), None, "all")
        return within_state_limit(sentences, every_file, self.language.tag_set != "UPOS")

    def _with_plain_lemmas(self, sentence: Sentence) -> Sentence:
        if sentence.lemmas:
            sentence.lemmas = [
                lemma and plain_lemma(self.language.code, word, xpos, upos, lemma)
                for (word, xpos, upos, _), lemma in zip(sentence, sentence.lemmas, strict=True)
            ]
        return sentence

    def _check_licence(self, treebank: Treebank) -> None:
        licence, main = treebank.note["licence"], self.main.note["licence"]
        if any(term in licence and term not in main for term in _RESTRICTIONS):
            problem = f"its licence, {licence}, is stricter than that of {self.main}"
            raise FormatError(str(treebank), None, problem)

    def _go_on_without(self, treebank: Treebank, error: Exception) -> None:
        self.lacking.append(treebank)
        warn(f"Going on without UD {treebank.name}. {error}")


def _with_upos_alone(sentence: Sentence) -> Sentence:
    sentence[:] = [(word, upos) for word, _, upos, _ in sentence]
    sentence.tags_are_xpos = False
    return sentence


class MainTreebank:
    """A treebank's conventions, as its words and a quick model of it show them."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self._usage = _Usage(sentences)
        self._model = train(Counts(sentences, sample=False), rescore=False)
        self._tags: dict[str, set[str]] = {}  # by UPOS
        for state in self._model.states:
            self._tags.setdefault(state.upos, set()).add(state.tag)

    def adopted(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """The sentences of a further treebank, cut and rewritten in these conventions."""
        parts = [part for sentence in sentences for part in self._cut(sentence)]
        translator = _Translator(self._usage, parts)
        upos_of, lemma_of = cache(translator.upos), cache(translator.lemma)
        state_of = cache(translator.state)
        for sentence in parts:
            words, lemmas = [token[0] for token in sentence], _lemmas(sentence)
            given = [State(*token[1:]) for token in sentence]
            small = [word.lower() for word in words]
            classes = list(map(upos_of, small, given, lemmas))
            states = map(state_of, small, given, classes, self._guess(words, classes))
            sentence[:] = [(word, *state) for word, state in zip(words, states, strict=True)]
            if sentence.lemmas is not None:
                sentence.lemmas = list(map(lemma_of, small, classes, lemmas))
            yield sentence

    def _guess(self, words: list[str], classes: list[str]) -> list[State]:
        allowed = {i: self._tags[upos] for i, upos in enumerate(classes) if upos in self._tags}
        return [State(t.tag, t.pos, t.morph) for t in self._model.analyze(words, allowed)]

    def _cut(self, sentence: Sentence) -> list[Sentence]:
        """The sentence, cut where the model ends one after punctuation. A post may be several."""
        if sentence.spaces is None:
            return [sentence]
        text, (tokens,) = written([sentence])
        table = self._model.annotate(text, ["sentence", "start"])
        numbers, starts = table["sentence"], table["start"]
        openings = set(starts[1:][numbers[1:] != numbers[:-1]].tolist())
        places = [token.words.start for token in tokens if token.start in openings]
        cuts = [place for place in places if place and sentence[place - 1][2] == "PUNCT"]
        return [sentence.part(start, stop) for start, stop in pairwise([0, *cuts, len(sentence)])]


class _Usage:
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


class _Translator:
    """Gives the main treebank's label for a word and its label in the further treebank."""

    def __init__(self, main: _Usage, sentences: Iterable[Sentence]) -> None:
        self._main, self._further = main, _Usage(sentences)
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
def _features(state: State) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in state.feats.split("|") if "=" in pair)
