"""`hmm-pos languages` and `hmm-pos download`."""

import json
from typing import Annotated

import typer

import hmm_pos
from hmm_pos.catalogue.languages import Language, is_non_commercial
from hmm_pos.catalogue.treebanks import Treebank

from . import flags
from .console import print_table


def languages(as_json: flags.Json = False) -> None:
    """List the languages that -m takes, with their licences, and what is cached."""
    listed = hmm_pos.languages()
    if as_json:
        print(json.dumps([own._asdict() | {"model": _state(own)} for own in listed], indent=2))
        return
    rows = (
        [
            own.code,
            own.name,
            own.treebank.partition("-")[2],
            own.licence + " *" * is_non_commercial(own.licence),
            _state(own),
            f"{own.size:,}",
        ]
        for own in listed
    )
    print_table(["Code", "Language", "Treebank", "Licence", "Model", "Words"], rows, left=5)
    print("\n* Forbids commercial use.")


def _state(language: Language) -> str:
    from hmm_pos.treebank_models import model_path

    if language.code == "en":
        return "bundled"
    return "cached" if model_path(Treebank(language.treebank)).is_file() else ""


def download(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="Languages (de, German) or ud:German-GSD."),
    ],
) -> None:
    """Fetch and train models now, for use offline. Prints the file of each."""
    from hmm_pos.loading import load_named, treebank_for

    for source in filter(None, map(treebank_for, names)):
        Treebank.named(source)  # a mistyped name is refused before any work
    for name in names:
        print(load_named(name)[1], flush=True)
