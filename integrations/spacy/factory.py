"""The functions in spaCy's registries.

Every spaCy pipeline imports this module, so the rest of hmm_pos is imported only on first use.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry


def score_tags(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    examples = list(examples)
    return (
        Scorer.score_token_attr(examples, "tag", **settings)
        | Scorer.score_token_attr(examples, "pos", **settings)
        | Scorer.score_token_attr(examples, "morph", getter=_morph_key, **settings)
    )


def score(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    examples = list(examples)
    return score_tags(examples, **settings) | Scorer.score_token_attr(examples, "lemma", **settings)


def _morph_key(token: Any, _attribute: str) -> Any:
    return token.morph.key


@registry.scorers("hmm_pos.scorer.v1")  # type: ignore[untyped-decorator]
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_tags


@registry.scorers("hmm_pos.scorer.v2")  # type: ignore[untyped-decorator]
def make_scorer_with_lemmas() -> Callable[..., dict[str, Any]]:
    return score


@registry.tokenizers("hmm_pos.Tokenizer.v1")  # type: ignore[untyped-decorator]
def make_tokenizer(model: str | None = None) -> Callable[[Language], Any]:
    from .tokenizer import Tokenizer

    return partial(Tokenizer, model)


@registry.readers("hmm_pos.Corpus.v1")  # type: ignore[untyped-decorator]
def make_corpus_reader(
    source: str | None,
    split: str | None = None,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
) -> Callable[[Language], Iterable[Example]]:
    from ..sources import Reading
    from .examples import read_examples

    reading = Reading(format, column, encoding, purpose=split or "train")
    return partial(read_examples, source, split, reading)


@registry.misc("hmm_pos.lexicon.v1")  # type: ignore[untyped-decorator]
def unquote_lexicon(quoted: str) -> dict[str, Any]:
    return dict(json.loads(unquote(quoted)))


@Language.factory(
    "hmm_tagger",
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.is_sent_start"],
    default_config={
        "model": None,
        "corpus": None,
        "options": {},
        "lexicon": None,
        "overwrite": False,
        "probabilities": False,
        "lemmas": None,
        "sentences": None,
        "deferred": False,
        "scorer": {"@scorers": "hmm_pos.scorer.v2"},
    },
    default_score_weights={"tag_acc": 1.0, "pos_acc": 0.0, "morph_acc": 0.0, "lemma_acc": 0.0},
)
def make_hmm_tagger(
    nlp: Language,
    name: str,
    model: str | None,
    corpus: str | None,
    options: dict[str, Any],
    # With `dict` first, spaCy 3.8.2 turns a list of pairs into a dictionary, and then fails.
    lexicon: list[Any] | dict[str, Any] | str | None,
    overwrite: bool,
    probabilities: bool,
    lemmas: bool | None,
    sentences: bool | None,
    deferred: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from .component import HMMTagger, Recipe

    if isinstance(lexicon, list):  # in a dictionary, spaCy takes "@bob" for a function's registry
        lexicon = dict(lexicon)
    recipe = Recipe(model, corpus, dict(options), lexicon, nlp.lang)
    component = HMMTagger(nlp, name, recipe, overwrite, probabilities, lemmas, sentences, scorer)
    # Loading a saved pipeline runs this factory again and then restores the model, so the original
    # file or corpus must not be read. A saved config says so by `deferred`, except that of 0.1.0,
    # which only its scorer tells apart from a new one.
    if deferred or scorer is score_tags:
        return component
    if recipe.names_a_source:
        component.load_recipe()
    elif not recipe.may_download:  # that waits for the first use, as `initialize` may come first
        # The bundled model may not suit this pipeline, which is fine if `initialize` follows.
        # Otherwise the same error is raised on first use.
        with suppress(ValueError, OSError):
            component.load_recipe()
    return component
