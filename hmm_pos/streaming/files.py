"""The flow from input files to one output: read a batch, tag it, and write it."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from hmm_pos.annotation.table import Part
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import Adder, Batch, Reader, Target, WouldLoseError, Writer
from hmm_pos.formats.core.in_place import LineKeeper, is_utf8
from hmm_pos.formats.core.record_ids import RecordIds
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.writers import new_writer, own_writer
from hmm_pos.streaming import output
from hmm_pos.streaming.batches import BatchTagger

TaggedBatch = tuple[Writer, Batch, Part]


def tag_files(
    tagger: BatchTagger,
    first: Reader,
    other_paths: list[str],
    open_reader: Callable[[str], Reader],
    destination: Path | None,
    target: Target,
    threads: int = 1,
) -> None:
    """Tag the `first` file and then the others, each opened in its turn, into one destination."""
    ids = RecordIds(first.has_ids and _any_has_own_ids(first, other_paths))
    readers = chain([first], map(open_reader, other_paths))
    in_place = output.is_in_place(destination, [first.source.path, *other_paths])
    with _opened(destination, first, target, in_place) as write:
        previous = Writer()

        def write_batch(tagged: TaggedBatch) -> None:
            nonlocal previous
            writer, batch, part = tagged
            if writer is not previous:
                write(previous.end(last=False))
            write(writer(batch, part))
            previous = writer

        run_in_order(_tasks(tagger, readers, target, ids), write_batch, threads)
        write(previous.end(last=True))


def _tasks(
    tagger: BatchTagger, readers: Iterable[Reader], target: Target, ids: RecordIds
) -> Iterator[Callable[[], TaggedBatch]]:
    def task(writer: Writer, batch: Batch, tag: Callable[[], Part]) -> Callable[[], TaggedBatch]:
        return lambda: (writer, batch, tag())

    # Files that change format share one writer, so that their sentences are numbered through.
    shared: Writer | None = None
    has_ids, doc, is_empty = None, 0, True
    for reader in readers:
        writer = own_writer(reader, target)
        if writer is None:
            if has_ids not in (None, reader.has_ids):
                problem = "records and other input cannot share an output; tag them apart"
                raise reader.source.error(None, problem)
            has_ids = reader.has_ids
            writer = shared = shared or new_writer(target, reader.has_ids)
        elif isinstance(writer, Adder) and writer.may_be_present and reader.source.is_file:
            writer.present = _columns_present(tagger, reader, writer)
        for batch, tag in tagger.pending(reader, writer):
            if batch.ids is not None and writer is shared:
                batch = batch._replace(ids=ids.filled(batch.ids, reader.source))
            yield task(writer, batch._replace(doc=doc), tag)
            doc, is_empty = doc + len(batch.ids or ()), False
        if not reader.has_ids:  # the whole file is one document
            doc += 1
    if shared and is_empty:  # an empty output still needs its header or schema
        yield task(shared, Batch(), partial(tagger.tag, Batch(), shared.columns))


def _any_has_own_ids(first: Reader, other_paths: list[str]) -> bool:
    sources = (Source(path, first.source.encoding) for path in other_paths)
    readers = (detect.open_reader(source, first.options) for source in sources if source.is_file)
    return any(reader.has_own_ids for reader in chain([first], readers))


def _columns_present(tagger: BatchTagger, reader: Reader, writer: Adder) -> set[str]:
    """Which of the writer's columns the file has already, cell for cell.

    This reads the file an extra time, because a hand correction may be in its last row.
    """
    again = detect.open_reader(Source(reader.source.path, reader.source.encoding), reader.options)
    if isinstance(again, TableReader):  # the fast path would leave the quotes on the cells
        again.keeps_blocks = True
    equal: set[tuple[str, object]] | None = None
    for batch in again.batches():
        found = writer.equals(batch, tagger.tag(batch, writer.columns))
        equal = found if equal is None else equal & found
        if not any(name.startswith("tag") for name, _ in equal):
            again.source.close()
            return set()
    return {name for name, _ in equal or ()}


@contextmanager
def _opened(
    path: Path | None, first: Reader, target: Target, in_place: bool
) -> Iterator[Callable[[bytes], None]]:
    """Gives the function that writes. Unless `target.force`, an existing file loses nothing."""
    source, writer = first.source, own_writer(first, target) if in_place else None
    is_copy = writer is not None and writer.copies_input
    if is_copy and target.only_copy and not is_utf8(source):
        raise WouldLoseError("change its encoding to UTF-8")
    may_replace, is_text = target.force or is_copy, target.format != "parquet"
    with output.writing(path, may_replace, is_text) as write:
        is_csv_file = target.format == "csv" and not output.is_standard_output(path)
        if source.start == codecs.BOM_UTF8 and (is_copy or is_csv_file):
            write(codecs.BOM_UTF8)  # Excel needs the byte-order mark that it wrote
        if is_copy:
            keeper = LineKeeper(Source(source.path, source.encoding))
            yield lambda content: write(keeper(content))
            write(keeper.rest())
        else:
            yield write
