"""The flow of `hmm-pos tag`: readers' batches, through the job, to writers and the output."""

import gzip
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any

from hmm_pos._util.escaping import printable
from hmm_pos.annotation.table import Part
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import Adder, Batch, Reader, Target, Writer
from hmm_pos.formats.core.record_ids import RecordIds
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.writers import new_writer, own_writer

from .job import Job

Task = tuple[Writer, Batch, Callable[[], Part]]
_SURROGATE = re.compile(b"\xed[\xa0-\xbf]")


def tag_readers(
    readers: Iterable[Reader],
    target: Target,
    job: Job,
    jobs: int,
    write: Callable[[bytes], None],
    ids: RecordIds,
) -> None:
    previous = Writer()

    def finish(writer: Writer, batch: Batch, tagged: Callable[[], Part]) -> None:
        nonlocal previous
        if writer is not previous:
            write(previous.end(last=False))
        write(writer(batch, tagged()))
        previous = writer

    if jobs > 1:
        _in_threads(_tasks(readers, target, job, ids), finish, jobs)
    else:
        for task in _tasks(readers, target, job, ids):
            finish(*task)
    write(previous.end(last=True))


def _tasks(readers: Iterable[Reader], target: Target, job: Job, ids: RecordIds) -> Iterator[Task]:
    new: Writer | None = None  # shared by the files, so that sentences are numbered through
    has_ids, doc, is_empty = None, 0, True
    for reader in readers:
        writer = own_writer(reader, target)
        if writer is None:
            if has_ids not in (None, reader.has_ids):
                problem = "records and other input cannot share an output; tag them apart"
                raise reader.source.error(None, problem)
            has_ids = reader.has_ids
            writer = new = new or new_writer(target, reader.has_ids)
        elif isinstance(writer, Adder) and writer.may_be_present and reader.source.is_file:
            writer.present = _present(reader, writer, job)
        for batch, tagged in job.tasks(reader, writer):
            if batch.ids is not None and writer is new:
                batch = batch._replace(ids=ids.filled(batch.ids, reader.source))
            yield writer, batch._replace(doc=doc), tagged
            doc, is_empty = doc + len(batch.ids or ()), False
        doc += not reader.has_ids
    if new and is_empty:  # a header or a schema is still due
        yield new, Batch(), partial(job.tagged, Batch(), new.columns)


def _in_threads(tasks: Iterator[Task], finish: Callable[..., None], jobs: int) -> None:
    """Writing has its own thread, as reading may wait for someone who waits for an answer."""
    from concurrent.futures import Future, ThreadPoolExecutor

    def after(earlier: Future[None] | None, *task: Any) -> None:
        if earlier:
            earlier.result()  # nothing is written after a failure
        finish(*task)

    taggers, scribe = ThreadPoolExecutor(jobs), ThreadPoolExecutor(1)
    waiting: deque[Future[None]] = deque()
    try:
        for writer, batch, tagged in tasks:
            earlier = waiting[-1] if waiting else None
            waiting.append(
                scribe.submit(after, earlier, writer, batch, taggers.submit(tagged).result)
            )
            while waiting and (len(waiting) > 2 * jobs or waiting[0].done()):
                waiting.popleft().result()
        for future in waiting:
            future.result()
    finally:
        for pool in taggers, scribe:
            pool.shutdown(cancel_futures=True)


def _present(reader: Reader, writer: Adder, job: Job) -> set[str]:
    """Which of our columns the file has already. One correction, however late, rules one out."""
    again = detect.open_reader(Source(reader.source.path, reader.source.encoding), reader.choices)
    if isinstance(again, TableReader):  # a grid's cells would still have their quotes
        again.keeps_blocks = True
    equal: set[tuple[str, object]] | None = None
    for batch in again.batches():
        found = writer.equals(batch, job.tagged(batch, writer.columns))
        equal = found if equal is None else equal & found
        if not any(name.startswith("tag") for name, _ in equal):
            again.source.close()
            return set()
    return {name for name, _ in equal or ()}


@contextmanager
def writing(
    opened: AbstractContextManager[Any], is_gzip: bool, is_text: bool
) -> Iterator[Callable[[bytes], None]]:
    with ExitStack() as stack:
        file: Any = stack.enter_context(opened)
        stream, is_terminal = file, file.isatty()
        if is_terminal and not is_text:
            raise ValueError("Parquet is not for a terminal; name a file with -o")
        if is_gzip:
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))

        def write(content: bytes) -> None:
            # JSON can hold half a character.
            if is_terminal or (is_text and b"\xed" in content and _SURROGATE.search(content)):
                text = content.decode("utf-8", "surrogatepass")
                text = printable(text, keep="\t\n") if is_terminal else text
                content = text.encode(errors="backslashreplace")
            stream.write(content)
            file.flush()

        yield write
