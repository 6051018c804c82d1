"""`hmm-pos review`."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.escaping import printable
from hmm_pos._util.progress import counted, progress
from hmm_pos.formats.core.source import extension
from hmm_pos.formats.table.sheet import sentence_rows, sheet
from hmm_pos.formats.untagged import has_tags
from hmm_pos.streaming.output import is_standard_output, open_output

from ..sources import NLTK_PREFIX, Reading, read_texts
from . import flags, guard
from .console import print_table, say

_CORRECTED = "a file that may hold your corrections"  # as any existing output may


@flags.group("options", flags.TRAINING)
@flags.with_reading
def review(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="Untagged text, or else a tagged corpus."),
    ],
    model: flags.Model = None,
    n: Annotated[
        int, typer.Option("--number", "-n", min=1, help="How many sentences or errors to list.")
    ] = 50,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A TSV or CSV file to write."),
    ] = None,
    input_format: Annotated[
        str | None, typer.Option(help="Read this format as `tag` does, ignoring any tags.")
    ] = None,
    folds: Annotated[
        int, typer.Option(metavar="K", min=2, help="How many parts to cut a tagged corpus into.")
    ] = 10,
    force: flags.Force = False,
    *,
    reading: Reading,
    options: dict[str, Any],
) -> None:
    """Pick the sentences most worth correcting, or list a tagged corpus's likely errors."""
    files = (file for source in sources for file in reading.files(source))
    guard.check_output(output, chain(files, [model]), lambda _: _CORRECTED, force)
    if input_format is None and _are_tagged(sources, reading):
        inherited = hmm_pos.load(model).options.to_json() if model and not options else {}
        options = inherited | flags.training_options(options, reading)
        with progress("Sentences", None) as advance:
            sentences = counted(reading.read(sources), advance)
            errors = hmm_pos.likely_errors(sentences, n, folds, **options)
        _list_errors(errors, output)
        return
    if options:
        raise ValueError("training options are for a tagged corpus; a saved model keeps its own")
    tagger = hmm_pos.load(model)
    texts = read_texts(sources, input_format, reading.encoding, reading.word_column)
    with progress("Reading", None) as advance:
        chosen = hmm_pos.worth_correcting(tagger, counted(texts, advance), n)
    _write(sentence_rows(chosen), output)
    if not is_standard_output(output):
        say(
            f"Wrote {output}: {len(chosen):,} sentences. Correct its tag column, and train on it "
            "together with your corpus."
        )


def _are_tagged(sources: list[str], reading: Reading) -> bool:
    if reading.format or reading.column:
        return True
    kinds = {
        file.startswith(NLTK_PREFIX) or has_tags(file, reading.encoding, reading.word_column): file
        for source in sources
        for file in reading.files(source)
    }
    if len(kinds) > 1:
        raise ValueError(f"{kinds[True]} has tags and {kinds[False]} has none; review them apart")
    return True in kinds


def _list_errors(found: Sequence[Any], output: Path | None) -> None:
    header = ["file", "line", "word", "tag", "suggestion", "probability", "context"]
    rows = [
        [
            *((s.file, str(s.line)) if s.file else ("", f"sentence {s.sentence + 1}")),
            *(s.word, s.tag, s.suggestion, f"{s.probability:.2f}", s.context),
        ]
        for s in found
    ]
    if output is None and sys.stdout.isatty():
        print_table([heading.title() for heading in header], rows, left=len(header))
    else:
        _write([header, *rows], output)
    if not (found and is_standard_output(output)):
        say(f"Found {len(found):,} likely errors.")


def _write(rows: Iterable[Sequence[str]], output: Path | None) -> None:
    text = sheet(rows, extension(str(output)) == ".csv")
    if is_standard_output(output):
        text = printable(text, keep="\t\n") if sys.stdout.isatty() else text
    elif not text.isascii():
        text = "\ufeff" + text  # without a byte-order mark, Excel misreads UTF-8
    with open_output(output) as file:
        file.write(text.encode("utf-8", "surrogatepass"))
