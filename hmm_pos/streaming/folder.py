"""Tagging into a folder: an output for each input, which is either complete or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest

from hmm_pos._util.atomic import staged
from hmm_pos._util.progress import progress
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats.core import compression
from hmm_pos.formats.core.base import InputTraits, Reader, Target, in_groups
from hmm_pos.formats.core.listing import File
from hmm_pos.streaming import record
from hmm_pos.streaming.files import byte_order_mark, target_for, tasks_of, write_in_order
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.output import Write, writing_to
from hmm_pos.streaming.plan import Pair, content_digest, label, paired, unfinished

_LARGE = 1 << 21  # bytes; a file of this size has work for all the threads
_GROUP = 1 << 18  # bytes of small files that a thread takes at once
_PACKED = (*compression.ENDINGS, ".parquet", ".spacy")  # these may hold far more than their size
_ANY_INPUT: InputTraits = frozenset({"texts", "records", "ids", "string ids"})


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
            groups = in_groups(small, lambda pair: pair.input.size + 1024, _GROUP)
            tasks = (partial(_tag_group, job, group, 1) for group in groups)
            run_in_order(tasks, lambda _: None, threads, starts_alone=True)
            _tag_group(job, [pair for pair in todo if pair.input.size >= _LARGE], threads)
        for pair in todo if (bad := set(job.report.bad_files)) else ():
            if pair.input.path in bad and os.path.isfile(pair.output):  # it would be stale
                os.unlink(pair.output)


def _tag_group(job: Job, pairs: list[Pair], threads: int) -> None:
    """Tag the files, taking all of them through each step before the next.

    That keeps the step's code and tables in the processor's cache.
    """
    for _ in zip_longest(*(_steps(job, pair, threads) for pair in pairs)):
        pass


def _steps(job: Job, pair: Pair, threads: int) -> Iterator[None]:
    """Tag one file. A small one is held in memory, and pauses after each step."""
    with job.leaving_out(pair.input.path):
        content = content_digest(
            job, pair.input
        )  # first, so that an edit meanwhile shows next time
        reader = job.open(pair.input.path)
        target = _target(job, pair, reader)
        tasks = tasks_of(job, [reader], target)
        parts = [byte_order_mark(reader, target)]
        if pair.input.size <= _GROUP and not pair.input.path.lower().endswith(_PACKED):
            remembered = list(map(cache, tasks))  # reads the file
            yield
            for task in remembered:
                task()
            yield
            write_in_order(remembered, parts.append, 1)
            yield
        with _new_output(job, pair, content, target.format != "parquet") as write:
            write(b"".join(parts))
            write_in_order(tasks, write, threads)  # a small file has no tasks left


def _target(job: Job, pair: Pair, reader: Reader) -> Target:
    target = target_for(job, replace(job.target, inputs=reader.traits), pair.output, reader)
    if target.format != "parquet":
        return target
    # The folder will be read as one table, so all its files have the same columns.
    traits = _ANY_INPUT if job.mixes_extensions else reader.traits
    target = replace(job.target, inputs=traits, names_sources=True)
    return target_for(job, target, pair.output, reader)


@contextmanager
def _new_output(job: Job, pair: Pair, content: str, is_text: bool) -> Iterator[Write]:
    """Gives the function that writes. The output gets its name only once it is complete.

    It is not synced to the disk, which would take longer than tagging a small file.
    """
    name = os.path.basename(pair.output)
    with staged(pair.output, pair.output, label(name)) as file:
        with writing_to(file, name, is_text) as write:
            yield write
        file.flush()
        n_bad, bad = job.bad_records.pop(pair.input.path, (0, ()))
        entry = pair.entry._replace(written=record.file_digest(file.name), content=content)
        job.add_entry(entry._replace(n_bad_records=n_bad, bad_records=bad))
    job.report.tagged.append(pair.input.path)
