"""Tagging into a folder: where each output goes, and which outputs are still to be made."""

import os
import re
from collections.abc import Iterator
from functools import cache
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from zlib import crc32

from hmm_pos._util.atomic import check_writable
from hmm_pos.formats import detect, file_types
from hmm_pos.formats.core import compression
from hmm_pos.formats.core.listing import File
from hmm_pos.streaming.job import Job
from hmm_pos.streaming.record import Entry, digest, entries_of, file_digest

_TEMPORARY = re.compile(r"\.hmm-pos-([0-9a-f]{8}-)[0-9a-f]+\.tmp")


class Pair(NamedTuple):
    input: File
    output: str
    entry: Entry  # the output's entry in the record, as far as it is known before tagging


def paired(job: Job, inputs: list[File], paths: list[str], folder: str) -> list[Pair]:
    """Each input with its output, placed in `folder` as the input is below all `paths`."""
    folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    root = os.path.join(os.path.commonpath([*map(os.path.abspath, folders)]), "")
    by_name = {os.path.abspath(input.path)[len(root) :]: input for input in inputs}
    if len({name.lower() for name in by_name}) < len(by_name) and _ignores_case(folder):
        raise ValueError(
            f"some inputs' names differ only in case, which {folder} cannot tell apart"
        )

    @cache
    def way_to(parent: str) -> str:
        ends = os.path.realpath(parent), os.path.realpath(folder)
        is_one_drive = len({os.path.splitdrive(end)[0] for end in ends}) == 1
        return os.path.relpath(*ends) if is_one_drive else ends[0]

    pairs, settings = [], digest(job.settings)
    for name, input in sorted(by_name.items()):
        name, (parent, file) = _output_name(name, job.target.format), os.path.split(input.path)
        entry = Entry(name.replace(os.sep, "/"), "", digest((way_to(parent), file)), "", settings)
        pairs.append(Pair(input, os.path.join(folder, name), entry))
    return pairs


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


def unfinished(job: Job, pairs: list[Pair], inputs: list[File], folder: str) -> Iterator[Pair]:
    """The pairs that are still to do. An output that we must not replace is an error."""
    entries, identities = entries_of(folder), {input.identity for input in inputs} - {None}
    contents_of = cache(_contents)
    for pair in pairs:
        parent, name = os.path.split(pair.output)
        names, leftovers = contents_of(parent)
        for leftover in leftovers.get(label(name), ()):  # a killed run left it
            os.unlink(os.path.join(parent, leftover))
        if name.casefold() not in names or not os.path.exists(pair.output):
            yield pair
            continue
        identity = File.of(pair.output, os.stat(pair.output)).identity
        if identity in identities:
            raise ValueError(
                f"writing to {pair.output} would destroy an input; name another folder"
            )
        if identity is None:
            raise ValueError(f"{pair.output} is not a file; move it, or name another folder")
        if job.target.force or not _is_done(job, pair, entries[pair.entry.output]):
            check_writable(pair.output)
            yield pair


def _contents(folder: str) -> tuple[set[str], dict[str, list[str]]]:
    """Make a folder, and give its names, and by label its temporary files."""
    os.makedirs(folder, exist_ok=True)
    names, leftovers = os.listdir(folder), dict[str, list[str]]()
    for match in filter(None, map(_TEMPORARY.fullmatch, names)):
        leftovers.setdefault(match[1], []).append(match[0])
    return set(map(str.casefold, names)), leftovers


def label(name: str) -> str:
    """What tells the temporary file of this output from those that other shares are writing."""
    return f"{crc32(os.fsencode(name)):08x}-"


def content_digest(job: Job, input: File) -> str:
    """The digest of an input, with its name if the output has that. "" for a pipe."""
    content = file_digest(input.path) if input.identity else ""
    is_parquet = job.target.format == "parquet"
    columns = job.target.chosen or ("source", "id") * is_parquet
    if not content or not ("source" in columns or is_parquet):
        return content
    # In Parquet, the type of the ids depends on the mix of inputs.
    return digest((content, input.path, is_parquet and "id" in columns and job.mixes_extensions))


def _is_done(job: Job, pair: Pair, entries: list[Entry]) -> bool:
    """Whether an output is this input's. If it is not, it must be that of its earlier content."""
    written, content = file_digest(pair.output), content_digest(job, pair.input)
    ours = [entry for entry in entries if entry.written == written]
    alike = [entry for entry in ours if entry.settings == pair.entry.settings]
    if done := next((entry for entry in alike if content and entry.content == content), None):
        if done.n_bad_records and not job.keeps_going:
            return False  # tagging it again gives the error
        job.note_done(pair.input.path, done)
        return True
    if any(entry.place == pair.entry.place for entry in alike):
        job.report.outdated.append(pair.input.path)
        return False
    problem = (
        f"was made from another input than {pair.input.path}" if alike
        else "was made with another model or other flags" if ours
        else "has changed since it was written" if entries
        else "is not in the folder's record of outputs"
    )  # fmt: skip
    raise ValueError(f"{pair.output} {problem}; name another folder, delete it, or add --force")
