"""What spaCy's registries hold. Every pipeline imports this, so it imports nothing of ours."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from traceback import walk_stack
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.training import Example
from spacy.util import registry


def score(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    examples = list(examples)
    return (
        Scorer.score_token_attr(examples, "tag", **settings)
        | Scorer.score_token_attr(examples, "pos", **settings)
        | Scorer.score_token_attr(examples, "morph", getter=_morph_key, **settings)
    )


def _morph_key(token: Any, _attribute: str) -> Any:
    return token.morph.key


@registry.scorers("hmm_pos.scorer.v1")  # type: ignore[untyped-decorator]
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score


@registry.readers("hmm_pos.Corpus.v1")  # type: ignore[untyped-decorator]
def make_corpus_reader(
    source: str | None,
    split: str = "all",
    format: str | None = None,
    column: str | None = None,
    encoding: str = "utf-8",
) -> Callable[[Language], Iterable[Example]]:
    from .examples import read_examples

    return partial(read_examples, source, split, format, column, encoding)


@Language.factory(
    "hmm_tagger",
    assigns=["token.tag", "token.pos", "token.morph"],
    default_config={
        "model": None,
        "corpus": None,
        "options": {},
        "lexicon": None,
        "overwrite": False,
        "probabilities": False,
        "scorer": {"@scorers": "hmm_pos.scorer.v1"},
    },
    default_score_weights={"tag_acc": 1.0, "pos_acc": 0.0, "morph_acc": 0.0},
)
def make_hmm_tagger(
    nlp: Language,
    name: str,
    model: str | None,
    corpus: str | None,
    options: dict[str, Any],
    lexicon: dict[str, Any] | str | None,
    overwrite: bool,
    probabilities: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from .component import HMMTagger, Recipe

    recipe = Recipe(model, corpus, dict(options), lexicon, nlp.lang)
    component = HMMTagger(
        nlp.vocab, name, recipe, overwrite=overwrite, probabilities=probabilities, scorer=scorer
    )
    # Loading a saved pipeline runs this factory again, from its config, and only then restores
    # the model. The original file or corpus may be gone by now, and is not needed.
    from_config = any(frame.f_code.co_name == "from_config" for frame, _ in walk_stack(None))
    if not recipe.names_a_source:
        # The bundled model may not suit, if `initialize` is to follow. If not, first use says so.
        with suppress(ValueError, OSError):
            component.load_recipe()
    elif not from_config:
        component.load_recipe()
    return component
