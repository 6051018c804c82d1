"""Tagging into a folder: an output for each input, which is either complete or absent."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple, TypeVar

from hmm_pos._util.atomic import staged
from hmm_pos._util.progress import progress
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats.core import compression
from hmm_pos.formats.core.listing import File
from hmm_pos.streaming import record
from hmm_pos.streaming.files import (
    Kind,
    Task,
    Write,
    byte_order_mark,
    target_for,
    tasks_of,
    write_in_order,
)
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.output import writing_to
from hmm_pos.streaming.plan import Pair, content_digest, label, paired, unfinished

_LARGE = 1 << 21  # bytes; a file of this size has work for all the threads
_GROUP = 1 << 18  # bytes of small files that a thread takes at once
_PACKED = (*compression.ENDINGS, ".parquet", ".spacy")  # these may hold far more than their size

T = TypeVar("T")


class Work(NamedTuple):
    """What one output is made of."""

    content: str  # the digest of the input
    mark: bytes  # the byte-order mark, if any
    tasks: Iterable[Task]
    is_text: bool


def tag_into_folder(
    job: Job,
    inputs: list[File],
    paths: list[str],
    folder: str,
    share: tuple[int, int],
    threads: int,
) -> None:
    """Tag each input of this share whose output is not done yet, or each one if forced."""
    with record.claiming(folder, share) as name, record.appending(folder, name) as job.add_entry:
        pairs = paired(job, inputs, paths, folder)[share[0] :: share[1]]
        todo = list(unfinished(job, pairs, inputs, folder))
        with progress("Tagging", sum(pair.input.size for pair in todo)) as job.advance:
            small = (pair for pair in todo if pair.input.size < _LARGE)
            groups = (partial(_tag_group, job, group) for group in _groups(small))
            run_in_order(groups, lambda _: None, threads, starts_alone=True)
            for pair in todo:
                if pair.input.size >= _LARGE:
                    _stream(job, pair, threads)
        for pair in todo if (bad := set(job.report.bad_files)) else ():
            if pair.input.path in bad and os.path.isfile(pair.output):  # it would be stale
                os.unlink(pair.output)


def _groups(pairs: Iterator[Pair]) -> Iterator[list[Pair]]:
    group, size = [], 0
    for pair in pairs:
        group.append(pair)
        if (size := size + pair.input.size + 1024) >= _GROUP:
            yield group
            group, size = [], 0
    yield group


def _tag_group(job: Job, pairs: list[Pair]) -> None:
    """Tag small files, taking all of them through each step before the next.

    That keeps the step's code and tables in the processor's cache.
    """

    def each(step: Callable[[Pair, Any], T], values: dict[Pair, Any]) -> dict[Pair, T]:
        results = {}
        for pair, value in values.items():
            with job.leaving_out(pair.input.path):
                results[pair] = step(pair, value)
        return results

    def read(pair: Pair, _: None) -> Work:
        work = _work(job, pair)
        return work._replace(tasks=list(work.tasks))

    def tag(_: Pair, work: Work) -> Work:
        return work._replace(tasks=[_done(task()) for task in work.tasks])

    def render(_: Pair, work: Work) -> tuple[Work, bytes]:
        parts = [work.mark]
        write_in_order(work.tasks, parts.append, 1)
        return work._replace(tasks=()), b"".join(parts)

    def save(pair: Pair, rendered: tuple[Work, bytes]) -> None:
        with _new_output(job, pair, rendered[0]) as write:
            write(rendered[1])

    for are_long, some in groupby(pairs, _may_be_long):
        if are_long:
            for pair in some:
                _stream(job, pair, 1)
        else:
            each(save, each(render, each(tag, each(read, dict.fromkeys(some)))))


def _done(result: T) -> Callable[[], T]:
    return lambda: result


def _may_be_long(pair: Pair) -> bool:
    return pair.input.size > _GROUP or pair.input.path.lower().endswith(_PACKED)


def _stream(job: Job, pair: Pair, threads: int) -> None:
    with job.leaving_out(pair.input.path):
        work = _work(job, pair)
        with _new_output(job, pair, work) as write:
            write(work.mark)
            write_in_order(work.tasks, write, threads)


def _work(job: Job, pair: Pair) -> Work:
    content = content_digest(job, pair.input)  # first, so that an edit meanwhile shows next time
    reader = job.open(pair.input.path)
    kinds = {Kind.of(reader)}
    target = target_for(job, pair.output, reader, kinds)
    if target.format == "parquet":  # the folder will be read as one table, so it has one schema
        anything = {Kind(True, True, True, True, None)} if job.mixes_extensions else set()
        target = target_for(job, pair.output, reader, kinds | anything, names_sources=True)
    tasks = tasks_of(job, [reader], target, kinds)
    return Work(content, byte_order_mark(reader, target), tasks, target.format != "parquet")


@contextmanager
def _new_output(job: Job, pair: Pair, work: Work) -> Iterator[Write]:
    """Gives the function that writes. The output gets its name only once it is complete.

    It is not synced to the disk, which would take longer than tagging a small file.
    """
    name = os.path.basename(pair.output)
    with staged(pair.output, pair.output, label(name)) as file:
        with writing_to(digesting := _Digesting(file), name, work.is_text) as write:
            yield write
        n_bad, bad = job.bad_records.pop(pair.input.path, (0, ()))
        written = digesting.digest.hexdigest()[:32]
        known = pair.entry._replace(written=written, content=work.content)
        job.add_entry(known._replace(n_bad_records=n_bad, bad_records=bad))
    job.report.tagged.append(pair.input.path)


class _Digesting:
    """A file that keeps a digest of what is written to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.flush, self.digest = file, file.flush, sha256()

    def write(self, content: bytes) -> int:
        self.digest.update(content)
        return self._file.write(content)
