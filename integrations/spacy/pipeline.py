"""`spacy.load("hmm_pos")`: a ready pipeline that stands in for one such as `en_core_web_sm`."""

import json
from collections.abc import Iterable
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import dict_to_dot, dot_to_dict, get_lang_class

import hmm_pos
from hmm_pos.catalogue.languages import hint_for
from hmm_pos.data import rows_of

from .tokenizer import language_of

Names = str | Iterable[str]

# The components of spaCy's own pipelines whose work our tagger does.
_TAGGERS = {"tagger", "morphologizer", "lemmatizer", "parser", "senter"}


def load_pipeline(
    vocab: Any = True,
    disable: Names = (),
    enable: Names = (),
    exclude: Names = (),
    config: Any = None,
) -> Language:
    """Takes the keywords of `spacy.load`. The names of components that we lack are passed over."""
    settings = dot_to_dict(dict_to_dot(dict(config or {})))
    name = settings.get("nlp", {}).pop("lang", "en")
    if not (code := language_of(name)):
        raise ValueError(f"hmm_pos has no model for the language {name!r}; {hint_for(name)}")
    tagger = settings.pop("components", {}).get("tagger", {})
    if "corpus" not in tagger:
        tagger.setdefault("model", code)
    nlp = _blank(code, vocab, settings)
    nlp.meta.update(name="hmm_pos", version=hmm_pos.__version__)
    disabled, enabled, excluded = (
        {names} if isinstance(names, str) else set(names) for names in (disable, enable, exclude)
    )
    if "tagger" not in excluded:
        nlp.add_pipe("hmm_tagger", "tagger", config=tagger)
    if "attribute_ruler" not in excluded and code == "en":
        ruler: Any = nlp.add_pipe("attribute_ruler")
        for token, attributes in rows_of("spacy_english.tsv"):  # where spaCy differs from UD
            ruler.add([[json.loads(token)]], json.loads(attributes))
    enabled |= {"tagger"} if enabled & _TAGGERS else set()
    for component in nlp.pipe_names:
        if component in disabled or (enabled and component not in enabled):
            nlp.disable_pipe(component)
    return nlp


def _blank(code: str, vocab: Any, settings: dict[str, Any]) -> Language:
    """It has spaCy's rules for tokens if there are any, and else the model cuts the text."""
    try:
        tokenizer = get_lang_class(code).default_config["nlp"]["tokenizer"]["@tokenizers"]
    except ImportError:
        code, tokenizer = "xx", None
    if tokenizer != "spacy.Tokenizer.v1":
        ours = {"@tokenizers": "hmm_pos.Tokenizer.v1"}
        settings.setdefault("nlp", {}).setdefault("tokenizer", ours)
    return spacy.blank(code, vocab=vocab, config=settings)
