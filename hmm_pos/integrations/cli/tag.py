"""`hmm-pos tag`."""

import gzip
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.atomic import replacing
from hmm_pos.formats.corpus import format_of
from hmm_pos.formats.source import PIECE, Piece, Source

from . import flags
from .console import progress, refuse_overwriting, require, same_file

_INPUT_OF_CORPUS_FORMAT = {"conllu": "conllu", "columns": "vertical", "slash": "text"}
_OUTPUT_OF_INPUT = {"conllu": "conllu", "vertical": "tsv"}
_OUTPUT_OF_CORPUS_FORMAT = {"conllu": "conllu", "columns": "tsv"}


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
            metavar="text|tokens|vertical|conllu",
            help="Raw text, a tokenised sentence per line, a token per line, or CoNLL-U. "
            "By default, from the extension, or else text.",
        ),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option(
            metavar="slash|tsv|conllu|jsonl",
            help="By default, from the output's extension, or else like the input.",
        ),
    ] = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each tag's probability.")
    ] = False,
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Lines of a word and the tags it may take.")
    ] = None,
    tagset: flags.Tagset = None,
    lang: Annotated[str, typer.Option(help="spaCy's code for the language of raw text.")] = "en",
    encoding: flags.Encoding = "utf-8",
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, max=256, help="Processes to use.")
    ] = 1,
) -> None:
    """Tag text, writing each sentence as soon as it is complete."""
    from . import inputs, outputs
    from .job import Job

    chunk_size = Source.chunk_size if jobs == 1 else PIECE  # each hand-over to a worker costs
    sources = [Source(file, encoding, chunk_size) for file in files or ["-"]]
    formats = [input_format or _input_format(source) for source in sources]
    if formats[0] not in inputs.LAYOUTS:
        raise not_one_of("input format", input_format, inputs.LAYOUTS)
    output_format = output_format or _output_format(output, formats[0])
    if output_format not in outputs.FORMATS:
        raise not_one_of("output format", output_format, outputs.FORMATS)
    if tagset is not None and output_format == "conllu":
        raise ValueError("CoNLL-U has its own column for UPOS; drop --tagset")
    if "text" in formats:
        require("spacy", "raw text", ", or give tokenised text with --input-format tokens")
    if model is None and lang not in ("en", "xx"):
        raise ValueError(f"the bundled model is English; for --lang {lang}, give a --model too")
    refuse_overwriting(output, [model, lexicon])
    replaced = [source.path for source in sources if same_file(output, source.path)]
    if replaced and "conllu" in formats and output_format != "conllu":
        refuse_overwriting(output, replaced)
    if output is None and any(same_file("/dev/stdout", source.path) for source in sources):
        raise ValueError("the output is redirected into an input; to replace a file, use -o")
    sizes = [os.path.getsize(source.path) for source in sources if source.path != "-"]

    tagger = hmm_pos.load(model)
    if lexicon is not None:
        entries = hmm_pos.read_lexicon(lexicon, encoding=encoding)
        try:
            tagger = tagger.with_lexicon(entries)
        except ValueError as error:
            raise hmm_pos.FormatError(str(lexicon), None, str(error)) from None
    tagger.tag([], tagset)  # refuses a wrong tag set before any input is read
    to_terminal = output is None and sys.stdout.isatty()
    job = Job(tagger, output_format, tagset, confidence, lang, to_terminal, replaced)

    def tasks() -> Iterator[tuple[Source, str, Piece]]:
        # A bar would garble what is typed, or results that may reach the same terminal.
        typed = not files and sys.stdin.isatty()
        to_file = output is not None or (sys.stdout.seekable() and not to_terminal)
        with progress("Tagging", sum(sizes) or None, shown=to_file and not typed) as advance:
            for source, format in zip(sources, formats, strict=True):
                for piece in source.pieces(inputs.LAYOUTS[format], advance):
                    yield source, format, piece

    try:
        with ExitStack() as stack:
            write = _writer(output, stack)
            if jobs > 1:
                from .workers import run_in_workers

                run_in_workers(job, tasks(), write, jobs)
            else:
                for task in tasks():
                    write(job(*task))
    except BrokenPipeError:  # the reader has all it wants, as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _input_format(source: Source) -> str:
    format = _INPUT_OF_CORPUS_FORMAT.get(format_of(source.path))
    if format is None:
        raise source.error(
            None, "cannot tell which cells to tag; save them one to a line, and give --input-format"
        )
    return format


def _output_format(output: Path | None, input_format: str) -> str:
    if Source(str(output)).extension == ".jsonl":
        return "jsonl"
    if format_of(str(output)) == "csv":
        raise ValueError(f"cannot write CSV to {output}; name it .tsv, which spreadsheets open too")
    by_name = _OUTPUT_OF_CORPUS_FORMAT.get(format_of(str(output)))
    return by_name or _OUTPUT_OF_INPUT.get(input_format, "slash")


def _writer(output: Path | None, stack: ExitStack) -> Callable[[bytes], None]:
    stream: Any = sys.stdout.buffer
    if output is not None and str(output) != "-":
        stream = stack.enter_context(replacing(output))
        if output.suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))

    def write(content: bytes) -> None:
        stream.write(content)
        if stream is sys.stdout.buffer:
            stream.flush()

    return write
