"""`hmm-pos languages` and `hmm-pos download`."""

import json
import re
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.escaping import printable
from hmm_pos.catalogue.languages import Language, is_non_commercial
from hmm_pos.catalogue.treebanks import LanguageRelease

from . import flags

_WIDTHS = 4, 22, 17, 9, 7, 4


def languages(as_json: flags.Json = False) -> None:
    """List the languages that -m takes, with their treebanks, licences and scores."""
    listed = [_facts(language) for language in hmm_pos.languages()]
    if as_json:
        print(json.dumps(listed, indent=2))
        return
    header = ["Code", "Language", "Licence", "Words", "Model", "UPOS", "Treebanks; notes; genres"]
    # `print_table` would fold these cells in the middle of words.
    for *cells, rest in [header, *map(_row, listed)]:
        print(*map(str.ljust, cells, _WIDTHS), printable(rest))
    print("\n* Forbids commercial use. Words and licence are the main treebank's.")


def _facts(language: Language) -> dict[str, Any]:
    """What the catalogue says of a language, or what its model says once it has one."""
    from hmm_pos.tagger import engine_of
    from hmm_pos.treebank_models import cached_model

    is_bundled = language.code == "en"
    model = hmm_pos.load() if is_bundled else cached_model(LanguageRelease(language))
    about = model.about if model else {}
    missing = [layer for layer in language.treebanks[0].lacks if layer != "splits"]
    return language._asdict() | {
        "treebanks": [listing.name for listing in language.treebanks],
        "genres": about["genres"].split(", ") if "genres" in about else language.genres,
        "scripts": language.scripts,
        "tag_set": language.tag_set,
        "small": language.is_small,
        "model": "bundled" if is_bundled else "cached" if model else "",
        "score": about.get("score", ""),
        "missing_layers": engine_of(model).layers.missing if model else missing,
        "lacks": about.get("lacks", ""),
    }


def _row(facts: dict[str, Any]) -> list[str]:
    notes = ["small"] * facts["small"] + [f"no {layer}" for layer in facts["missing_layers"]]
    notes += [f"lacks {facts['lacks']}"] * bool(facts["lacks"])
    treebanks = " ".join(name.partition("-")[2] for name in facts["treebanks"])
    return [
        facts["code"],
        facts["name"],
        facts["licence"] + " *" * is_non_commercial(facts["licence"]),
        f"{facts['size']:,}",
        facts["model"],
        "".join(re.findall(r"UPOS ([\d.]+)", facts["score"])),
        "; ".join(filter(None, [treebanks, ", ".join(notes), " ".join(facts["genres"])])),
    ]


def download(
    names: Annotated[list[str], typer.Argument(help="Languages (de, German) or ud:German-GSD.")],
) -> None:
    """Fetch and train models now, or complete them, and print the file of each."""
    from hmm_pos.loading import catalogue_entry, load_named

    for name in names:
        catalogue_entry(name)  # a mistyped name is refused before any work
    for name in names:
        print(load_named(name, completes=True)[1], flush=True)
