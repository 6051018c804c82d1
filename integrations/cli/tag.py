"""`hmm-pos tag`."""

import codecs
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from os.path import getsize
from pathlib import Path
from typing import Annotated

import typer

import hmm_pos
from hmm_pos._util.arguments import not_one_of
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import Reader, ReadOptions, Target, WouldLoseError
from hmm_pos.formats.core.record_ids import RecordIds
from hmm_pos.formats.core.source import CHUNK, Source
from hmm_pos.formats.lexicon import lexicon_of

from . import flags, guard
from .console import discard_output, is_closed_pipe, open_output, progress, require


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
    encoding: flags.Encoding = "utf-8",
    lexicon_encoding: Annotated[str, typer.Option(help="The same, of the lexicon.")] = "utf-8",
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
    from .job import Job
    from .stream import tag_readers

    if input_format not in (None, *detect.INPUT_FORMATS):
        raise not_one_of("input format", input_format, detect.INPUT_FORMATS)
    if output_format not in (None, *detect.OUTPUT_FORMATS):
        raise not_one_of("output format", output_format, detect.OUTPUT_FORMATS)
    if word_column and text_column:
        raise ValueError("a file has either words or texts; drop --word-column or --text-column")
    if model is None and lang not in (None, "en", "xx"):
        raise ValueError(f"the bundled model is English; for --lang {lang}, give a --model too")
    paths = files or ["-"]
    size = sum(getsize(path) for path in paths if path != "-")
    to_stdout = guard.is_standard_output(output)
    in_place = (
        not to_stdout and len(paths) == 1 and paths != ["-"] and guard.same_file(output, paths[0])
    )
    guard.check_output(output, [] if in_place else [*paths, model, lexicon], lambda _: None, force)

    tagger = hmm_pos.load(model)
    if lexicon is not None:
        source = Source(str(lexicon), lexicon_encoding, encoding_flag="--lexicon-encoding")
        entries = lexicon_of(source)
        try:
            tagger = tagger.with_lexicon(entries)
        except ValueError as error:
            problem = f"{error} (a column of lemmas needs a header row: word, tag, lemma)"
            raise hmm_pos.FormatError(str(lexicon), None, problem) from None
    job = Job(tagger, tagset, lines, lang)
    layers = [*tagger.layers.choose(None), "flags"] + ["probability"] * confidence
    markup = output_format == "treetagger"
    if markup and "lemma" not in layers:
        raise ValueError(
            "this model has no lemmas; give --output-format tsv, or train on a corpus that has them"
        )
    choices = ReadOptions(
        input_format, None, word_column, text_column, id_column, lines, markup, tagging=True
    )

    # A bar would garble what is typed, or results that may reach the same terminal.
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
        only_copy = in_place and not force
        labels, column = set(job.labels()), tagger.conllu_column
        target = Target(format, layers, labels, column, force, only_copy)
        ids = RecordIds(first.has_ids and _any_has_own_ids(first, paths[1:]))
        try:
            with _output(output, first, target, in_place) as write:
                readers = chain([first], map(opened, paths[1:]))
                tag_readers(readers, target, job, jobs, write, ids)
        except WouldLoseError as error:
            raise WouldLoseError(
                f"writing to {output} would {error}; choose another name, or add --force"
            ) from None
        except OSError as error:  # Typer would end with status 1
            if not is_closed_pipe(error):
                raise
            discard_output()


def _any_has_own_ids(first: Reader, others: list[str]) -> bool:
    sources = (Source(path, first.source.encoding) for path in others)
    readers = (detect.open_reader(source, first.choices) for source in sources if source.is_file)
    return any(reader.has_own_ids for reader in chain([first], readers))


@contextmanager
def _output(
    path: Path | None, first: Reader, target: Target, in_place: bool
) -> Iterator[Callable[[bytes], None]]:
    """Gives the function that writes. Without --force, it loses nothing of an existing file."""
    from hmm_pos.formats.core.in_place import LineKeeper, is_utf8
    from hmm_pos.formats.writers import own_writer

    from .stream import writing

    source, writer = first.source, own_writer(first, target) if in_place else None
    is_copy = writer is not None and writer.copies_input
    if is_copy and target.only_copy and not is_utf8(source):
        raise WouldLoseError("change its encoding to UTF-8")
    must_equal = path is not None and guard.holds_something(path) and not (target.force or is_copy)
    opened = guard.unchanged(path) if path and must_equal else open_output(path)
    is_gzip = path is not None and path.suffix.lower() == ".gz"
    with writing(opened, is_gzip, is_text=target.format != "parquet") as write:
        is_csv_file = target.format == "csv" and not guard.is_standard_output(path)
        if source.start == codecs.BOM_UTF8 and (is_copy or is_csv_file):
            write(codecs.BOM_UTF8)  # Excel needs the byte-order mark that it wrote
        if is_copy:
            keeper = LineKeeper(Source(source.path, source.encoding))
            yield lambda content: write(keeper(content))
            write(keeper.rest())
        else:
            yield write
