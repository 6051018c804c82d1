"""`hmm-pos tag`."""

import sys
from os.path import getsize
from pathlib import Path
from typing import Annotated

import typer

import hmm_pos
from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.progress import progress
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import Reader, ReadOptions, WouldLoseError
from hmm_pos.formats.core.source import CHUNK, Source
from hmm_pos.formats.lexicon import lexicon_of
from hmm_pos.streaming.output import is_in_place, is_standard_output

from . import flags, guard
from .console import discard_output, is_closed_pipe, require


def tag(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE...]", help="By default, standard input.")
    ] = None,
    model: flags.Model = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default, standard output."),
    ] = None,
    input_format: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(detect.INPUT_FORMATS),
            help="Raw text, a tokenised sentence per line, a token per line, and so on. "
            "By default, from the extension and the first lines, or else text.",
        ),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(detect.OUTPUT_FORMATS),
            help="By default, from the output's extension, or else like the input.",
        ),
    ] = None,
    word_column: flags.WordColumn = None,
    text_column: Annotated[
        str | None, typer.Option(help="The raw text of each record: a heading, number or field.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The id of each record.")] = None,
    lines: Annotated[
        bool, typer.Option("--lines", help="Make each line of raw text one sentence.")
    ] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each tag's probability.")
    ] = False,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Lines of a word and the tags it may take.")
    ] = None,
    tagset: flags.Tagset = None,
    lang: flags.Lang = None,
    no_rescore: flags.NoRescore = False,
    encoding: flags.Encoding = "utf-8",
    lexicon_encoding: Annotated[str, typer.Option(help="The lexicon's encoding.")] = "utf-8",
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, max=256, help="Threads to use.")] = 1,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Replace the output, whatever it holds, and old tags or lemmas.",
        ),
    ] = False,
) -> None:
    """Tag text, writing each sentence as soon as it is complete."""
    from hmm_pos.streaming.batches import BatchTagger
    from hmm_pos.streaming.files import tag_files

    from .spacy_words import SpacyWords

    if input_format not in (None, *detect.INPUT_FORMATS):
        raise not_one_of("input format", input_format, detect.INPUT_FORMATS)
    if output_format not in (None, *detect.OUTPUT_FORMATS):
        raise not_one_of("output format", output_format, detect.OUTPUT_FORMATS)
    if word_column and text_column:
        raise ValueError("a file has either words or texts; drop --word-column or --text-column")
    flags.check_lang(lang, model)
    paths = files or ["-"]
    size = sum(getsize(path) for path in paths if path != "-")
    to_stdout, in_place = is_standard_output(output), is_in_place(output, paths)
    guard.check_output(output, [] if in_place else [*paths, model, lexicon], lambda _: None, force)

    tagger = hmm_pos.load(model, rescore=not no_rescore)
    if lexicon is not None:
        source = Source(str(lexicon), lexicon_encoding, encoding_flag="--lexicon-encoding")
        entries = lexicon_of(source)
        try:
            tagger = tagger.with_lexicon(entries)
        except ValueError as error:
            problem = f"{error} (a column of lemmas needs a header row: word, tag, lemma)"
            raise hmm_pos.FormatError(str(lexicon), None, problem) from None
    batch_tagger = BatchTagger(tagger, tagset, lines, None if lang is None else SpacyWords(lang))
    markup = output_format == "treetagger"
    if markup and not batch_tagger.has_lemmas:
        raise ValueError(
            "this model has no lemmas; give --output-format tsv, or train on a corpus that has them"
        )
    choices = ReadOptions(
        input_format, None, word_column, text_column, id_column, lines, markup, tagging=True
    )

    # A progress bar would garble typed input, or results that may reach the same terminal.
    typed = not files and sys.stdin.isatty()
    to_file = not to_stdout or (sys.stdout.seekable() and not sys.stdout.isatty())
    with progress("Tagging", size or None, shown=to_file and not typed) as advance:

        def opened(path: str) -> Reader:
            source = Source(path, encoding, chunk_size=CHUNK, progress=advance)
            return detect.open_reader(source, choices)

        first = opened(paths[0])
        named = None if in_place and first.output != "slash" else output
        format = output_format or detect.output_format(named, first)
        if tagset is not None and format == "conllu":
            raise ValueError("CoNLL-U has its own column for UPOS; drop --tagset")
        if format == "parquet":
            require("pyarrow", "Parquet")
        target = batch_tagger.target(format, confidence, force, in_place)
        try:
            tag_files(batch_tagger, first, paths[1:], opened, output, target, jobs)
        except WouldLoseError as error:
            raise WouldLoseError(
                f"writing to {output} would {error}; choose another name, or add --force"
            ) from None
        except OSError as error:  # for a closed pipe, Typer would exit with status 1
            if not is_closed_pipe(error):
                raise
            discard_output()
