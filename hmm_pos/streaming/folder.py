"""Tagging into a folder: an output for each input, which is either complete or absent."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from hmm_pos._util.atomic import check_writable, staged
from hmm_pos._util.progress import progress
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats import detect
from hmm_pos.formats.core import compression
from hmm_pos.formats.core.source import MARKUP_FORMATS
from hmm_pos.streaming.files import (
    Kind,
    Task,
    Write,
    byte_order_mark,
    target_for,
    tasks_of,
    write_in_order,
)
from hmm_pos.streaming.inputs import Input
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.output import same_file, writing_to

_LARGE = 1 << 21  # bytes; a file of this size has work for all the threads
_GROUP = 1 << 18  # bytes of small files that a thread takes at once
_PACKED = (*compression.ENDINGS, ".parquet", ".spacy")  # these may hold far more than their size
_TEMPORARY = re.compile(r"\.hmm-pos-([0-9a-f]{8}-)[0-9a-f]+\.tmp")
# Without a named format, a file's output is like it, and so has its extension; but for these.
_OTHER_FORMAT = dict.fromkeys([*MARKUP_FORMATS, ".mrg", ".spacy", ".export"], "slash")
_OTHER_FORMAT[".json"] = "jsonl"


T = TypeVar("T")


class Work(NamedTuple):
    """What one output is made of."""

    mark: bytes  # the byte-order mark, if any
    tasks: Iterable[Task]
    is_text: bool


class Pair(NamedTuple):
    input: Input
    output: str


def tag_into_folder(job: Job, pairs: list[Pair], threads: int) -> None:
    """Tag each input that has no output yet, or each one if forced."""
    todo = list(_unfinished(job, pairs))
    with progress("Tagging", sum(pair.input.size for pair in todo)) as job.advance:
        small = (pair for pair in todo if pair.input.size < _LARGE)
        groups = (partial(_tag_group, job, group) for group in _groups(small))
        run_in_order(groups, lambda _: None, threads)
        for pair in todo:
            if pair.input.size >= _LARGE:
                _stream(job, pair, threads)


def paired(inputs: list[Input], paths: list[str], folder: str, format: str) -> list[Pair]:
    """Each input with its output, placed in `folder` as the input is below all `paths`."""
    folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    root = os.path.join(os.path.commonpath([*map(os.path.abspath, folders)]), "")
    by_name = {os.path.abspath(input.path)[len(root) :]: input for input in inputs}
    os.makedirs(folder, exist_ok=True)
    if len({name.lower() for name in by_name}) < len(by_name) and _ignores_case(folder):
        raise ValueError(
            f"some inputs' names differ only in case, which {folder} cannot tell apart"
        )
    return sorted(
        Pair(input, os.path.join(folder, _output_name(name, format)))
        for name, input in by_name.items()
    )


def _output_name(name: str, format: str) -> str:
    """A name that no other input's output can have, whichever other inputs there are."""
    if format == "parquet":
        return name + ".parquet"
    bare = name[: len(name) - len(compression.ending(name))]
    return bare + _added_extension(bare, format) + name[len(bare) :]


def _added_extension(name: str, format: str) -> str:
    stem, own = os.path.splitext(name)
    format = format or _OTHER_FORMAT.get(own.lower(), "")
    if format:
        return detect.OUTPUT_FORMATS[format]
    # "a.html.txt" must make way for the output of "a.html".
    return own if own and _added_extension(stem, "") == own else ""


def _ignores_case(folder: str) -> bool:
    with NamedTemporaryFile(prefix=".Case", dir=folder) as file:
        return os.path.exists(os.path.join(folder, os.path.basename(file.name).swapcase()))


def _unfinished(job: Job, pairs: list[Pair]) -> Iterator[Pair]:
    """The pairs that are still to do, once the leftovers of a killed run have been deleted."""
    inputs = {os.path.abspath(pair.input.path) for pair in pairs}
    by_folder: dict[str, tuple[set[str], dict[str, str]]] = {}
    for pair in pairs:
        folder, name = os.path.split(pair.output)
        if folder not in by_folder:
            os.makedirs(folder, exist_ok=True)
            names = set(os.listdir(folder))
            leftovers = {match[0]: match[1] for match in map(_TEMPORARY.fullmatch, names) if match}
            by_folder[folder] = names, leftovers
        names, leftovers = by_folder[folder]
        for leftover in [x for x, owner in leftovers.items() if owner == _label(name)]:
            os.unlink(os.path.join(folder, leftover))
        if name not in names:
            yield pair
            continue
        if os.path.abspath(pair.output) in inputs or same_file(pair.output, pair.input.path):
            raise ValueError(
                f"writing to {pair.output} would destroy that input; name another folder"
            )
        status = os.stat(pair.output)
        if job.target.force or (pair.input.size and not status.st_size):  # as after a power cut
            check_writable(pair.output)
            yield pair
            continue
        job.report.skipped.append(pair.input.path)
        if status.st_mtime_ns < pair.input.modified:
            job.report.outdated.append(pair.input.path)
            job.say(f"{pair.output} is older than {pair.input.path}; delete it, or add --force")


def _label(name: str) -> str:
    """What tells the hidden file of this output from those that other jobs are writing."""
    return f"{crc32(os.fsencode(name)):08x}-"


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

    def render(_: Pair, work: Work) -> tuple[bytes, bool]:
        parts = [work.mark]
        write_in_order(work.tasks, parts.append, 1)
        return b"".join(parts), work.is_text

    def save(pair: Pair, rendered: tuple[bytes, bool]) -> None:
        with _new_output(job, pair, rendered[1]) as write:
            write(rendered[0])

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
        with _new_output(job, pair, work.is_text) as write:
            write(work.mark)
            write_in_order(work.tasks, write, threads)


def _work(job: Job, pair: Pair) -> Work:
    reader = job.open(pair.input.path)
    kinds = {Kind.of(reader)}
    target = target_for(job, pair.output, reader, kinds)
    if target.format == "parquet":  # the folder will be read as one table, so it has one schema
        anything = {Kind(True, True, True, True, None)} if job.mixes_extensions else set()
        target = target_for(job, pair.output, reader, kinds | anything, names_sources=True)
    tasks = tasks_of(job, [reader], target, kinds)
    return Work(byte_order_mark(reader, target), tasks, target.format != "parquet")


@contextmanager
def _new_output(job: Job, pair: Pair, is_text: bool) -> Iterator[Write]:
    """Gives the function that writes. The output gets its name only once it is complete.

    It is not synced to the disk, which would take longer than tagging a small file.
    """
    name = os.path.basename(pair.output)
    with (
        staged(pair.output, pair.output, _label(name)) as file,
        writing_to(file, name, is_text) as write,
    ):
        yield write
    job.report.tagged.append(pair.input.path)
