"""What is to be done with each input, and what has become of the inputs so far."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Lock

from hmm_pos._util.arguments import require_package
from hmm_pos._util.errors import FormatError
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import InputTraits, Reader, ReadOptions, Target
from hmm_pos.formats.core.source import CHUNK, Source, extension
from hmm_pos.formats.writers import output_format
from hmm_pos.streaming.batches import BatchTagger
from hmm_pos.streaming.record import BadRecords
from hmm_pos.streaming.scripts import ScriptCheck

_BAD_NAME = errno.ENAMETOOLONG, errno.EINVAL  # Windows gives the second
_MOST_RECORDED = 100  # bad records of a file that a later run names again; it counts the others


@dataclass
class TaggingReport:
    """What became of the inputs of `tag_files`.

    Attributes:
        tagged: The files that were tagged.
        skipped: The files whose outputs were done already.
        outdated: The files that had changed since an earlier run, and so were redone.
        bad_files: The files that `keep_going` left out.
        n_bad_records: How many records `keep_going` left out.
    """

    tagged: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    bad_files: list[str] = field(default_factory=list)
    n_bad_records: int = 0


@dataclass
class Job:
    """Threads may share a job. `target.format` is "" where it is to follow from the files."""

    tagger: BatchTagger
    options: ReadOptions
    encoding: str | None
    target: Target
    keeps_going: bool
    say: Callable[[str], object]
    reads_folders: bool  # so the inputs may be of many kinds, and only some may have columns
    check_script: ScriptCheck
    advance: Callable[[int], object] = lambda size: None  # told of the bytes that are read
    report: TaggingReport = field(default_factory=TaggingReport)
    # By input: how many bad records it has, and the first few, as in an `Entry`.
    bad_records: dict[str, tuple[int, BadRecords]] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    @property
    def settings(self) -> object:
        """All but the input that decides an output."""
        flags = {name: value for name, value in vars(self.options).items() if value}
        columns = self.target.chosen, "probability" in self.target.layers
        if self.target.phrases:
            flags["phrases"] = self.target.phrases.pattern.text
            flags["count"] = self.target.counts_phrases
        if self.target.keeps_tags:
            flags["lemmas_only"] = True
        return self.tagger.settings, flags, self.encoding, self.target.format, columns

    def open(self, path: str, is_preview: bool = False) -> Reader:
        """A reader for the file. A preview shows no progress, and reports no bad records."""
        source = Source(path, self.encoding, chunk_size=CHUNK)
        source.progress, source.say = (_ignore, _ignore) if is_preview else (self.advance, self.say)
        if self.keeps_going:
            source.on_bad_record = _ignore if is_preview else self._note_bad_record
        options = self.options
        if self.reads_folders and (options.word_column or options.text_column or options.select):
            plain = replace(options, word_column=None, text_column=None, id_column=None, select=())
            format = options.format or detect.format_of(source, plain)
            if format in detect.MARKUP_FORMATS:
                options = replace(plain, format=format, select=options.select)
            elif options.format or format in detect.WITH_COLUMNS:
                options = replace(options, select=())
            else:
                options = plain
        return detect.open_reader(source, options)

    def target_for(self, name: str, first: Reader, inputs: InputTraits) -> Target:
        """The target of an output of this name, with its format and columns settled."""
        target = self.target
        format = target.format or output_format(name, first, target.adds_columns)
        if target.phrases and not target.format and extension(name) in ("", ".txt"):
            format = "tsv"
        if target.phrases and format not in ("tsv", "csv"):
            raise ValueError("phrases are written as tsv or csv; choose one with --output-format")
        if format == "conllu" and (self.tagger.tag_column != "tag" or target.chosen):
            flag = "--columns" if target.chosen else "--tagset"
            raise ValueError(f"CoNLL-U has columns of its own, UPOS among them; drop {flag}")
        if format == "treetagger" and "lemma" not in target.layers and not target.chosen:
            raise ValueError("this model has no lemmas; give --output-format vrt")
        if format == "parquet":
            require_package("pyarrow", "Parquet")
        layers = [x for x in target.layers if "texts" in inputs or x not in ("start", "end")]
        return replace(target, format=format, layers=layers, inputs=inputs)

    @contextmanager
    def leaving_out(self, path: str) -> Iterator[None]:
        """If the job keeps going, report this file's error instead of raising it."""
        try:
            yield
        except (FormatError, OSError) as error:
            is_unreadable = isinstance(error, OSError)
            # An error such as a full disk is no fault of this file, but a name too long is.
            is_its_fault = getattr(error, "filename", path) == path
            if not (self.keeps_going and (is_its_fault or getattr(error, "errno", 0) in _BAD_NAME)):
                raise
            problem = f"{path}: {getattr(error, 'strerror', '')}" if is_unreadable else error
            with self._lock:
                self.report.bad_files.append(path)
                self.say(f"Left out {problem}")

    def _note_bad_record(self, error: FormatError) -> None:
        with self._lock:
            self.report.n_bad_records += 1
            count, first = self.bad_records.get(error.file, (0, ()))
            first = (*first, (error.line, error.problem))[:_MOST_RECORDED]
            self.bad_records[error.file] = count + 1, first
            self.say(f"Left out a record of {error}")


def _ignore(_: object) -> None:
    pass
