"""A tokenizer that cuts text as a model's corpus did."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Token

import hmm_pos
from hmm_pos.split.run_cache import WordFlag
from hmm_pos.tagger import engine_of

ENGLISH = ("en", "xx")  # the pipelines that the bundled model suits
_RESPELT = int(WordFlag.RESPELT)
# A token whose words differ from its text has (text, word, ...) in the doc's `user_data`. The key
# has the form of an extension's key, so spaCy updates it when it joins or cuts docs.
_WORDS = "hmm_pos_words"


def _key(start: int) -> Any:
    return "._.", _WORDS, start, None


def has_multiwords(doc: Doc) -> bool:
    return any(isinstance(key, tuple) and _WORDS in key for key in doc.user_data)


def words_of(token: Token) -> list[str]:
    """What the model reads for a token: "à" and "le" for "au"."""
    text, *words = token.doc.user_data.get(_key(token.idx)) or [None]
    return words if text == token.text else [token.text]  # they differ after retokenizing


@cache
def untrained() -> hmm_pos.Tagger:
    """A model that has learnt nothing, and so splits text by the default rules."""
    return hmm_pos.train([[(".", ".")]])


class Tokenizer:
    """Cuts text with the model in the file `model`, or else with the pipeline's `hmm_tagger`."""

    def __init__(self, model: str | None, nlp: Language) -> None:
        self.vocab, self._nlp = nlp.vocab, nlp
        # The file is opened on first use: a saved pipeline has its own copy, and it may be gone.
        self._own: hmm_pos.Tagger | str | None = model
        # The saved component's model file, or else its name, in case loading leaves it out.
        self._excluded: Path | str | None = None

    def _component(self) -> Any:
        meta = self._nlp.get_pipe_meta
        found = (pipe for name, pipe in self._nlp.components if meta(name).factory == "hmm_tagger")
        return next(found, None)

    @property
    def tagger(self) -> hmm_pos.Tagger:
        component = self._component() if self._own is None else None
        if component is not None:
            # `spacy train` reads its corpus through the tokenizer before there is a model.
            return component.tagger if component.has_model else untrained()
        if self._own is None and self._excluded is not None:
            if not isinstance(self._excluded, Path):
                raise ValueError(
                    f"the tokenizer uses the model of {self._excluded!r}, which was left out; "
                    "disable that component instead"
                )
            self._own = str(self._excluded)
        if isinstance(self._own, str):
            self._own = hmm_pos.load(self._own)
        return self._own or (hmm_pos.load() if self._nlp.lang in ENGLISH else untrained())

    def __call__(self, text: str) -> Doc:
        part = engine_of(self.tagger).annotator(["start", "end", "flags", "word"]).text(text)
        columns: dict[str, Any] = part.columns
        starts, ends, flags = (columns[name].tolist() for name in ("start", "end", "flags"))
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
        if respelt := [i for i, flag in enumerate(flags) if flag & _RESPELT]:
            forms, spans = columns["word"].objects(), {starts[i] for i in respelt}
            for start, end, form in zip(starts, ends, forms, strict=True):
                if start in spans:
                    key = _key(start)
                    doc.user_data[key] = (*doc.user_data.get(key, [text[start:end]]), form)
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        return map(self, texts)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The tokenizer's own model, or just the name of the component whose model it uses."""
        component = self._component() if self._own is None else None
        content = {}
        if component is not None:
            content["component"] = component.name
        elif self.tagger is not untrained():
            content["model"] = self.tagger.to_bytes()
        return bytes(srsly.msgpack_dumps(content))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Tokenizer":
        content = srsly.msgpack_loads(bytes_data)
        self._own = hmm_pos.Tagger.from_bytes(content["model"]) if "model" in content else None
        self._excluded = content.get("component")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Tokenizer":
        self.from_bytes(Path(path).read_bytes())
        if self._excluded is not None:
            self._excluded = Path(path).absolute().parent / self._excluded / "model.hmm"
        return self
