"""The model of a treebank: trained on first use, and then read from the cache."""

import logging
from pathlib import Path

from hmm_pos import __version__
from hmm_pos.catalogue.cache import cache_folder, making
from hmm_pos.catalogue.languages import licence_terms
from hmm_pos.catalogue.treebanks import Treebank, credit, located
from hmm_pos.storage.container import ModelFileError
from hmm_pos.tagger import Tagger, open_model

_warn = logging.getLogger("hmm_pos").warning


def model_path(treebank: Treebank) -> Path:
    """Each version of hmm_pos has its own models, so that an upgrade brings its improvements."""
    name = f"{treebank.name.lower()}-{treebank.release}.hmm"
    return cache_folder() / f"models-{__version__}" / name


def model_of(source: str) -> tuple[Tagger, str]:
    """The model of a treebank such as "ud:German-GSD", and its file."""
    treebank = Treebank.named(source)
    path = model_path(treebank)
    if tagger := _cached(path):
        return tagger, str(path)
    with making(path, f"the model of {treebank}") as scratch:
        if not _cached(path):
            if path.exists():
                _warn(f"{path} is damaged or outdated, and is being made again.")
            _trained(treebank).save(scratch / path.name)
            (scratch / path.name).replace(path)
            _warn(f"Saved the model as {path}")
    return open_model(path), str(path)


def _cached(path: Path) -> Tagger | None:
    try:
        return open_model(path, current_only=True)
    except (FileNotFoundError, NotADirectoryError, ModelFileError):
        return None


def _trained(treebank: Treebank) -> Tagger:
    from hmm_pos._util.progress import counted, training_progress
    from hmm_pos.dictionaries import code_of
    from hmm_pos.formats.corpus import read_treebank, splits_of
    from hmm_pos.training import train

    source, listing = str(treebank), treebank.listing
    if listing:
        _warn(
            f"The model for {listing.name} is trained once, on the {listing.size:,} words of "
            f"UD {listing.treebank}. That has the licence {licence_terms(listing.licence)}."
        )
    located(source)
    if not listing:
        _warn(credit(source))
    split = "train" if "train" in splits_of(source) else "all"
    _warn("Training." if split == "train" else "Training on every split, as none is for training.")
    with training_progress() as advance:
        return train(
            counted(read_treebank(source, split), advance),
            dictionary=listing and code_of(listing.code),
        )
