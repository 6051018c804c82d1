"""`hmm-pos tag` and `hmm-pos phrases`, which both run `hmm_pos.tag_files`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos.annotation.threads import MAX_THREADS
from hmm_pos.formats.detect import INPUT_FORMATS, OUTPUT_FORMATS
from hmm_pos.formats.lexicon import lexicon_of
from hmm_pos.streaming.output import check_output

from . import flags
from .console import discard_output, is_closed_pipe, say
from .flags import flag

SOMETHING_LEFT_OUT = 3  # the exit status after --keep-going, if any file or record was bad
_MOST_DEFAULT_JOBS = 8

Inputs = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH...]", help="Files or folders. By default, standard input."),
]
# The flags of both commands. Those that `_run` does not take are keywords of `tag_files`.
_SHARED = {
    "model": flags.ModelName,
    "output": flag(
        str,
        "A file, or a folder for an output for each input. By default, standard output.",
        "--output",
        "-o",
        metavar="PATH",
    ),
    "input_format": flag(
        str,
        f"The input's format: {', '.join(INPUT_FORMATS)}. "
        "By default, from the extension and the first lines, or else text.",
    ),
    "word_column": flags.READING["word_column"],
    "text_column": flag(str, "The text of each record: a heading, number or field (meta.body)."),
    "id_column": flag(str, "The id of each record: a heading, number or field."),
    "select": flag(str, "In HTML or XML, read only these elements, as in main,article."),
    "lines": flag(bool, "Make each line of raw text one sentence.", "--lines"),
    "lexicon": flag(str, "A file in which each line has a word and the tags that it may take."),
    "encoding": flags.READING["encoding"],
    "lexicon_encoding": flag(str, "The lexicon's encoding. By default, UTF-8."),
    "jobs": flag(
        int,
        f"How many threads to use. By default, one for each core, up to {_MOST_DEFAULT_JOBS}.",
        "--jobs",
        "-j",
        min=1,
        max=MAX_THREADS,
    ),
    "keep_going": flag(bool, "Name each bad file or record, and leave it out.", "--keep-going"),
}
_TAGGING = {
    "output_format": flag(
        str,
        f"The output's format: {', '.join(OUTPUT_FORMATS)}. "
        "By default, from the output's extension, or else like the input.",
    ),
    "columns": flag(str, "The output's columns, as in word,lemma,upos."),
    "lemmas_only": flag(bool, "Keep a file's own tags, and add lemmas by them.", "--lemmas-only"),
    "confidence": flag(bool, "Add each tag's probability.", "--confidence"),
    "tagset": flags.Tagset,
    "lang": flags.Lang,
    "no_rescore": flags.NoRescore,
    "force": flag(bool, "Replace old tags and lemmas, and any output.", "--force"),
}
_PHRASES = {
    "pattern": flag(str, 'Find this, as in "ADJ* NOUN+", not noun phrases.', "--pattern", "-p"),
    "count": flag(bool, "Count the phrases by lemma, and list the commonest first.", "--count"),
    "output_format": flag(str, "The output's format: tsv or csv. By default, by its extension."),
    "force": flags.Force,
}


@flags.group("options", _SHARED | _TAGGING)
def tag(files: Inputs = None, *, options: dict[str, Any]) -> None:
    """Tag text, writing each sentence as soon as it is complete."""
    if (lang := options.pop("lang", None)) is not None:
        from .spacy_words import SpacyWords

        flags.check_lang(lang, options.get("model"))
        options["tokenizer"] = SpacyWords(lang)
    _run(files or ["-"], **options)


@flags.group("options", _SHARED | _PHRASES)
def phrases(files: Inputs = None, *, options: dict[str, Any]) -> None:
    """Find the phrases that fit a pattern of tags, in whatever `tag` reads."""
    options["phrases"] = options.pop("pattern", True)
    _run(files or ["-"], **options)


def _run(
    files: list[str],
    model: str | None = None,
    output: str | None = None,
    lexicon: str | None = None,
    lexicon_encoding: str = "utf-8",
    no_rescore: bool = False,
    jobs: int | None = None,
    **options: Any,
) -> None:
    """Open the model, run `tag_files`, and say what became of the inputs."""
    if output is None or not os.path.isdir(output):
        path = None if output is None else Path(output)
        check_output(path, [model, lexicon], options.get("force", False))
    tagger = hmm_pos.load(model, rescore=not no_rescore)
    if lexicon is not None:
        tagger = _with_lexicon(tagger, lexicon, lexicon_encoding)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = jobs or min(cores or 1, _MOST_DEFAULT_JOBS)
    try:
        report = hmm_pos.tag_files(tagger, files, output, threads=threads, report=say, **options)
    except hmm_pos.FormatError as error:
        if options.get("keep_going") or not (len(files) > 1 or os.path.isdir(files[0])):
            raise
        raise ValueError(f"{error}. To leave out what is bad, add --keep-going") from None
    except OSError as error:  # for a closed pipe, Typer would exit with status 1
        if not is_closed_pipe(error):
            raise
        discard_output()
        return
    _sum_up(report, to_folder=output is not None and os.path.isdir(output))


def _with_lexicon(tagger: "hmm_pos.Tagger", path: str, encoding: str) -> "hmm_pos.Tagger":
    entries = lexicon_of(path, encoding, "--lexicon-encoding")
    try:
        return tagger.with_lexicon(entries)
    except ValueError as error:
        problem = f"{error} (a column of lemmas needs a header row: word, tag, lemma)"
        raise hmm_pos.FormatError(path, None, problem) from None


def _sum_up(report: "hmm_pos.TaggingReport", to_folder: bool) -> None:
    def some(count: int, thing: str) -> str:
        return f"{count:,} {thing}{'s' * (count != 1)}"

    bad = {"bad file": len(report.bad_files), "bad record": report.n_bad_records}
    left_out = " and ".join(some(count, thing) for thing, count in bad.items() if count)
    parts = [f"Tagged {some(len(report.tagged), 'file')}."]
    if report.outdated:
        parts.append(f"{some(len(report.outdated), 'output')} had become outdated.")
    if report.skipped:
        parts.append(f"Skipped {len(report.skipped):,} already done; --force redoes them.")
    if left_out:
        parts.append(f"Left out {left_out}.")
    if to_folder or left_out:
        say(" ".join(parts))
    if left_out:
        raise typer.Exit(SOMETHING_LEFT_OUT)
