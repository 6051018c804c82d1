"""`hmm-pos review`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.progress import counted, progress
from hmm_pos.formats.core.source import extension
from hmm_pos.formats.table.dialects import Csv, SheetTabs
from hmm_pos.formats.untagged import has_tags
from hmm_pos.streaming.output import check_output, is_standard_output, open_output, writing_to

from ..sources import NLTK_PREFIX, Reading, read_texts
from . import flags
from .console import print_table, say

_MAX_RIVALS = 3  # other tags shown for a word
_MIN_PROBABILITY = 0.01  # of a rival, which is shown with two decimals


@flags.group("options", flags.TRAINING)
@flags.with_reading
def review(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="Untagged text, or else a tagged corpus."),
    ],
    model: flags.ModelName = None,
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
    check_output(output, chain(files, [model]), force, "sheet")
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
    _write(_sentence_rows(chosen), output)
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


def _sentence_rows(sentences: Iterable[tuple[int, list[Any]]]) -> Iterator[Sequence[str]]:
    """A header, and then a row for each token of the numbered sentences."""
    yield "sentence", "word", "tag", "probability", "rivals"
    for number, tokens in sentences:
        for token in tokens:
            rivals = [
                f"{tag} {chance:.2f}"
                for tag, chance in token.alternatives.items()
                if tag != token.tag and chance >= _MIN_PROBABILITY
            ]
            chance = f"{token.probability:.4f}"
            yield str(number), token.word, token.tag, chance, ", ".join(rivals[:_MAX_RIVALS])
        yield ()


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
    text = (Csv() if extension(str(output)) == ".csv" else SheetTabs()).table(rows)
    if not (is_standard_output(output) or text.isascii()):
        text = "\ufeff" + text  # without a byte-order mark, Excel misreads UTF-8
    with open_output(output) as file, writing_to(file, str(output), True, file.isatty()) as write:
        write(text.encode("utf-8", "surrogatepass"))
