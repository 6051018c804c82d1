"""Converting between spaCy's training examples and tagged sentences."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Corpus, Example
from spacy.util import resolve_dot_names

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.progress import warn
from hmm_pos.corpus.sentence import MultiwordToken, Sentence
from hmm_pos.corpus.states import parse_token
from hmm_pos.formats.corpus import SPLITS, splits_of

from ..sources import NLTK_PREFIX, Reading, with_prefix
from .annotator import ARE_WORDS, POS_IDS, features, sentences_of

# Keys of `user_data`, where the corpus reader keeps what a doc has no attribute for.
_MULTIWORDS, _FILE = "hmm_pos_multiwords", "hmm_pos_file"
_DEV_BLOCK = 20  # sentences; where a corpus has no dev split, every tenth block is held out
_PLACEHOLDER = "x y z "  # the example that spaCy makes up when `initialize` is given none
_STREAM_SAMPLE = 100  # spaCy gives `initialize` only this many examples of a streamed corpus


def read_examples(
    source: str | None, split: str | None, reading: Reading, nlp: Language
) -> Iterator[Example]:
    """What the reader `hmm_pos.Corpus.v1` gives."""
    if split is not None and split not in SPLITS:
        raise not_one_of("split", split, SPLITS)
    if source is None:
        raise ValueError(
            "hmm_pos.Corpus.v1 has no source; give one, as in --paths.train nltk:brown"
        )
    name = with_prefix(source)
    is_nltk = name.startswith(NLTK_PREFIX)
    if is_nltk and split == "test":
        raise ValueError(f"{name} has no test split; choose 'train', 'dev' or 'all'")
    if source.endswith(".spacy") or any(Path(source).glob("**/*.spacy")):
        examples, has_splits = iter(Corpus(source)(nlp)), False
    else:
        examples = (_example(words, i, nlp) for i, words in enumerate(reading.read([name]), 1))
        has_splits = bool(splits_of(name, reading.format))
    holds_out = not (is_nltk or has_splits) and _serves_as_train_and_dev(source, nlp)
    if holds_out and split == "dev":
        warn(
            f"Scoring on a tenth of {source}, which is held out from training; "
            "to train on all of it, give --paths.dev"
        )
    yield from _divided(examples, split, name) if is_nltk or holds_out else examples


def _serves_as_train_and_dev(source: str, nlp: Language) -> bool:
    """Whether the pipeline's config reads both its train split and its dev split from `source`."""
    splits = {
        corpus.get("split")
        for corpus in nlp.config.interpolate().get("corpora", {}).values()
        if corpus.get("@readers") == "hmm_pos.Corpus.v1"
        and os.path.realpath(corpus.get("source") or "") == os.path.realpath(source)
    }
    return splits >= {"train", "dev"}


def _divided(examples: Iterator[Example], split: str | None, source: str) -> Iterator[Example]:
    """Every tenth block of examples for the split "dev", the others for "train", and else all."""
    if split not in ("train", "dev"):
        return examples
    first = list(islice(examples, 10 * _DEV_BLOCK))
    block = len(first) // 10  # smaller than `_DEV_BLOCK` in a small corpus
    if not block:
        raise ValueError(f"{source} is too small to hold out a tenth of it; give --paths.dev")
    numbered = enumerate(chain(first, examples))
    return (example for i, example in numbered if (i // block % 10 == 9) == (split == "dev"))


def _example(sentence: Sequence[tuple[str, ...]], number: int, nlp: Language) -> Example:
    known = sentence if isinstance(sentence, Sentence) else Sentence()
    words, states = zip(*(parse_token(token, number) for token in sentence), strict=True)
    given: dict[str, Any] = {
        "words": list(words),
        "spaces": known.spaces and list(known.spaces),
        "sent_starts": [i == 0 for i in range(len(words))],
    }
    gold: dict[str, Any] = {
        "tags": [state.tag for state in states],
        "lemmas": known.lemmas and list(known.lemmas),
    }
    if any(state.upos or state.feats for state in states):
        gold["pos"] = [state.upos if state.upos in POS_IDS else "" for state in states]
        gold["morphs"] = ["|".join(map("=".join, features(s.feats).items())) for s in states]
    reference = Doc(nlp.vocab, **given, **gold)
    reference.user_data.update({_MULTIWORDS: list(map(tuple, known.multiwords)), _FILE: known.file})
    return Example(Doc(nlp.vocab, **given, user_data={ARE_WORDS: True}), reference)


def whole_corpus(examples: Iterable[Example], nlp: Language | None) -> Iterable[Example]:
    """The examples, or the whole corpus if they are only the start of a streamed one."""
    if nlp is None or nlp.config["training"].get("max_epochs") != -1:
        return examples
    examples = list(examples)
    if len(examples) != _STREAM_SAMPLE:
        return examples
    config = nlp.config.interpolate()
    (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    whole: Iterable[Example] = corpus(nlp)
    return whole


class TrainingSentences:
    """Each run of annotated tokens in some docs, as a sentence.

    After iterating, `has_tags` says whether any token had a `tag_`. If none had, the POS or else
    the features stand in as the model's tag. `has_text` says whether there were real examples.
    """

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._docs = docs
        self.has_tags = self.has_text = False

    def __iter__(self) -> Iterator[Sentence]:
        stand_ins: list[Sentence] = []
        for doc in self._docs:
            self.has_text = self.has_text or doc.text != _PLACEHOLDER
            if any(token.tag and not token.is_space for token in doc):
                self.has_tags, stand_ins = True, []
                yield from _runs(doc, lambda token: token.tag_)
            elif not self.has_tags:
                stand_ins += _runs(doc, _stand_in)
        yield from stand_ins


def _feats_of(token: Token) -> str:
    """The token's features in UD's order, which puts "Number" before "NumType"."""
    return "|".join(sorted(str(token.morph).split("|"), key=str.lower))


def _stand_in(token: Token) -> str:
    return token.pos_ or str(token.morph) or ("_" if token.has_morph() else "")


def _runs(doc: Doc, tag_of: Callable[[Token], str]) -> Iterator[Sentence]:
    for tokens in sentences_of(doc):
        for tagged, group in groupby(tokens, lambda token: bool(tag_of(token))):
            if not tagged:
                continue
            run = list(group)
            sentence = Sentence((t.text, tag_of(t), t.pos_, _feats_of(t)) for t in run)
            sentence.file = doc.user_data.get(_FILE, "")
            if any(token.lemma for token in run):
                sentence.lemmas = [token.lemma_ for token in run]
            # Only a whole sentence gets its spacing, as a part would teach false sentence ends.
            if len(run) == len(tokens) and not doc.has_unknown_spaces:
                sentence.spaces = [b.idx > a.idx + len(a) for a, b in pairwise(run)] + [True]
            if len(run) == len(doc):
                multiwords = doc.user_data.get(_MULTIWORDS, ())
                sentence.multiwords = [MultiwordToken(*token) for token in multiwords]
            yield sentence
