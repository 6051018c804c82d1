"""`load`: a model from its file, or from the name of a language or of a treebank."""

import errno
import os
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from hmm_pos.data import BUNDLED
from hmm_pos.tagger import Tagger, open_model, without_rescorers

if TYPE_CHECKING:
    from hmm_pos.catalogue.treebanks import LanguageRelease, Treebank

PathOrName = str | os.PathLike[str] | None


def load(path: PathOrName = None, *, rescore: bool = True, **from_spacy: Any) -> Tagger:
    """Open a model.

    Args:
        path: A saved model's file, a language ("de", "German", "pt-BR") or a treebank
            ("ud:German-GSD"). The default is English, which is bundled. Any other language or
            treebank is fetched and trained on first use, and is then read from the cache.
        rescore: False leaves out the rescorers, which reconsider doubtful tags and sentence ends.
        from_spacy: Only for `spacy.load("hmm_pos")`, which calls this function to get a pipeline.

    Returns:
        The tagger.

    Raises:
        FileNotFoundError: There is no such file or language.
        ModelFileError: The file is no model, or is damaged.
        ConnectionError: A treebank cannot be downloaded.
    """
    if "vocab" in from_spacy:
        from importlib.metadata import entry_points

        # The core imports no integration, so pyproject.toml names the function for spaCy.
        return cast(Tagger, entry_points(group="hmm_pos.pipelines")["spacy"].load()(**from_spacy))
    for keyword in from_spacy:
        raise TypeError(f"load takes no {keyword!r}; name a language as in load('de')")
    if not isinstance(rescore, bool):
        raise ValueError(f"rescore must be True or False; got {rescore!r}")
    tagger = load_with_file(path)[0]
    return tagger if rescore else without_rescorers(tagger)


def load_with_file(source: PathOrName) -> tuple[Tagger, str]:
    """The model, and the file that holds it. A file wins over a name, but a folder does not."""
    if source is None:
        return _bundled(), BUNDLED
    if not isinstance(source, str) or (os.path.exists(source) and not os.path.isdir(source)):
        return open_model(source), os.fspath(source)
    return load_named(source)


def load_named(name: str, completes: bool = False) -> tuple[Tagger, str]:
    """The model of a language or treebank, and the file that holds it.

    With `completes`, the treebanks that a cached model lacks are tried again.
    """
    if named := catalogue_entry(name):
        from hmm_pos.treebank_models import model_of

        return model_of(named, completes)
    return _bundled(), BUNDLED


def catalogue_entry(name: str) -> "LanguageRelease | Treebank | None":
    """The language or the treebank that a name stands for, or None for bundled English."""
    from hmm_pos.catalogue.languages import hint_for
    from hmm_pos.catalogue.treebanks import LanguageRelease, Treebank, is_treebank

    title, at, _ = name.partition("@")
    if named := LanguageRelease.named(name):
        return named if at or named.language.code != "en" else None
    if is_treebank(name):
        return Treebank.named(name)
    if os.path.isdir(name) or any(mark in title for mark in "./\\"):
        open_model(name)  # only a file can be meant, and this gives its error
    raise FileNotFoundError(errno.ENOENT, f"No such file or language; {hint_for(title)}", name)


@cache
def _bundled() -> Tagger:
    return open_model(BUNDLED)
