"""The flow from input files to one output: read a batch, tag it, and write it."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from hmm_pos._util.progress import progress
from hmm_pos.annotation.table import Part
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats.core.base import Adder, Batch, Reader, Target, WouldLoseError, Writer
from hmm_pos.formats.core.listing import File
from hmm_pos.formats.core.record_ids import RecordIds
from hmm_pos.formats.core.rows import as_attribute, without_empty
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.writers import file_writer, shared_writer
from hmm_pos.streaming import output
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.output import Write

TaggedBatch = tuple[Writer, Batch, Part]
Task = Callable[[], TaggedBatch]


def tag_into_one(job: Job, files: list[File], destination: Path | None, threads: int) -> None:
    """Tag the files into one output. None is standard output."""
    paths, is_printed = [file.path for file in files], output.is_standard_output(destination)
    is_one_file = len(paths) == 1 and paths != ["-"]
    in_place = is_one_file and not is_printed and output.same_file(destination, paths[0])
    if not in_place:
        output.check_output(destination, paths, job.target.force)
    # A progress bar would garble typed input, or results that may reach the same terminal.
    is_typed = "-" in paths and sys.stdin.isatty()
    to_file = not is_printed or (sys.stdout.seekable() and not sys.stdout.isatty())
    size = sum(file.size for file in files)
    with progress("Tagging", size or None, shown=to_file and not is_typed) as job.advance:
        try:
            _tag(job, paths, destination, in_place, threads)
        except WouldLoseError as error:
            raise WouldLoseError(
                f"writing to {destination} would {error}; choose another name, or add --force"
            ) from None


def _tag(
    job: Job, paths: list[str], destination: Path | None, in_place: bool, threads: int
) -> None:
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
    target = job.target_for(str(name), first, traits)
    target = replace(
        target,
        names_sources=len(paths) > 1 or job.reads_folders,
        only_copy=in_place and not target.force,
        adds_columns=target.adds_columns and (target.format == "jsonl" or len(shapes) == 1),
    )
    with job.leaving_out(good[0]) if len(paths) == 1 else nullcontext():
        writer = file_writer(first, target) if in_place else None
        is_copy = writer is not None and writer.copies_input
        with output.opened(destination, first, target, is_copy) as write:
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


def write_in_order(tasks: Iterable[Task], write: Write, threads: int) -> None:
    """Run the tasks of one output, and write what their writers make of the results."""
    previous = Writer()

    def end(last: bool) -> None:
        if ending := b"</text>\n" if previous.in_element else previous.end(last):
            write(ending)

    def write_batch(tagged: TaggedBatch) -> None:
        nonlocal previous
        writer, batch, part = tagged
        if writer is not previous:
            end(last=False)
            if writer.in_element:
                write(f'<text source="{as_attribute(batch.source)}">\n'.encode())
        write(writer(batch, part if isinstance(writer, Adder) else without_empty(part)))
        previous = writer

    run_in_order(tasks, write_batch, threads, starts_alone=True)
    end(last=True)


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
        for batch, tag in job.tagger.pending(reader, writer):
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
