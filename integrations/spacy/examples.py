"""Between spaCy's training examples and tagged sentences."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import resolve_dot_names

from hmm_pos.arguments import not_one_of
from hmm_pos.counts import parse_token

from ..sources import read_sources
from .sentences import split as split_sentences

_SPLITS = ("all", "train", "dev")
_DEV_BLOCK = 20  # every tenth block of so many sentences is the dev split
_STREAM_SAMPLE = 100  # all that spaCy shows `initialize` of a streamed corpus


def read_examples(
    source: str, split: str, format: str | None, column: str | None, encoding: str, nlp: Language
) -> Iterator[Example]:
    if split not in _SPLITS:
        raise not_one_of("split", split, _SPLITS)
    for number, sentence in enumerate(read_sources([source], format, column, encoding)):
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

    Without `tag_`, the POS, or else the features, stand in as the model's tag.
    """

    def __init__(self, examples: Iterable[Example]) -> None:
        self._examples = examples
        self.has_tags = False

    def __iter__(self) -> Iterator[list[tuple[str, str, str, str]]]:
        for example in self._examples:
            doc = example.reference
            tagged = any(token.tag and not token.is_space for token in doc)
            self.has_tags |= tagged
            for positions in split_sentences(doc, [token.text for token in doc]):
                run: list[tuple[str, str, str, str]] = []
                for token in (doc[i] for i in positions):
                    feats = str(token.morph)
                    stand_in = token.pos_ or feats or ("_" if token.has_morph() else "")
                    if tag := token.tag_ if tagged else stand_in:
                        run.append((token.text, tag, token.pos_, feats))
                    else:
                        yield run
                        run = []
                yield run
