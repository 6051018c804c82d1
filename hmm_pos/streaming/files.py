"""The flow from input files to one output: read a batch, tag it, and write it."""

import codecs
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from hmm_pos._util.arguments import require_package
from hmm_pos.annotation.table import Part
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import Adder, Batch, Reader, Target, WouldLoseError, Writer
from hmm_pos.formats.core.in_place import LineKeeper, is_utf8
from hmm_pos.formats.core.record_ids import RecordIds
from hmm_pos.formats.core.rows import without_empty
from hmm_pos.formats.core.source import Source, extension
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.writers import file_writer, shared_writer
from hmm_pos.streaming import output
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.output import Write

TaggedBatch = tuple[Writer, Batch, Part]
Task = Callable[[], TaggedBatch]
_ADDABLE = {"source", "lemma", "tag", "upos", "feats", "known", "probability"}


def tag_into_one(job: Job, paths: list[str], destination: Path | None, threads: int) -> None:
    """Tag the files into one output. None is standard output."""
    in_place = output.is_in_place(destination, paths)
    if not in_place:
        output.check_not_an_input(destination, paths, job.target.force)
    opened: dict[str, Reader] = {}  # readers that cannot be opened again, or need not be
    traits, shapes, good = job.target.inputs, set(), []
    for path in paths:
        with job.leaving_out(path):
            if len(paths) == 1 or not Source(path).is_file:
                opened[path] = job.open(path)
            reader = opened.get(path) or _previewed(job, path)
            traits |= reader.traits
            shapes.add(_table_shape(reader))
            good.append(path)
    if not good:
        return
    readers = (opened.pop(path) if path in opened else job.open(path) for path in good)
    first = next(readers)
    name = "" if destination is None or (in_place and first.output != "slash") else destination
    target = target_for(job, replace(job.target, inputs=traits), str(name), first)
    target = replace(
        target,
        names_sources=len(paths) > 1 or job.reads_folders,
        only_copy=in_place and not target.force,
        adds_columns=target.adds_columns and (target.format == "jsonl" or len(shapes) == 1),
    )
    with (
        job.leaving_out(good[0]) if len(paths) == 1 else nullcontext(),
        _opened(destination, first, target, in_place) as write,
    ):
        write_in_order(tasks_of(job, chain([first], readers), target), write, threads)
        if target.only_copy and job.report.n_bad_records:
            raise WouldLoseError("lose its bad records")
        job.report.tagged += good


def _table_shape(reader: Reader) -> object:
    """Equal for tables that can stand under one another; None for any other input."""
    layout = reader.layout if isinstance(reader, TableReader) else None
    return layout and (layout.width, tuple(layout.names), layout.marked_up)


def _previewed(job: Job, path: str) -> Reader:
    """A spent reader. A job that keeps going reads it all, so that a bad file leaves no trace."""
    reader = job.open(path, is_preview=True)
    if job.keeps_going:
        deque(reader.batches(), maxlen=0)
    reader.source.close()
    return reader


def target_for(job: Job, target: Target, name: str, first: Reader) -> Target:
    """The target of an output of this name, with its format and columns settled."""
    adds_columns = target.chosen is None or _ADDABLE.issuperset(target.chosen)
    format = target.format or detect.output_format(name, first, adds_columns)
    if target.phrases and not target.format and extension(name) in ("", ".txt"):
        format = "tsv"
    if target.phrases and format not in ("tsv", "csv"):
        raise ValueError("phrases are written as tsv or csv; choose one with --output-format")
    if format == "conllu" and (job.tagger.tag_column != "tag" or target.chosen):
        flag = "--columns" if target.chosen else "--tagset"
        raise ValueError(f"CoNLL-U has columns of its own, UPOS among them; drop {flag}")
    if format == "treetagger" and "lemma" not in target.layers and not target.chosen:
        raise ValueError("this model has no lemmas; give --output-format vrt")
    if format == "parquet":
        require_package("pyarrow", "Parquet")
    unfilled = () if "texts" in target.inputs else ("start", "end")
    layers = [name for name in target.layers if name not in unfilled]
    return replace(target, format=format, layers=layers, adds_columns=adds_columns)


def write_in_order(tasks: Iterable[Task], write: Write, threads: int) -> None:
    """Run the tasks of one output, and write what their writers make of the results."""
    previous = Writer()

    def write_batch(tagged: TaggedBatch) -> None:
        nonlocal previous
        writer, batch, part = tagged
        if writer is not previous and (ending := previous.end(last=False)):
            write(ending)
        write(writer(batch, part if isinstance(writer, Adder) else without_empty(part)))
        previous = writer

    run_in_order(tasks, write_batch, threads, starts_alone=True)
    if ending := previous.end(last=True):
        write(ending)


def tasks_of(job: Job, readers: Iterable[Reader], target: Target) -> Iterator[Task]:
    """Read the inputs of one output, and give the call that tags each batch."""

    def task(writer: Writer, batch: Batch, tag: Callable[[], Part]) -> Task:
        return lambda: (writer, batch, tag())

    # Files that change format share one writer, so that their sentences are numbered through.
    shared: Writer | None = None
    doc, is_empty, ids = 0, True, RecordIds("ids" in target.inputs)
    for reader in readers:
        writer = file_writer(reader, target)
        if writer is None:
            writer = shared = shared or shared_writer(target)
        elif isinstance(writer, Adder) and writer.may_be_present and reader.source.is_file:
            writer.present = _columns_present(job, reader, writer)
        is_checked = False
        for batch, tag in job.pending(reader, writer):
            is_checked = is_checked or job.check_script(batch, reader.source.name)
            if batch.ids is not None and writer is shared:
                batch = batch._replace(ids=ids.filled(batch.ids, reader.source))
            yield task(writer, batch._replace(doc=doc, source=reader.source.name), tag)
            doc, is_empty = doc + len(batch.ids or ()), False
        if "records" not in reader.traits:  # the whole file is one document
            doc += 1
    if shared and is_empty:  # an empty output still needs its header or schema
        yield task(shared, Batch(), partial(job.tagger.tag, Batch(), shared.columns))


def _columns_present(job: Job, reader: Reader, writer: Adder) -> set[str]:
    """Which of the writer's columns the file has already, cell for cell.

    This reads the file an extra time, because a hand correction may be in its last row.
    """
    again = job.open(reader.source.path, is_preview=True)
    equal: set[tuple[str, object]] | None = None
    for batch in again.batches(in_full=True):
        found = writer.equals(batch, job.tagger.tag(batch, writer.columns))
        equal = found if equal is None else equal & found
        if not any(name.startswith("tag") for name, _ in equal):
            again.source.close()
            return set()
    return {name for name, _ in equal or ()}


def byte_order_mark(first: Reader, target: Target, is_copy: bool = False) -> bytes:
    """The input's mark, in a copy and in CSV: Excel needs the one that it wrote."""
    is_kept = first.source.start == codecs.BOM_UTF8 and (is_copy or target.format == "csv")
    return codecs.BOM_UTF8 * is_kept


@contextmanager
def _opened(path: Path | None, first: Reader, target: Target, in_place: bool) -> Iterator[Write]:
    """Gives the function that writes. Unless `target.force`, an existing file loses nothing."""
    source, writer = first.source, file_writer(first, target) if in_place else None
    is_copy = writer is not None and writer.copies_input
    if is_copy and target.only_copy and not is_utf8(source):
        raise WouldLoseError("change its encoding to UTF-8")
    may_replace, is_text = target.force or is_copy, target.format != "parquet"
    with output.writing(path, may_replace, is_text) as write:
        if not output.is_standard_output(path):
            write(byte_order_mark(first, target, is_copy))
        if is_copy:
            keeper = LineKeeper(Source(source.path, source.encoding))
            yield lambda content: write(keeper(content))
            write(keeper.rest())
        else:
            yield write
