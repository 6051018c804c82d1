"""`hmm-pos phrases`."""

from typing import Annotated

import typer

from . import flags
from .tag import open_tagger, run_job


def phrases(
    files: flags.Inputs = None,
    pattern: Annotated[
        str | None,
        typer.Option("--pattern", "-p", help='Such as "ADJ* NOUN+". By default, noun phrases.'),
    ] = None,
    count: Annotated[
        bool, typer.Option("--count", help="List each lemma once, the commonest first.")
    ] = False,
    model: flags.Model = None,
    output: flags.Output = None,
    input_format: flags.InputFormat = None,
    output_format: Annotated[
        str | None, typer.Option(metavar="tsv|csv", help="By default, by the extension, or tsv.")
    ] = None,
    word_column: flags.WordColumn = None,
    text_column: flags.TextColumn = None,
    id_column: flags.IdColumn = None,
    select: flags.Select = None,
    lines: flags.Lines = False,
    lexicon: flags.Lexicon = None,
    encoding: flags.Encoding = None,
    lexicon_encoding: flags.LexiconEncoding = "utf-8",
    jobs: flags.Jobs = None,
    keep_going: flags.KeepGoing = False,
    force: flags.Force = False,
) -> None:
    """Find the phrases that fit a pattern of tags, in whatever `tag` reads."""
    tagger = open_tagger(model, True, lexicon, lexicon_encoding, output, force)
    run_job(
        tagger, files, output, phrases=pattern if pattern is not None else True, count=count,
        input_format=input_format, output_format=output_format, word_column=word_column,
        text_column=text_column, id_column=id_column, select=select, lines=lines,
        encoding=encoding, keep_going=keep_going, force=force, threads=jobs,
    )  # fmt: skip
