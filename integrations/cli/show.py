"""`hmm-pos explain` and `hmm-pos info`."""

import json
import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos.streaming.output import check_output

from . import flags
from .console import print_table

_LAYERS = ("tag", "upos", "feats", "lemma")


def explain(
    sentence: Annotated[str, typer.Argument(help="One sentence, in quotes.")],
    model: flags.ModelName = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.svg", help="Save a picture too.")
    ] = None,
    tokens: Annotated[
        bool, typer.Option("--tokens", help="Split the sentence at spaces only.")
    ] = False,
    grid: Annotated[
        bool, typer.Option("--grid", help="Show every Viterbi cell, with its back pointer.")
    ] = False,
    forward: Annotated[
        bool, typer.Option("--forward", help="Show every cell of the forward algorithm.")
    ] = False,
    backward: Annotated[
        bool, typer.Option("--backward", help="Show every cell of the backward algorithm.")
    ] = False,
    lang: flags.Lang = None,
    no_rescore: flags.NoRescore = False,
    force: flags.Force = False,
) -> None:
    """Show how a sentence gets its tags."""
    if not sentence.strip():
        raise ValueError('the sentence is empty; give one, as in "They can fish."')
    if forward and backward:
        raise ValueError("one grid is shown at a time; drop --forward or --backward")
    flags.check_lang(lang, model)
    if output is not None:
        check_output(output, [model], force, "picture")
    tagger = hmm_pos.load(model, rescore=not no_rescore)
    if tokens:
        words = sentence.split()
    elif lang is None:
        words = [word for part in tagger.tokenize(sentence) for word in part]
    else:
        from .spacy_words import SpacyWords

        words = SpacyWords(lang).words(sentence)
    algorithm = "forward" if forward else "backward" if backward else grid
    trellis = tagger.explain(words, grid=algorithm)
    if output is not None:
        trellis.save(output)
    print(trellis)


def info(
    model: Annotated[str | None, typer.Argument(help=flags.MODEL_HELP)] = None,
    transitions: Annotated[
        bool, typer.Option("--transitions", help="Show P(next tag | tag) instead.")
    ] = False,
    after: Annotated[
        str | None, typer.Option(metavar="TAG", help="Show the trigrams that begin with this tag.")
    ] = None,
    emissions: Annotated[
        bool, typer.Option("--emissions", help="Show P(word | tag) instead.")
    ] = False,
    words: Annotated[
        str | None, typer.Option(help="Show the emissions of these words, with spaces between.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Describe a model, or show its probabilities."""
    from hmm_pos.loading import load_with_file
    from hmm_pos.tagger import engine_of

    tagger, file = load_with_file(model)
    tables = {}
    if transitions or after is not None:
        tables["transitions"] = tagger.transition_table(after)
    if emissions or words is not None:
        tables["emissions"] = tagger.emission_table(words.split() if words else None)
    if tables:
        plain = {name: dict(table) for name, table in tables.items()}
        print(json.dumps(plain, indent=2) if as_json else "\n\n".join(map(str, tables.values())))
        return
    counts, options = tagger.counts, tagger.options.to_json()
    if held_out := options["smoothing"].get("held_out"):
        options["smoothing"]["held_out"] = f"{len(held_out):,} sentences"
    engine = engine_of(tagger)
    layers = engine.layers
    facts: dict[str, Any] = {
        "file": file,
        "bytes": Path(file).stat().st_size,
        **tagger.about,
        "sentences": counts.n_sentences,
        "tokens": counts.n_tokens,
        "words": len(counts.words),
        "lexicon_entries": len(tagger.lexicon),
        "layers": [name for name in _LAYERS if name in layers.choose(None)],
        **({"missing_layers": layers.missing} if layers.missing else {}),
        "states": len(tagger.states) - 1,
        "tags": list(tagger.tags),
    }
    templates = engine.tag_templates
    if as_json:
        print(json.dumps(facts | {"options": options, "templates": templates}, indent=2))
        return
    tags = " ".join(tagger.tags)
    facts["tags"] = f"{len(tagger.tags):,}: {tags[:300]}{' …' if len(tags) > 300 else ''}"
    print_table(["Model", ""], [[name, _shown(value)] for name, value in facts.items()], left=2)
    print()
    assert engine.model.tables is not None
    options["temperature"] = float(engine.model.tables["temperature"][0])
    print_table(["Option", ""], [[name, _shown(value)] for name, value in options.items()], left=2)
    if not templates:
        print("\nThe model has no rescorer of tags.")
    for task, listed in templates.items():
        line = f"The rescorer of {task} has {len(listed)} templates: {'; '.join(listed)}"
        print("\n" + textwrap.fill(line))


def _shown(value: object) -> str:
    if isinstance(value, dict):
        settings = [f"{k}={_shown(v)}" for k, v in value.items() if k != "name" and v is not None]
        return ":".join([value["name"], *settings])
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return f"{value:,}" if type(value) is int else str(value)
