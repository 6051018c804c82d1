"""A language's name as a corpus: its treebanks, all in the conventions of the main one."""

import logging
import os
from collections.abc import Iterable, Iterator
from itertools import pairwise

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.errors import FormatError
from hmm_pos.catalogue.languages import licence_terms
from hmm_pos.catalogue.spelling import plain_lemma, transliterator
from hmm_pos.catalogue.treebanks import LanguageRelease, Treebank, ensure_downloaded
from hmm_pos.corpus.conventions import Usage, in_conventions_of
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

_warn = logging.getLogger("hmm_pos").warning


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
        _warn(f"Going on without UD {treebank.name}. {error}")


class MainTreebank:
    """A treebank's conventions, as its words and a quick model of it show them."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self._usage = Usage(sentences)
        self._model = train(Counts(sentences, sample=False), rescore=False)
        self._tags: dict[str, set[str]] = {}  # by UPOS
        for state in self._model.states:
            self._tags.setdefault(state.upos, set()).add(state.tag)

    def adopted(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """The sentences of a further treebank, in these conventions."""
        parts = [part for sentence in sentences for part in self._cut(sentence)]
        return in_conventions_of(self._usage, self._guess, parts)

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


def _with_upos_alone(sentence: Sentence) -> Sentence:
    sentence[:] = [(word, upos) for word, _, upos, _ in sentence]
    sentence.tags_are_xpos = False
    return sentence
