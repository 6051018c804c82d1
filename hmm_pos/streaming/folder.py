"""Tagging into a folder: an output for each input, which is either complete or absent."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from zlib import crc32

from hmm_pos._util.atomic import check_writable, staged
from hmm_pos._util.errors import FormatError
from hmm_pos._util.progress import progress
from hmm_pos.annotation.threads import run_in_order
from hmm_pos.formats import detect, file_types
from hmm_pos.formats.core import compression
from hmm_pos.formats.core.base import InputTraits, Reader, Target, in_groups
from hmm_pos.formats.core.listing import File
from hmm_pos.formats.core.source import extension
from hmm_pos.streaming import record
from hmm_pos.streaming.files import tasks_of, write_in_order
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.output import byte_order_mark, writing_to
from hmm_pos.streaming.record import Entry, digest, file_digest

_LARGE = 1 << 21  # bytes; a file of this size has work for all the threads
_TINY = 1 << 12  # bytes; smaller files mostly hold the GIL, so that threads would slow them
_GROUP = 1 << 18  # bytes of small files that a thread takes at once
_PACKED = (*compression.ENDINGS, ".parquet", ".spacy")  # these may hold far more than their size
_ANY_INPUT: InputTraits = frozenset({"texts", "records", "ids", "string ids"})
_TEMPORARY = re.compile(r"\.hmm-pos-([0-9a-f]{8}-)[0-9a-f]+\.tmp")


class Pair(NamedTuple):
    input: File
    output: str
    entry: Entry  # the output's entry in the record, as far as it is known before tagging


class OutputFolder:
    """A job's outputs, which are placed in `folder` as the `inputs` are below all `paths`."""

    def __init__(self, job: Job, inputs: list[File], paths: list[str], folder: str) -> None:
        self._job, self._inputs, self._paths, self._folder = job, inputs, paths, folder
        self._mixes_extensions = len({extension(file.path) for file in inputs}) > 1

    def fill(self, share: tuple[int, int], threads: int) -> None:
        """Tag each input of this share whose output is not done yet, or each one if forced."""
        job, folder = self._job, self._folder
        with record.claiming(folder, share) as name, record.appending(folder, name) as self._add:
            todo = list(self._unfinished(self._pairs()[share[0] :: share[1]]))
            with progress("Tagging", sum(pair.input.size for pair in todo)) as job.advance:
                small = [pair for pair in todo if pair.input.size < _LARGE]
                groups = in_groups(small, lambda pair: pair.input.size + 1024, _GROUP)
                tasks = (partial(self._tag_group, group, 1) for group in groups)
                are_tiny = sum(pair.input.size for pair in small) < _TINY * len(small)
                run_in_order(tasks, lambda _: None, 1 if are_tiny else threads, starts_alone=True)
                self._tag_group([pair for pair in todo if pair.input.size >= _LARGE], threads)
            for pair in todo if (bad := set(job.report.bad_files)) else ():
                if pair.input.path in bad and os.path.isfile(pair.output):  # it would be stale
                    os.unlink(pair.output)

    def _pairs(self) -> list[Pair]:
        folder, format = self._folder, self._job.target.format
        folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in self._paths)
        root = os.path.join(os.path.commonpath([*map(os.path.abspath, folders)]), "")
        by_name = {os.path.abspath(input.path)[len(root) :]: input for input in self._inputs}
        if len({name.lower() for name in by_name}) < len(by_name) and _ignores_case(folder):
            raise ValueError(
                f"some inputs' names differ only in case, which {folder} cannot tell apart"
            )

        @cache
        def way_to(parent: str) -> str:
            ends = os.path.realpath(parent), os.path.realpath(folder)
            is_one_drive = len({os.path.splitdrive(end)[0] for end in ends}) == 1
            return os.path.relpath(*ends) if is_one_drive else ends[0]

        pairs, settings = [], digest(self._job.settings)
        for name, input in sorted(by_name.items()):
            name, (parent, file) = _output_name(name, format), os.path.split(input.path)
            place = digest((way_to(parent), file))
            entry = Entry(name.replace(os.sep, "/"), "", place, "", settings)
            pairs.append(Pair(input, os.path.join(folder, name), entry))
        return pairs

    def _unfinished(self, pairs: list[Pair]) -> Iterator[Pair]:
        """The pairs that are still to do. An output that we must not replace is an error."""
        entries, contents_of = record.entries_of(self._folder), cache(_contents)
        identities = {input.identity for input in self._inputs}
        for pair in pairs:
            parent, name = os.path.split(output := pair.output)
            names, leftovers = contents_of(parent)
            for leftover in leftovers.get(_label(name), ()):  # a killed run left it
                os.unlink(os.path.join(parent, leftover))
            if name.casefold() not in names or not os.path.exists(output):
                yield pair
                continue
            identity = File.of(output, os.stat(output)).identity
            if identity is None:
                raise ValueError(f"{output} is not a file; move it, or name another folder")
            if identity in identities:
                raise ValueError(f"writing to {output} would destroy an input; name another folder")
            if self._job.target.force or not self._is_done(pair, entries[pair.entry.output]):
                check_writable(output)
                yield pair

    def _is_done(self, pair: Pair, entries: list[Entry]) -> bool:
        """Whether an output is this input's. If not, it must be that of its earlier content."""
        job, path = self._job, pair.input.path
        written, content = file_digest(pair.output), self._content_digest(pair.input)
        ours = [entry for entry in entries if entry.written == written]
        alike = [entry for entry in ours if entry.settings == pair.entry.settings]
        if done := next((entry for entry in alike if content and entry.content == content), None):
            if done.n_bad_records and not job.keeps_going:
                return False  # tagging it again gives the error
            job.report.skipped.append(path)
            job.report.n_bad_records += done.n_bad_records
            for line, problem in done.bad_records:
                job.say(f"Left out a record of {FormatError(path, line, problem)}")
            return True
        if any(entry.place == pair.entry.place for entry in alike):
            job.report.outdated.append(path)
            return False
        problem = (
            f"was made from another input than {path}" if alike
            else "was made with another model or other flags" if ours
            else "has changed since it was written" if entries
            else "is not in the folder's record of outputs"
        )  # fmt: skip
        raise ValueError(f"{pair.output} {problem}; name another folder, delete it, or add --force")

    def _content_digest(self, input: File) -> str:
        """The digest of an input, with its name if the output has that. "" for a pipe."""
        content = file_digest(input.path) if input.identity else ""
        is_parquet = self._job.target.format == "parquet"
        columns = self._job.target.chosen or ("source", "id") * is_parquet
        if not content or not ("source" in columns or is_parquet):
            return content
        has_string_ids = is_parquet and "id" in columns and self._mixes_extensions
        return digest((content, input.path, has_string_ids))

    def _tag_group(self, pairs: list[Pair], threads: int) -> None:
        """Tag the files, taking all of them through each step before the next.

        That keeps the step's code and tables in the processor's cache.
        """
        for _ in zip_longest(*(self._steps(pair, threads) for pair in pairs)):
            pass

    def _steps(self, pair: Pair, threads: int) -> Iterator[None]:
        """Tag one file. A small one is held in memory, and pauses after each step."""
        job, path, name = self._job, pair.input.path, os.path.basename(pair.output)
        with job.leaving_out(path):
            content = self._content_digest(pair.input)  # first, so that a later edit is noticed
            reader = job.open(path)
            target = self._target(pair, reader)
            tasks = tasks_of(job, [reader], target)
            parts = [byte_order_mark(reader, target)]
            if pair.input.size <= _GROUP and not path.lower().endswith(_PACKED):
                remembered = list(map(cache, tasks))  # reads the file
                yield
                for task in remembered:
                    task()
                yield
                write_in_order(remembered, parts.append, 1)
                yield
            # The output is not synced to the disk, which takes longer than tagging a small file.
            with staged(pair.output, pair.output, _label(name)) as file:
                with writing_to(file, name, target.format != "parquet") as write:
                    write(b"".join(parts))
                    write_in_order(tasks, write, threads)  # a small file has no tasks left
                file.flush()
                n_bad, bad = job.bad_records.pop(path, (0, ()))
                entry = pair.entry._replace(written=file_digest(file.name), content=content)
                self._add(entry._replace(n_bad_records=n_bad, bad_records=bad))
            job.report.tagged.append(path)

    def _target(self, pair: Pair, reader: Reader) -> Target:
        target = self._job.target_for(pair.output, reader, reader.traits)
        if target.format != "parquet":
            return target
        # The folder will be read as one table, so all its files have the same columns.
        traits = _ANY_INPUT if self._mixes_extensions else reader.traits
        return replace(self._job.target_for(pair.output, reader, traits), names_sources=True)


def _output_name(name: str, format: str) -> str:
    """A name that no other input's output can have, whichever other inputs there are."""
    if format == "parquet":
        return name + ".parquet"
    bare = name[: len(name) - len(compression.ending(name))]
    return bare + _added_extension(bare, format) + name[len(bare) :]


def _added_extension(name: str, format: str) -> str:
    stem, ending = os.path.splitext(name)
    format = format or file_types.BY_EXTENSION.get(ending.lower(), file_types.FileType()).written_as
    if format:
        return detect.OUTPUT_FORMATS[format]
    # "a.html.txt" must make way for the output of "a.html".
    return ending if ending and _added_extension(stem, "") == ending else ""


def _ignores_case(folder: str) -> bool:
    with NamedTemporaryFile(prefix=".Case", dir=folder) as file:
        return os.path.exists(os.path.join(folder, os.path.basename(file.name).swapcase()))


def _contents(folder: str) -> tuple[set[str], dict[str, list[str]]]:
    """Make a folder, and give its names, and by label its temporary files."""
    os.makedirs(folder, exist_ok=True)
    names, leftovers = os.listdir(folder), dict[str, list[str]]()
    for match in filter(None, map(_TEMPORARY.fullmatch, names)):
        leftovers.setdefault(match[1], []).append(match[0])
    return set(map(str.casefold, names)), leftovers


def _label(name: str) -> str:
    """What tells the temporary file of this output from those that other shares are writing."""
    return f"{crc32(os.fsencode(name)):08x}-"
