"""Where the component's model comes from."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import hmm_pos
from hmm_pos.catalogue.languages import language_named
from hmm_pos.loading import load_named

from ..sources import read_sources, with_prefix


def language_of(lang: str | None) -> str | None:
    """The code of the model for a spaCy language. Its multi-language "xx" gets English."""
    language = language_named("en" if lang == "xx" else lang or "")
    return language.code if language else None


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
            model = hmm_pos.train(read_sources([with_prefix(self.corpus)]), **self.options)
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
