"""`hmm-pos train`."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import hmm_pos
from hmm_pos._util.progress import counted, training_progress
from hmm_pos.catalogue import treebanks
from hmm_pos.formats.corpus import corpus_files
from hmm_pos.formats.lexicon import lexicon_of
from hmm_pos.streaming.output import check_output, open_output

from ..sources import Reading, read_texts
from . import flags
from .console import say


@flags.group("options", flags.TRAINING)
@flags.with_reading
def train(
    sources: flags.Sources,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")
    ],
    word_list: Annotated[
        Path | None, typer.Option(help="A file in which each line has a word and its tags.")
    ] = None,
    dictionary: Annotated[
        str | None, typer.Option(help="A language, or a file of forms and their lemmas.")
    ] = None,
    untagged: Annotated[
        list[str] | None, typer.Option(help="A file or folder of text to learn from. Repeatable.")
    ] = None,
    untagged_format: Annotated[
        str | None, typer.Option(help="The format of that text, as for `tag --input-format`.")
    ] = None,
    teacher: Annotated[
        str | None,
        typer.Option(help="An encoder, of Hugging Face or in a folder, that tags --untagged."),
    ] = None,
    max_untagged: Annotated[
        int, typer.Option(metavar="WORDS", min=1, help="The most words that the teacher tags.")
    ] = 1_000_000,
    word_list_encoding: Annotated[str, typer.Option(help="The word list's encoding.")] = "utf-8",
    untagged_encoding: Annotated[str | None, typer.Option(help="The text's encoding.")] = None,
    force: flags.Force = False,
    *,
    reading: Reading,
    options: dict[str, Any],
) -> None:
    """Train a model on tagged text."""
    if untagged_format and not untagged:
        raise ValueError("--untagged-format describes the text of --untagged; give that too")
    if teacher and not untagged:
        raise ValueError("a teacher needs text to tag; name that with --untagged")
    if teacher:
        from ..transformers import EncoderTeacher
    for path in untagged or ():
        if path != "-" and not treebanks.is_named(path):
            os.stat(path)  # so that a wrong name shows before a long training
    named = [*sources, *(untagged or ()), *filter(None, [options.get("held_out")])]
    inputs = (file for source in named for file in corpus_files(source, reading.format, "all"))
    check_output(output, chain(inputs, [word_list, dictionary]), force, "model")
    # The output is opened first, so that a wrong path shows before a long training.
    with open_output(output) as file, training_progress() as advance:
        options = flags.training_options(options, reading)
        if word_list:
            options["word_list"] = lexicon_of(word_list, word_list_encoding, "--word-list-encoding")
        if untagged:
            options["untagged"] = read_texts(
                untagged, untagged_format, untagged_encoding, None, "--untagged-encoding"
            )
        sentences: Iterable[Any] = counted(reading.read(sources), advance)
        if teacher:
            sentences = list(sentences)
            options |= {"teacher": EncoderTeacher(sentences, teacher), "max_untagged": max_untagged}
        tagger = hmm_pos.train(sentences, dictionary=dictionary, **options)
        file.write(tagger.to_bytes())
    counts = tagger.counts
    say(
        f"Wrote {output}: {len(tagger.tags):,} tags, from {counts.n_tokens:,} tokens "
        f"in {counts.n_sentences:,} sentences."
    )
    if listed := {word for word, *_ in counts.tallies.get("listed", ())}:
        say(f"It also learnt from {len(listed):,} listed words.")
    if "dictionary" in tagger.about:
        say(f"It holds a dictionary: {tagger.about['dictionary']}.")
    if "teacher" in tagger.about:
        say(f"Its teacher was {tagger.about['teacher']}.")
    if counts.untagged:
        say(f"It also learnt from {counts.untagged.n_tokens:,} tokens of untagged text.")
    if len(tagger.tags) > max(len(counts.words) / 2, 100):
        say("That is nearly a tag for every word. If they are lemmas, choose another --column.")
