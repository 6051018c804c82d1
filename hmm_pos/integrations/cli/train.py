"""`hmm-pos train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.atomic import replacing
from hmm_pos.formats.corpus import corpus_files, format_of

from ..sources import read_sources
from . import flags
from .console import counted, progress, refuse_overwriting, say


@flags.with_training_options
def train(
    sources: flags.Sources,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")
    ],
    format: flags.Format = None,
    column: flags.Column = None,
    encoding: flags.Encoding = "utf-8",
    *,
    options: dict[str, Any],
) -> None:
    """Train a model on tagged text."""
    refuse_overwriting(
        output, (file for source in sources for file in corpus_files(source, format))
    )
    if output.is_file() and (format_of(str(output)) != "slash" or output.suffix == ".txt"):
        raise ValueError(f"{output} looks like a corpus; give -o another name, such as my.hmm")
    # The output is opened first, so that a wrong path shows before a long training.
    with replacing(output) as file, progress("Sentences", None) as advance:
        sentences = counted(read_sources(sources, format, column, encoding), advance)
        tagger = hmm_pos.train(sentences, **options)
        file.write(tagger.to_bytes())
    counts = tagger.counts
    say(
        f"Wrote {output}: {len(tagger.tags):,} tags, from {counts.n_tokens:,} tokens "
        f"in {counts.n_sentences:,} sentences."
    )
    if len(tagger.tags) > max(len(counts.words) / 2, 100):
        say("That is nearly a tag for every word. If they are lemmas, choose another --column.")
