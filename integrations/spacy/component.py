"""The pipeline component, and how it gets, trains, saves and loads its model."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from traceback import walk_stack
from typing import Any
from urllib.parse import quote

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example

import hmm_pos
from hmm_pos.corpus.provenance import about_files, noting_files
from hmm_pos.loading import load_named

from ..sources import Reading, with_prefix
from .annotator import DocAnnotator
from .examples import TrainingSentences, whole_corpus
from .noun_chunks import NounChunks
from .tokenizer import Tokenizer, language_of


def _disabled_for_this_call() -> set[str]:
    """The names in `nlp(text, disable=...)` or `nlp.pipe`, which spaCy tells no component."""
    calls = Language.__call__.__code__, Language.pipe.__code__
    frames = (frame for frame, _ in walk_stack(None) if frame.f_code in calls)
    return next((set(frame.f_locals["disable"]) for frame in frames), set())


@dataclass(frozen=True)
class Recipe:
    """The component's settings, and the pipeline's language."""

    model: str | None
    corpus: str | None
    options: dict[str, Any]
    lexicon: dict[str, Any] | str | None
    lang: str | None

    def __post_init__(self) -> None:
        if self.model is not None and (self.corpus is not None or self.options):
            raise ValueError(
                "a saved model is already trained; drop model, or corpus and options. To leave out "
                "its rescorers, set the component's tagger to hmm_pos.load(model, rescore=False)"
            )
        hmm_pos.Options.resolve(self.options)

    @property
    def names_a_source(self) -> bool:
        return self.model is not None or self.corpus is not None

    @property
    def is_complete(self) -> bool:
        """Whether it gives a model without `initialize`."""
        return self.names_a_source or not (self.options or language_of(self.lang) is None)

    @property
    def may_download(self) -> bool:
        """Whether it falls back on the model of a language that is not bundled."""
        return self.is_complete and not self.names_a_source and language_of(self.lang) != "en"

    def build(self) -> hmm_pos.Tagger:
        if self.corpus is not None:
            model = hmm_pos.train(Reading().read([with_prefix(self.corpus)]), **self.options)
        elif self.model is not None:
            model = hmm_pos.load(self.model)
        elif (code := language_of(self.lang)) and not self.options:
            model = load_named(code)[0]
        else:
            reason = "training options are set" if self.options else f"{self.lang!r} has no model"
            raise ValueError(
                f"hmm_tagger has no data, and {reason}; set model or corpus, "
                "or call nlp.initialize(get_examples) with tagged examples"
            )
        return self.with_lexicon(model)

    def with_lexicon(self, model: hmm_pos.Tagger) -> hmm_pos.Tagger:
        if isinstance(self.lexicon, str):
            return model.with_lexicon(hmm_pos.read_lexicon(self.lexicon))
        return model.with_lexicon(self.lexicon) if self.lexicon else model

    def prepare_for_saving(self, config: dict[str, Any]) -> None:
        """Amend the settings that spaCy has recorded, from which it will run the factory again."""
        config["deferred"] = True
        lexicon, written = self.lexicon, config["lexicon"]
        if not isinstance(lexicon, dict) or isinstance(written, str) or "@misc" in written:
            return  # the config has a path, a variable or a registered function, which is safe
        # Config files give a meaning to most punctuation, so a lexicon that has any is URL-quoted.
        strings = [*lexicon, *("".join(tags) for tags in lexicon.values())]
        has_lemmas = any(isinstance(tags, dict) for tags in lexicon.values())
        if has_lemmas or not all(map(str.isalpha, strings)):
            quoted = quote(json.dumps(lexicon), safe="")
            config["lexicon"] = {"@misc": "hmm_pos.lexicon.v1", "quoted": quoted}


@dataclass(eq=False, repr=False)
class HMMTagger(Pipe):
    """The component `hmm_tagger`, which sets `tag_`, `pos_`, `morph`, `lemma_` and sentences.

    Make one with `nlp.add_pipe("hmm_tagger", config=...)`.

    Attributes:
        nlp: The pipeline that it was made for.
        name: Its name in the pipeline.
        recipe: The settings `model`, `corpus`, `options` and `lexicon`.
        overwrite: Whether to replace labels that are already set.
        probabilities: Whether to set `token._.tag_probability`.
        lemmas: Whether to set lemmas. If None, it does unless another component does.
        sentences: Whether to mark sentence starts. If None, it does unless the doc has them or
            another component sets them.
        scorer: What `nlp.evaluate` scores it with.
    """

    nlp: Language
    name: str = field()  # without this, the descriptor `Pipe.name` would be taken for a default
    recipe: Recipe
    overwrite: bool
    probabilities: bool
    lemmas: bool | None
    sentences: bool | None
    scorer: Callable[..., dict[str, Any]] | None

    def __post_init__(self) -> None:
        self.vocab, self._writes_tags = self.nlp.vocab, True
        self._tagger: hmm_pos.Tagger | None = None
        self._annotator: DocAnnotator | None = None
        self._add_extension()

    def _add_extension(self) -> None:
        if self.probabilities and not Token.has_extension("tag_probability"):
            Token.set_extension("tag_probability", default=None)

    def __setattr__(self, attribute: str, value: Any) -> None:
        super().__setattr__(attribute, value)
        # spaCy sets each component's name after any change to the pipeline. It has no other hook.
        if attribute == "name":
            self._setters: dict[str, set[str]] = {}  # by attribute, the components that set it
            for name, component in self.nlp.components:
                if component is self:
                    self.recipe.prepare_for_saving(self.nlp.get_pipe_config(name))
                elif not isinstance(component, HMMTagger):
                    for assigned in self.nlp.get_pipe_meta(name).assigns:
                        self._setters.setdefault(assigned, set()).add(name)

    def _is_set_by_another(self, attribute: str) -> bool:
        others = self._setters.get(attribute)
        return bool(others and (others & set(self.nlp.pipe_names)) - _disabled_for_this_call())

    @property
    def is_loaded(self) -> bool:
        """Whether the component has its model yet."""
        return self._tagger is not None

    @property
    def tagger(self) -> hmm_pos.Tagger:
        """The model, which is loaded or trained now if need be. It can be replaced."""
        return self._tagger or self.load_recipe()

    @tagger.setter
    def tagger(self, model: hmm_pos.Tagger) -> None:
        if not isinstance(model, hmm_pos.Tagger):
            raise TypeError("tagger must come from hmm_pos.train(sentences) or hmm_pos.load(path)")
        self._use(self.recipe.with_lexicon(model))

    def load_recipe(self) -> hmm_pos.Tagger:
        """Load or train the model that the settings name."""
        return self._use(self.recipe.build())

    def _use(self, model: hmm_pos.Tagger, writes_tags: bool = True) -> hmm_pos.Tagger:
        self._tagger, self._writes_tags = model, writes_tags
        self._attach(self.vocab)
        return model

    def _attach(self, vocab: Any) -> DocAnnotator:
        """Get ready to give labels and noun chunks to the docs of this vocab."""
        vocab.get_noun_chunks = NounChunks(self.tagger, vocab.get_noun_chunks)
        self._annotator = DocAnnotator(self.tagger, vocab, self._writes_tags)
        return self._annotator

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's tags, or none until there is a model."""
        return () if self._tagger is None else self._tagger.tags

    def __call__(self, doc: Doc) -> Doc:
        if not len(doc):
            return doc
        if not self.is_loaded:
            self.load_recipe()
            if isinstance(self.nlp.tokenizer, Tokenizer):
                doc = self.nlp.tokenizer.revised(doc)
        annotator = self._annotator
        if annotator is None or annotator.vocab is not doc.vocab:  # as when it is sourced
            annotator = self._attach(doc.vocab)
        doc.noun_chunks_iterator = annotator.vocab.get_noun_chunks  # type: ignore[attr-defined]
        lemmas, mark = self.lemmas, self.sentences
        if lemmas is None:
            lemmas = not self._is_set_by_another("token.lemma")
        if mark is None and self._is_set_by_another("token.is_sent_start"):
            mark = False
        annotator.annotate(doc, self.overwrite, lemmas, mark, self.probabilities)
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
        sentences = TrainingSentences(x.reference for x in whole_corpus(get_examples(), nlp))
        files: set[str] = set()
        counts = hmm_pos.Counts(noting_files(iter(sentences), files))
        if counts.n_tokens:
            model = hmm_pos.train(counts, about=about_files(files), **self.recipe.options)
            self._use(self.recipe.with_lexicon(model), sentences.has_tags)
        elif self._tagger is None and not self.recipe.may_download:
            self.load_recipe()
        elif self._tagger is None and sentences.has_text:
            raise ValueError(
                "the examples have no tags for hmm_tagger to learn; give it some, or set its model "
                f"to {self.recipe.lang!r} to fetch that language's"
            )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the component. Here and in loading, `exclude` may have "model" and "cfg"."""
        content: dict[str, Any] = {}
        if "model" not in exclude:
            content["model"] = self.tagger.to_bytes()
        if "cfg" not in exclude:
            content["writes_tags"] = self._writes_tags
        return bytes(srsly.msgpack_dumps(content))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "HMMTagger":
        """Restore what `to_bytes` gave, in place."""
        content = srsly.msgpack_loads(bytes_data)
        if "cfg" not in exclude and "writes_tags" in content:
            self._writes_tags, self._annotator = content["writes_tags"], None
        if "model" not in exclude and "model" in content:
            self._use(hmm_pos.Tagger.from_bytes(content["model"]), self._writes_tags)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the component in the folder `path`."""
        Path(path).mkdir(parents=True, exist_ok=True)
        if "model" not in exclude:
            self.tagger.save(Path(path, "model.hmm"))
        if "cfg" not in exclude:
            srsly.write_json(Path(path, "cfg"), {"writes_tags": self._writes_tags})

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "HMMTagger":
        """Restore what `to_disk` saved, in place."""
        if "cfg" not in exclude:
            self._writes_tags = srsly.read_json(Path(path, "cfg"))["writes_tags"]
            self._annotator = None
        if "model" not in exclude:
            self._use(hmm_pos.load(Path(path, "model.hmm")), self._writes_tags)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # The state is restored after the object exists, as the pipeline in it refers to the object.
        return Pipe.__new__, (type(self),), vars(self) | {"_annotator": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._add_extension()
