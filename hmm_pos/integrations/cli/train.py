"""`hmm-pos train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos.formats.corpus import corpus_files

from ..sources import Reading
from . import flags, guard
from .console import counted, open_output, progress, say


@flags.with_training_options
@flags.with_reading_options
def train(
    sources: flags.Sources,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")
    ],
    force: flags.Force = False,
    *,
    reading: Reading,
    options: dict[str, Any],
) -> None:
    """Train a model on tagged text."""
    named = [*sources, *filter(None, [options.get("held_out")])]
    inputs = (file for source in named for file in corpus_files(source, reading.format, "all"))
    guard.check_output(output, inputs, guard.unless_model, force)
    # The output is opened first, so that a wrong path shows before a long training.
    with open_output(output) as file, progress("Sentences", None) as advance:
        options = flags.with_held_out(options, reading)
        tagger = hmm_pos.train(counted(reading.read(sources), advance), **options)
        file.write(tagger.to_bytes())
    counts = tagger.counts
    say(
        f"Wrote {output}: {len(tagger.tags):,} tags, from {counts.n_tokens:,} tokens "
        f"in {counts.n_sentences:,} sentences."
    )
    if len(tagger.tags) > max(len(counts.words) / 2, 100):
        say("That is nearly a tag for every word. If they are lemmas, choose another --column.")
