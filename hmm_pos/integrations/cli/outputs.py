"""The output formats of `hmm-pos tag`: from tagged sentences to text."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from hmm_pos.formats import conllu
from hmm_pos.model.states import State
from hmm_pos.text.tagsets import UPOS_TAGS


class Tagged(NamedTuple):
    """One sentence, by column. A layer that the model lacks, or that was not asked for, is None."""

    words: list[str]
    tags: list[str]
    upos: list[str] | None
    feats: list[str] | None
    probabilities: list[float] | None


class Plain(NamedTuple):
    """A format that only joins words and tags."""

    between_fields: str
    between_tokens: str
    after_sentence: str

    def tokens(self, sentence: Tagged) -> list[str]:
        columns = [sentence.words, sentence.tags]
        if sentence.probabilities is not None:
            columns.append([f"{probability:.4f}" for probability in sentence.probabilities])
        return list(map(self.between_fields.join, zip(*columns, strict=True)))

    def join(self, sentences: list[list[str]], continues: bool) -> str:
        text = self.after_sentence.join(map(self.between_tokens.join, filter(None, sentences)))
        return text and text + (self.between_tokens if continues else self.after_sentence)


PLAIN = {"slash": Plain("/", " ", "\n"), "tsv": Plain("\t", "\n", "\n\n")}
FORMATS = (*PLAIN, "conllu", "jsonl")


def json_line(sentence: Tagged) -> str:
    record = {name: column for name, column in sentence._asdict().items() if column is not None}
    return json.dumps(record, ensure_ascii=False) + "\n" if sentence.words else ""


def conllu_column(states: Sequence[State]) -> str:
    """The CoNLL-U column that a model's tags belong in: xpos, upos or upos+feats."""
    parts = [state.tag.partition("|") for state in states[1:]]
    if not all(head in UPOS_TAGS for head, _, _ in parts):
        return "xpos"
    return "upos+feats" if any(feats for _, _, feats in parts) else "upos"


def new_conllu_lines(words: list[str], spaces: list[bool]) -> list[str | list[str]]:
    lines: list[str | list[str]] = []
    if spaces:
        text = "".join(word + " " * space for word, space in zip(words, spaces, strict=True))
        lines.append(f"# text = {text.rstrip()}")
    for i, word in enumerate(words):
        lines.append(
            [str(i + 1), word, *"_" * 7, "_" if not spaces or spaces[i] else "SpaceAfter=No"]
        )
    return lines


def fill_conllu(lines: list[str | list[str]], sentence: Tagged, column: str) -> str:
    """The lines with the columns that the model predicts replaced, and all else as it was."""
    for i, fields in enumerate(line for line in lines if isinstance(line, list)):
        if column == "xpos":
            fields[conllu.XPOS] = sentence.tags[i]
        elif column == "upos+feats":
            fields[conllu.FEATS] = sentence.tags[i].partition("|")[2] or "_"
        if sentence.upos is not None:
            fields[conllu.UPOS] = sentence.upos[i]
        if sentence.feats is not None:
            fields[conllu.FEATS] = sentence.feats[i] or "_"
        if sentence.probabilities is not None:
            misc = fields[conllu.MISC].split("|")
            misc = [item for item in misc if item != "_" and not item.startswith("TagProb=")]
            fields[conllu.MISC] = "|".join([*misc, f"TagProb={sentence.probabilities[i]:.4f}"])
    return "".join((line if isinstance(line, str) else "\t".join(line)) + "\n" for line in lines)
