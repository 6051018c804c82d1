"""Between spaCy's training examples and tagged sentences."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Corpus, Example
from spacy.util import resolve_dot_names

from hmm_pos._util.arguments import not_one_of
from hmm_pos.model.states import parse_token

from ..sources import NLTK_PREFIX, Reading, with_prefix
from .sentences import split as split_sentences

_Run = list[tuple[str, str, str, str]]
_SPLITS = ("all", "train", "dev")
_DEV_BLOCK = 20  # every tenth block of so many sentences is the dev split
_STREAM_SAMPLE = 100  # all that spaCy shows `initialize` of a streamed corpus


def read_examples(
    source: str | None,
    split: str | None,
    format: str | None,
    column: str | None,
    encoding: str,
    nlp: Language,
) -> Iterator[Example]:
    if split is not None and split not in _SPLITS:
        raise not_one_of("split", split, _SPLITS)
    if source is None:
        raise ValueError(
            "hmm_pos.Corpus.v1 has no source; give one, as in --paths.train nltk:brown"
        )
    if source.endswith(".spacy") or any(Path(source).glob("**/*.spacy")):
        yield from Corpus(source)(nlp)
        return
    source = with_prefix(source)
    reading = Reading(format, column, encoding, purpose=split or "train")
    if split is None or not source.startswith(NLTK_PREFIX):  # users' files come already split
        split = "all"
    for number, sentence in enumerate(reading.read([source])):
        if split in ("all", "dev" if number // _DEV_BLOCK % 10 == 9 else "train"):
            tokens = [parse_token(token, number + 1) for token in sentence]
            words = [word for word, _ in tokens]
            tags, upos, feats = map(list, zip(*(state for _, state in tokens), strict=True))
            starts: list[bool | int | None] = [i == 0 for i in range(len(words))]
            reference = Doc(
                nlp.vocab,
                words,
                tags=tags,
                pos=upos if any(upos) else None,
                morphs=feats if any(upos) else None,
                sent_starts=starts,
            )
            yield Example(Doc(nlp.vocab, words, sent_starts=starts), reference)


def whole_corpus(examples: Iterable[Example], nlp: Language | None) -> Iterable[Example]:
    """The examples or, if they are only the start of a streamed corpus, all of that."""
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
    """The annotated runs of some examples. After iterating, `has_tags` says if any had `tag_`.

    If none has, the POS, or else the features, stand in as the model's tag.
    """

    def __init__(self, examples: Iterable[Example]) -> None:
        self._examples = examples
        self.has_tags = False

    def __iter__(self) -> Iterator[_Run]:
        stand_ins: list[_Run] = []
        for example in self._examples:
            doc = example.reference
            if any(token.tag and not token.is_space for token in doc):
                self.has_tags, stand_ins = True, []
                yield from _runs(doc, lambda token: token.tag_)
            elif not self.has_tags:
                stand_ins += _runs(doc, _stand_in)
        yield from stand_ins


def _stand_in(token: Token) -> str:
    return token.pos_ or str(token.morph) or "_" * token.has_morph()


def _runs(doc: Doc, tag_of: Callable[[Token], str]) -> Iterator[_Run]:
    for positions in split_sentences(doc, [token.text for token in doc]):
        for tagged, run in groupby((doc[i] for i in positions), lambda token: bool(tag_of(token))):
            if tagged:
                yield [(token.text, tag_of(token), token.pos_, str(token.morph)) for token in run]
