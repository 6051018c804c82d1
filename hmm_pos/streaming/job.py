"""What is to be done with each input, and what has become of the inputs so far."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Lock

from hmm_pos._util.errors import FormatError
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import Reader, ReadOptions, Target
from hmm_pos.formats.core.source import CHUNK, Source
from hmm_pos.streaming.batches import BatchTagger


@dataclass
class TaggingReport:
    """The inputs of `tag_files`, by what became of them."""

    tagged: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # their outputs were there already
    outdated: list[str] = field(default_factory=list)  # skipped, but newer than their outputs
    bad_files: list[str] = field(default_factory=list)
    n_bad_records: int = 0


@dataclass
class Job:
    """Threads may share a job. `target.format` is "" where it is to follow from the files."""

    tagger: BatchTagger
    options: ReadOptions
    encoding: str
    target: Target
    keeps_going: bool
    say: Callable[[str], object]
    reads_folders: bool  # so the inputs may be of many kinds, and only some may have columns
    mixes_extensions: bool
    advance: Callable[[int], object] = lambda size: None  # told of the bytes that are read
    report: TaggingReport = field(default_factory=TaggingReport)
    _lock: Lock = field(default_factory=Lock)

    def open(self, path: str, is_preview: bool = False) -> Reader:
        """A reader for the file. A preview shows no progress, and reports no bad records."""
        on_bad_record = (lambda error: None) if is_preview else self._note_bad_record
        source = Source(
            path,
            self.encoding,
            chunk_size=CHUNK,
            progress=(lambda size: None) if is_preview else self.advance,
            on_bad_record=on_bad_record if self.keeps_going else None,
        )
        options = self.options
        if self.reads_folders and (options.word_column or options.text_column):
            plain = replace(options, word_column=None, text_column=None, id_column=None)
            if not (options.format or detect.format_of(source, plain) in detect.WITH_COLUMNS):
                options = plain
        return detect.open_reader(source, options)

    @contextmanager
    def leaving_out(self, path: str) -> Iterator[None]:
        """If the job keeps going, report this file's error instead of raising it."""
        try:
            yield
        except (FormatError, OSError) as error:
            is_unreadable = isinstance(error, OSError)
            # An error such as a full disk is no fault of this file.
            if not self.keeps_going or getattr(error, "filename", path) != path:
                raise
            problem = f"{path}: {getattr(error, 'strerror', '')}" if is_unreadable else error
            with self._lock:
                self.report.bad_files.append(path)
                self.say(f"Left out {problem}")

    def _note_bad_record(self, error: FormatError) -> None:
        with self._lock:
            self.report.n_bad_records += 1
            self.say(f"Left out a record of {error}")
