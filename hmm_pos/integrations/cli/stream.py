"""The flow of `hmm-pos tag`: readers' batches, through the job, to writers and the output."""

import gzip
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from hmm_pos.display.escaping import printable
from hmm_pos.formats import detect
from hmm_pos.formats.base import Adder, Batch, Reader, Tagged, Target, Writer
from hmm_pos.formats.source import Source

from .console import open_output
from .job import Job, Joined


def tag_readers(
    readers: Iterable[Reader], target: Target, job: Job, jobs: int, output: Path | None
) -> None:
    """Only the words go to the job. What surrounds them waits here, in order."""
    waiting: deque[tuple[Writer, Batch]] = deque()
    previous = Writer()

    def tasks() -> Iterator[tuple[Batch, str | None, bool]]:
        new = None  # shared by the files, so that sentences are numbered through
        has_ids = None
        for reader in readers:
            writer = reader.writer(target)
            if writer is None:
                if has_ids not in (None, reader.has_ids):
                    problem = "records and other input cannot share an output; tag them apart"
                    raise reader.source.error(None, problem)
                has_ids = reader.has_ids
                writer = new = new or detect.new_writer(target, reader.has_ids)
            elif isinstance(writer, Adder) and writer.may_be_present and reader.source.is_file:
                writer.present = _present(reader, writer, job)
            for batch in reader.batches():
                waiting.append((writer, batch))
                work = Batch() if writer.only_copies else Batch(batch.words, batch.texts)
                yield work, writer.joiner(batch), writer.layers

    def finish(result: Tagged | Joined) -> None:
        nonlocal previous
        writer, batch = waiting.popleft()
        gap = "" if writer is previous else previous.end(last=False)
        text = writer(batch, result) if isinstance(result, Tagged) else writer.joined(batch, result)
        write(gap + text)
        previous = writer

    with _writing(output) as write:
        if jobs > 1:
            from .workers import run_in_workers

            run_in_workers(job, tasks(), finish, jobs)
        else:
            for task in tasks():
                finish(job(*task))
        write(previous.end(last=True))


def _present(reader: Reader, writer: Adder, job: Job) -> set[str]:
    """Which of our columns the file has already. One correction, however late, rules one out."""
    again = detect.open_reader(Source(reader.source.path, reader.source.encoding), reader.choices)
    equal: set[tuple[str, object]] | None = None
    for batch in again.batches():
        found = writer.equals(batch, job.tagged(batch, writer.layers))
        equal = found if equal is None else equal & found
        if not any(name.startswith("tag") for name, _ in equal):
            return set()
    return {name for name, _ in equal or ()}


@contextmanager
def _writing(output: Path | None) -> Iterator[Callable[[str], None]]:
    with ExitStack() as stack:
        file: Any = stack.enter_context(open_output(output))
        stream, is_terminal = file, file.isatty()
        if output is not None and output.suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))

        def write(text: str) -> None:
            text = printable(text, keep="\t\n") if is_terminal else text
            stream.write(text.encode(errors="backslashreplace"))  # JSON can hold half a character
            file.flush()

        yield write
