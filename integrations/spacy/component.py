"""The pipeline component, and how it gets, trains, saves and loads its model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example

import hmm_pos
from hmm_pos.corpus.provenance import about_files, noting_files

from ..sources import read_sources, with_prefix
from .annotator import DocAnnotator
from .examples import TrainingSentences, whole_corpus
from .tokenizer import ENGLISH


@dataclass(frozen=True)
class Recipe:
    """The settings that say where the model comes from."""

    model: str | None
    corpus: str | None
    options: dict[str, Any]
    lexicon: dict[str, Any] | str | None
    lang: str | None

    def __post_init__(self) -> None:
        if self.model is not None and (self.corpus is not None or self.options):
            raise ValueError("a saved model is already trained; drop model, or corpus and options")
        hmm_pos.Options.resolve(self.options)

    @property
    def names_a_source(self) -> bool:
        return self.model is not None or self.corpus is not None

    @property
    def is_complete(self) -> bool:
        return self.names_a_source or (self.lang in ENGLISH and not self.options)

    def build(self) -> hmm_pos.Tagger:
        if not self.is_complete:
            reason = "training options are set" if self.options else "the bundled model is English"
            raise ValueError(
                f"hmm_tagger has no data, and {reason}; set model or corpus, "
                "or call nlp.initialize(get_examples) with tagged examples"
            )
        if self.corpus is None:
            return self.with_lexicon(hmm_pos.load(self.model))
        sentences = read_sources([with_prefix(self.corpus)])
        return self.with_lexicon(hmm_pos.train(sentences, **self.options))

    def with_lexicon(self, model: hmm_pos.Tagger) -> hmm_pos.Tagger:
        lexicon = (
            hmm_pos.read_lexicon(self.lexicon) if isinstance(self.lexicon, str) else self.lexicon
        )
        return model.with_lexicon(lexicon) if lexicon else model


class HMMTagger(Pipe):
    """Sets `tag_`, `pos_`, `morph` and `lemma_`. `tagger` is the model, and can be set."""

    when_added: Callable[[str], None] | None = None  # called once, with the component's name

    def __init__(
        self,
        nlp: Language,
        name: str,
        recipe: Recipe,
        *,
        overwrite: bool = False,
        probabilities: bool = False,
        lemmas: bool | None = None,
        sentences: bool = False,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self._nlp, self._recipe = nlp, recipe
        self._lemmatizers: list[str] = []
        self.vocab, self.name, self.scorer = nlp.vocab, name, scorer
        self.overwrite, self.probabilities = overwrite, probabilities
        self.lemmas, self.sentences = lemmas, sentences
        self._tagger: hmm_pos.Tagger | None = None
        self._annotator: DocAnnotator | None = None
        self._writes_tags = True
        self._add_extension()

    def _add_extension(self) -> None:
        if self.probabilities and not Token.has_extension("tag_probability"):
            Token.set_extension("tag_probability", default=None)

    def __setattr__(self, attribute: str, value: Any) -> None:
        super().__setattr__(attribute, value)
        # spaCy sets each component's name after any change to the pipeline. It has no other hook.
        if attribute == "name":
            if callback := vars(self).pop("when_added", None):
                callback(value)
            metas = {name: self._nlp.get_pipe_meta(name) for name in self._nlp.component_names}
            self._lemmatizers = [
                name
                for name, meta in metas.items()
                if "token.lemma" in meta.assigns and meta.factory != "hmm_tagger"
            ]

    @property
    def has_model(self) -> bool:
        """Whether the component has a model, or can get one without `initialize`."""
        return self._tagger is not None or self._recipe.is_complete

    @property
    def tagger(self) -> hmm_pos.Tagger:
        return self._tagger or self.load_recipe()

    @tagger.setter
    def tagger(self, model: hmm_pos.Tagger) -> None:
        if not isinstance(model, hmm_pos.Tagger):
            raise TypeError("tagger must come from hmm_pos.train(sentences) or hmm_pos.load(path)")
        self._use(self._recipe.with_lexicon(model))

    def load_recipe(self) -> hmm_pos.Tagger:
        return self._use(self._recipe.build())

    def _use(self, model: hmm_pos.Tagger, writes_tags: bool = True) -> hmm_pos.Tagger:
        self._annotator = DocAnnotator(model, self.vocab, writes_tags)
        self._tagger, self._writes_tags = model, writes_tags
        return model

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self._tagger is None else self._tagger.tags

    def __call__(self, doc: Doc) -> Doc:
        if len(doc):
            annotator = self._annotator
            if annotator is None or annotator.vocab is not doc.vocab:  # a sourced component
                annotator = self._annotator = DocAnnotator(
                    self.tagger, doc.vocab, self._writes_tags
                )
            lemmas = self.lemmas
            if lemmas is None:
                others = self._lemmatizers
                lemmas = not others or set(others).isdisjoint(self._nlp.pipe_names)
            annotator.annotate(doc, self.overwrite, lemmas, self.sentences, self.probabilities)
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        path: Path | None = None,
    ) -> None:
        """Load the model at `path`, or train on the examples. Untagged examples do nothing."""
        if path is not None:
            self.tagger = hmm_pos.load(path)
            return
        sentences = TrainingSentences(whole_corpus(get_examples(), nlp))
        files: set[str] = set()
        counts = hmm_pos.Counts(noting_files(iter(sentences), files))
        if counts.n_tokens:
            model = hmm_pos.train(counts, about=about_files(files), **self._recipe.options)
            self._use(self._recipe.with_lexicon(model), sentences.has_tags)
        elif self._tagger is None:
            self.load_recipe()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        content: dict[str, Any] = {}
        if "model" not in exclude:
            content["model"] = self.tagger.to_bytes()
        if "cfg" not in exclude:
            content["writes_tags"] = self._writes_tags
        return bytes(srsly.msgpack_dumps(content))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "HMMTagger":
        content = srsly.msgpack_loads(bytes_data)
        if "cfg" not in exclude and "writes_tags" in content:
            self._writes_tags, self._annotator = content["writes_tags"], None
        if "model" not in exclude and "model" in content:
            self._use(hmm_pos.Tagger.from_bytes(content["model"]), self._writes_tags)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if "model" not in exclude:
            self.tagger.save(Path(path, "model.hmm"))
        if "cfg" not in exclude:
            srsly.write_json(Path(path, "cfg"), {"writes_tags": self._writes_tags})

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "HMMTagger":
        if "cfg" not in exclude:
            self._writes_tags = srsly.read_json(Path(path, "cfg"))["writes_tags"]
            self._annotator = None
        if "model" not in exclude:
            self._use(hmm_pos.load(Path(path, "model.hmm")), self._writes_tags)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # The state is restored after the object exists, as the pipeline in it refers to the object.
        return Pipe.__new__, (type(self),), vars(self) | {"_annotator": None, "when_added": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._add_extension()
