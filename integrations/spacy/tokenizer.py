"""A tokenizer that cuts text as a model's corpus did."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import srsly
from spacy.attrs import NORM, ORTH
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import dot_to_object

import hmm_pos
from hmm_pos.catalogue.languages import language_named
from hmm_pos.loading import load_named
from hmm_pos.tagger import engine_of

_LONGEST_CASE = 3  # tokens


def language_of(lang: str | None) -> str | None:
    """The code of the model for a spaCy language. Its multi-language "xx" gets English."""
    language = language_named("en" if lang == "xx" else lang or "")
    return language.code if language else None


@cache
def untrained() -> hmm_pos.Tagger:
    """A model that has learnt nothing, and so splits text by the default rules."""
    return hmm_pos.train([[(".", ".")]])


class Tokenizer:
    """The tokenizer `hmm_pos.Tokenizer.v1`, which cuts text as a model's corpus did.

    Args:
        model: A model file, language or treebank. If None, the model of the pipeline's
            `hmm_tagger` is used, or else that of the pipeline's language.
        nlp: The pipeline, which spaCy passes.
    """

    def __init__(self, model: str | None, nlp: Language) -> None:
        self.vocab, self._nlp = nlp.vocab, nlp
        # The file is opened on first use: a saved pipeline has its own copy, and it may be gone.
        self._model: hmm_pos.Tagger | str | None = model
        # The saved component's model file, or else its name, in case loading leaves it out.
        self._saved_component: Path | str | None = None
        self._was_saved = False
        self._draft: Doc | None = None  # the last doc cut by the default rules; see `revised`

    def _component(self) -> Any:
        """The component whose model is used, if any."""
        meta = self._nlp.get_pipe_meta
        found = (pipe for name, pipe in self._nlp.components if meta(name).factory == "hmm_tagger")
        return next(found, None) if self._model is None else None

    @property
    def tagger(self) -> hmm_pos.Tagger:
        """The model that cuts the text."""
        if (component := self._component()) is not None:
            is_ready = component.is_loaded or not self._waits_for(component)
            return component.tagger if is_ready else untrained()
        if self._model is None and isinstance(self._saved_component, str):
            raise ValueError(
                f"the tokenizer uses the model of {self._saved_component!r}, which was left out; "
                "disable that component instead"
            )
        if isinstance(source := self._model or self._saved_component, str | Path):
            self._model = hmm_pos.load(source)
        return self._model if isinstance(self._model, hmm_pos.Tagger) else self._model_of_language

    def _waits_for(self, component: Any) -> bool:
        """Whether to use the default rules for now: examples to train on are cut before there is
        a model, and must cause no download. A component that runs first can call `revised`."""
        if not component.recipe.may_download:
            return not component.recipe.is_complete
        return self._is_in_training or self._nlp.pipe_names[:1] == [component.name]

    def revised(self, doc: Doc) -> Doc:
        """The doc cut again, if it was cut just before the component fetched its model."""
        if doc is not self._draft:
            return doc
        revised = self(doc.text)
        revised._context = doc._context  # what `nlp.pipe(as_tuples=True)` carries along
        return revised

    @cached_property
    def _model_of_language(self) -> hmm_pos.Tagger:
        code = language_of(self._nlp.lang)
        is_ready = code == "en" or not (self._was_saved or self._is_in_training)
        return load_named(code)[0] if code and is_ready else untrained()

    @cached_property
    def _is_in_training(self) -> bool:
        """Whether the pipeline's config names a corpus to train on, as under `spacy train`."""
        config = self._nlp.config.interpolate()
        corpus: Any = dot_to_object(config, config["training"]["train_corpus"])
        return not self._was_saved and bool(corpus.get("path") or corpus.get("source"))

    def __call__(self, text: str) -> Doc:
        part = engine_of(tagger := self.tagger).annotator(["start", "end"]).text(text)
        columns: dict[str, Any] = part.columns
        starts, ends = columns["start"].tolist(), columns["end"].tolist()
        tokens: list[str] = []
        spaces: list[bool] = []
        done = 0
        for start, end in zip([*starts, len(text)], [*ends, len(text)], strict=True):
            if start > done and tokens and text[done] == " ":
                spaces[-1], done = True, done + 1
            if start > done:
                tokens.append(text[done:start])
                spaces.append(False)
            if end > start >= done:  # the words of "au" share its span
                tokens.append(text[start:end])
                spaces.append(False)
            done = end
        doc = Doc(self.vocab, tokens, spaces)
        self._set_norms(doc, tokens, spaces)
        self._draft = doc if tagger is untrained() else None
        return doc

    @cached_property
    def _norms(self) -> dict[str, dict[tuple[str, ...], list[str | None]]]:
        """spaCy's special cases, such as "ca" and "n't": by last token and by tokens, the norms."""
        found: dict[str, dict[tuple[str, ...], list[str | None]]] = {}
        cases: Any = self._nlp.Defaults.tokenizer_exceptions
        for case in cases.values():
            tokens, norms = tuple(part[ORTH] for part in case), [part.get(NORM) for part in case]
            if any(norms):
                found.setdefault(tokens[-1], {})[tokens] = norms
        return found

    def _set_norms(self, doc: Doc, tokens: list[str], spaces: list[bool]) -> None:
        for stop in [i for i, token in enumerate(tokens, 1) if token in self._norms]:
            for start in range(stop - 1, max(stop - _LONGEST_CASE, 0) - 1, -1):  # the longest wins
                if start < stop - 1 and spaces[start]:
                    break
                norms = self._norms[tokens[stop - 1]].get(tuple(tokens[start:stop]), ())
                for i, norm in enumerate(norms, start):
                    doc[i].norm_ = norm or doc[i].norm_

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        """Make a doc of each text. `batch_size` is ignored."""
        return map(self, texts)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the model, or just the name of the component whose model is used."""
        content = {}
        if (component := self._component()) is not None:
            content["component"] = component.name
        elif self.tagger is not untrained():
            content["model"] = self.tagger.to_bytes()
        return bytes(srsly.msgpack_dumps(content))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Tokenizer":
        """Restore what `to_bytes` gave, in place."""
        content = srsly.msgpack_loads(bytes_data)
        self._model = hmm_pos.Tagger.from_bytes(content["model"]) if "model" in content else None
        self._saved_component, self._was_saved = content.get("component"), True
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the tokenizer in the file `path`."""
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Tokenizer":
        """Restore what `to_disk` saved, in place."""
        self.from_bytes(Path(path).read_bytes())
        if name := self._saved_component:
            self._saved_component = Path(path).absolute().parent / name / "model.hmm"
        return self
