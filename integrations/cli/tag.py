"""`hmm-pos tag`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hmm_pos
from hmm_pos.annotation.threads import usable_cores
from hmm_pos.formats import detect
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.lexicon import lexicon_of
from hmm_pos.streaming.output import check_not_an_input

from . import flags
from .console import discard_output, is_closed_pipe, say

if TYPE_CHECKING:
    from hmm_pos import Tagger, TaggingReport

SOMETHING_LEFT_OUT = 3  # the exit status after --keep-going, if any file or record was bad


def tag(
    files: flags.Inputs = None,
    model: flags.Model = None,
    output: flags.Output = None,
    input_format: flags.InputFormat = None,
    output_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help=f"One of {', '.join(detect.OUTPUT_FORMATS)}. "
            "By default, from the output's extension, or else like the input.",
        ),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(metavar="NAME,...", help="The output's columns, as in word,lemma,upos."),
    ] = None,
    word_column: flags.WordColumn = None,
    text_column: flags.TextColumn = None,
    id_column: flags.IdColumn = None,
    select: flags.Select = None,
    lines: flags.Lines = False,
    lemmas_only: Annotated[
        bool, typer.Option("--lemmas-only", help="Keep a file's own tags, and add lemmas by them.")
    ] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each tag's probability.")
    ] = False,
    lexicon: flags.Lexicon = None,
    tagset: flags.Tagset = None,
    lang: flags.Lang = None,
    no_rescore: flags.NoRescore = False,
    encoding: flags.Encoding = None,
    lexicon_encoding: flags.LexiconEncoding = "utf-8",
    jobs: flags.Jobs = None,
    keep_going: flags.KeepGoing = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Replace the output, whatever it holds, and old tags or lemmas.",
        ),
    ] = False,
) -> None:
    """Tag text, writing each sentence as soon as it is complete."""
    flags.check_lang(lang, model)
    tagger = open_tagger(model, not no_rescore, lexicon, lexicon_encoding, output, force)
    tokenizer = None
    if lang is not None:
        from .spacy_words import SpacyWords

        tokenizer = SpacyWords(lang)
    run_job(
        tagger, files, output, input_format=input_format, output_format=output_format,
        columns=columns, word_column=word_column, text_column=text_column, id_column=id_column,
        select=select, lines=lines, lemmas_only=lemmas_only, confidence=confidence, tagset=tagset,
        encoding=encoding, keep_going=keep_going, force=force, threads=jobs, tokenizer=tokenizer,
    )  # fmt: skip


def open_tagger(
    model: str | None,
    rescore: bool,
    lexicon: Path | None,
    encoding: str,
    output: str | None,
    force: bool,
) -> "Tagger":
    """The model with any lexicon. Neither file may be the output."""
    if output is None or not os.path.isdir(output):
        check_not_an_input(None if output is None else Path(output), [model, lexicon], force)
    tagger = hmm_pos.load(model, rescore=rescore)
    return tagger if lexicon is None else _with_lexicon(tagger, str(lexicon), encoding)


def run_job(tagger: "Tagger", files: list[str] | None, output: str | None, **options: Any) -> None:
    """Run `tag_files`, and say what became of the inputs."""
    options["threads"] = options["threads"] or usable_cores()
    try:
        report = hmm_pos.tag_files(tagger, files or "-", output, report=say, **options)
    except hmm_pos.FormatError as error:
        if options["keep_going"] or not (
            len(files or ()) > 1 or any(map(os.path.isdir, files or ()))
        ):
            raise
        raise ValueError(f"{error}. To leave out what is bad, add --keep-going") from None
    except OSError as error:  # for a closed pipe, Typer would exit with status 1
        if not is_closed_pipe(error):
            raise
        discard_output()
        return
    _sum_up(report, to_folder=output is not None and os.path.isdir(output))


def _with_lexicon(tagger: "Tagger", path: str, encoding: str) -> "Tagger":
    entries = lexicon_of(Source(path, encoding, encoding_flag="--lexicon-encoding"))
    try:
        return tagger.with_lexicon(entries)
    except ValueError as error:
        problem = f"{error} (a column of lemmas needs a header row: word, tag, lemma)"
        raise hmm_pos.FormatError(path, None, problem) from None


def _sum_up(report: "TaggingReport", to_folder: bool) -> None:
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
