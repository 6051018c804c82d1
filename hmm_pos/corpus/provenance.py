"""A model's `about`: the language, source and licence of the treebanks that it was trained on.

A downloaded treebank has a note of these three beside its files, and a sentence knows its file.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")

ABOUT_KEYS = ("language", "source", "licence")
NOTE_NAME = ".hmm_pos.json"


def noting_files(sentences: T, files: set[str]) -> T:
    """The same sentences. As they are read, the files that they came from are added to `files`."""

    def noted(items: Iterable[Any]) -> Iterator[Any]:
        for sentence in items:
            files.add(getattr(sentence, "file", ""))
            yield sentence

    return cast(T, noted(sentences)) if isinstance(sentences, list | Iterator) else sentences


def about_files(files: Iterable[str], earlier: Mapping[str, str] | None = None) -> dict[str, str]:
    """The `earlier` description, extended by the notes that lie beside `files`."""
    notes = sorted({Path(os.path.dirname(file), NOTE_NAME) for file in files if file})
    values: dict[str, dict[str, None]] = {}
    for about in earlier or {}, *(read_note(note) for note in notes if note.is_file()):
        for key, value in about.items():
            values.setdefault(key, {}).update(dict.fromkeys(value.split("; ")))
    return {key: "; ".join(parts) for key, parts in values.items()}


def read_note(path: Path) -> dict[str, str]:
    try:
        note = json.loads(path.read_bytes())
        return {key: note[key].strip() for key in ABOUT_KEYS}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(
            f"{path}: this note of a treebank's licence is damaged; delete it, or use the ud: name"
        ) from None


def without_score(about: Mapping[str, str]) -> dict[str, str]:
    """The description of a model that has changed since it was scored."""
    return {key: value for key, value in about.items() if key != "score"}
