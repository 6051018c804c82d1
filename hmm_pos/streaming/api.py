"""`tag_files`: all that `hmm-pos tag` does, for Python."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.progress import warn
from hmm_pos.annotation.threads import check_threads
from hmm_pos.formats import detect
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.listing import File, files_in
from hmm_pos.formats.corpus import PathLike
from hmm_pos.streaming import record
from hmm_pos.streaming.batches import BatchLemmatizer, BatchTagger, WordTokenizer
from hmm_pos.streaming.files import tag_into_one
from hmm_pos.streaming.folder import OutputFolder
from hmm_pos.streaming.job import Job, TaggingReport
from hmm_pos.streaming.output import is_standard_output
from hmm_pos.streaming.scripts import ScriptCheck
from hmm_pos.tagger import Tagger, engine_of


def tag_files(
    tagger: Tagger,
    inputs: PathLike | Iterable[PathLike],
    output: PathLike | None = None,
    *,
    input_format: str | None = None,
    output_format: str | None = None,
    columns: Sequence[str] | None = None,
    word_column: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    select: Sequence[str] | None = None,
    lines: bool = False,
    lemmas_only: bool = False,
    phrases: str | bool = False,
    count: bool = False,
    confidence: bool = False,
    tagset: str | None = None,
    encoding: str | None = None,
    keep_going: bool = False,
    force: bool = False,
    threads: int = 1,
    share: tuple[int, int] = (0, 1),
    report: Callable[[str], object] = warn,
    tokenizer: WordTokenizer | None = None,
) -> TaggingReport:
    """Tag files and folders into one file, or into a folder, as `hmm-pos tag` does.

    Args:
        tagger: The model.
        inputs: Files and folders. "-" is standard input.
        output: A file or a folder. By default, standard output.
        input_format: Such as `"text"` or `"csv"`. By default, it is recognised.
        output_format: Such as `"conllu"`. By default, it follows the output's name or the input.
        columns: The output's columns, from `source`, `id` and those of `annotate`.
        word_column: The heading, number or field that has the words.
        text_column: The heading, number or field that has a document in each record.
        id_column: The heading, number or field that names each record.
        select: The elements of HTML or XML to tag. By default, all.
        lines: Each line of raw text is one sentence.
        lemmas_only: Keep the input's tags, and add lemmas by them.
        phrases: A pattern, or True for noun phrases: the output is that of `hmm-pos phrases`.
        count: With `phrases`, the output is a list of their frequencies.
        confidence: Add each tag's probability.
        tagset: Map the tags to `"upos"` or `"universal"`.
        encoding: The encoding of inputs that have no byte-order mark. By default, UTF-8.
        keep_going: Leave out bad files and records, and report them.
        force: Replace old tags and lemmas, and any existing output.
        threads: How many threads tag. The output is the same.
        share: (i, n) tags every n-th file from the i-th, so that n machines can fill one folder.
        report: Is told of each bad file or record, page without text, and unknown script.
        tokenizer: Cuts the model's sentences into words, in place of the model.

    Returns:
        The inputs, by what became of them.

    Raises:
        FormatError: An input is malformed, and `keep_going` is off.
        ValueError: The keywords conflict, or writing the output would lose something.
    """
    if not isinstance(tagger, Tagger):
        raise TypeError("the first argument is a tagger, as in tag_files(hmm_pos.load(), ...)")
    if input_format not in (None, *detect.INPUT_FORMATS):
        raise not_one_of("input format", input_format, detect.INPUT_FORMATS)
    if output_format not in (None, *detect.OUTPUT_FORMATS):
        raise not_one_of("output format", output_format, list(detect.OUTPUT_FORMATS))
    if word_column and text_column:
        raise ValueError("a file has either words or texts; drop --word-column or --text-column")
    if phrases is not False and (columns or confidence or tagset or lemmas_only):
        raise ValueError("phrases have columns of their own; drop the other keywords for output")
    if count and phrases is False:
        raise ValueError("only phrases are counted; add phrases=True, or a pattern")
    if lemmas_only and (columns or confidence or tagset):
        raise ValueError(
            "--lemmas-only predicts no tags; drop --columns, --confidence and --tagset"
        )
    check_threads(threads)
    paths = [os.fspath(x) for x in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    if not paths:
        raise ValueError("there are no inputs; name a file or a folder")
    name = None if output is None else os.fspath(output)
    has_folder = any(map(os.path.isdir, paths))
    to_folder = name is not None and _is_folder(name, has_folder)
    files = _listed(paths, name)

    kind = BatchLemmatizer if lemmas_only else BatchTagger
    batch_tagger = kind(tagger, tagset, lines, tokenizer)
    columns = None if columns is None else _names(columns)
    target = replace(batch_tagger.target(output_format or "", columns, confidence), force=force)
    if phrases is not False:
        finder = engine_of(tagger).phrase_finder(None if phrases is True else phrases)
        format = output_format or ("tsv" if to_folder else "")
        target = replace(target, format=format, phrases=finder, counts_phrases=count)
    elements = tuple(name.rpartition(":")[2].lower() for name in _names(select or ()))
    options = ReadOptions(
        input_format,
        None,
        word_column,
        text_column,
        id_column,
        lines=lines,
        tagging=True,
        select=elements,
    )
    check = ScriptCheck(tagger, report)
    job = Job(batch_tagger, options, encoding, target, keep_going, report, has_folder, check)

    if name is not None and to_folder:
        if "-" in paths:
            raise ValueError("standard input has no name for its output; give -o a file's name")
        if not (len(share) == 2 and 0 <= share[0] < share[1]):
            raise ValueError(f"share must be (i, n), with i from 0 to n - 1; got {share!r}")
        OutputFolder(job, files, paths, name).fill(share, threads)
    elif share != (0, 1):
        raise ValueError("a share of the work needs a folder as its output; end its name with /")
    else:
        tag_into_one(job, files, None if name is None else Path(name), threads)
        if name is not None and os.path.isfile(name):
            _record_if_among_inputs(Path(name), paths)
    job.report.tagged.sort()
    job.report.bad_files.sort()
    return job.report


def _names(names: Sequence[str]) -> Sequence[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else names


def _listed(paths: list[str], output: str | None) -> list[File]:
    """The named files, and those in the named folders, without the output or earlier outputs."""
    inputs = []
    for path in paths:
        if not os.path.isdir(path):
            inputs.append(File(path) if path == "-" else File.of(path, os.stat(path)))
        elif output and os.path.exists(output) and os.path.samefile(path, output):
            raise ValueError(f"{path} is both the input and the output; name another folder")
        elif found := files_in(path, [output] if output else []):
            inputs += record.without_outputs(found, path) or found  # outputs alone were meant
        else:
            raise ValueError(f"{path} has no files to tag; check the path")
    return inputs


def _record_if_among_inputs(output: Path, paths: list[str]) -> None:
    """Note an output that lies in an input folder, so that a later run passes over it."""
    if any(Path(path).resolve() in output.resolve().parents for path in paths):
        with record.appending(str(output.parent), "whole") as add:
            add(record.Entry(output.name, record.file_digest(str(output))))


def _is_folder(output: str, input_is_folder: bool) -> bool:
    """Whether an output's name stands for a folder."""
    if os.path.isdir(output) or output.endswith(("/", os.sep)):
        return True
    is_new = not (os.path.exists(output) or is_standard_output(Path(output)))
    return input_is_folder and is_new and not detect.names_a_format(output)
