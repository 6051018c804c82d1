"""Tagged corpora, from files and folders."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.errors import FormatError
from hmm_pos.catalogue import treebanks
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.listing import files_in
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.detect import CORPUS_FORMATS, open_reader
from hmm_pos.formats.file_types import by_name
from hmm_pos.formats.state_limit import within_state_limit

SPLITS = ("train", "dev", "test", "all")
_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation", "testa"), "dev"),
    **dict.fromkeys(("test", "testing", "testb"), "test"),
}
_WORD = re.compile("[a-z]+")
_NOT_CORPORA = ("readme", "license", "licence", "contributing", "changelog")

PathLike = str | os.PathLike[str]


def read_treebank(
    source: str, split: str | None, options: ReadOptions | None = None
) -> Iterator[Sentence]:
    """The sentences of a treebank such as "ud:German-GSD", with no more states than a model has."""
    options = options or ReadOptions()
    sentences = read_files(corpus_files(source, options.format, split), options, "utf-8")
    if options.column not in (None, "all"):
        return sentences
    return within_state_limit(sentences, corpus_files(source, None, "all"))


def read_files(
    files: Iterable[str], options: ReadOptions, encoding: str | None
) -> Iterator[Sentence]:
    if options.format is not None and options.format not in CORPUS_FORMATS:
        raise not_one_of("format", options.format, CORPUS_FORMATS)
    return (s for file in files for s in open_reader(Source(file, encoding), options).sentences())


def corpus_files(path: PathLike, format: str | None = None, split: str | None = None) -> list[str]:
    """List the files that `read_corpus` reads for a path.

    Args:
        path: A file, a folder, or a treebank such as `"ud:German-GSD"`, which is downloaded.
        format: With `"conllu"`, a folder that has CoNLL-U files gives only those.
        split: `"train"`, `"dev"`, `"test"` or `"all"`. A treebank requires one.

    Returns:
        The file itself, or the folder's files of that split, in name order.

    Raises:
        FormatError: The folder has no corpus files, lacks the split, or needs one.
    """
    if split is not None and split not in SPLITS:
        raise not_one_of("split", split, SPLITS)
    source, path = os.fspath(path), treebanks.ensure_downloaded(path)
    if not os.path.isdir(path):
        return [path]
    files = _folder_files(path, format)
    if split == "all" or (split is None and not splits_of(path, format)):
        return files
    splits = _by_split(path, files)
    if split is not None and split in splits:
        return splits[split]
    names = ", ".join(repr(name) for name in SPLITS if name in splits or name == "all")
    problem = "holds a treebank's splits" if split is None else f"has no {split} split"
    what = "treebank" if treebanks.is_treebank(source) and split else "folder"
    raise FormatError(source, None, f"this {what} {problem}; choose {names} with split= or --split")


def splits_of(path: PathLike, format: str | None = None) -> list[str]:
    """The splits of a treebank's folder. Any other path has none."""
    path = treebanks.ensure_downloaded(path)
    if not os.path.isdir(path):
        return []
    files = _folder_files(path, format)
    splits = _by_split(path, files)
    is_released = all("-ud-" in os.path.basename(file) for file in files)  # UD may have only a test
    # "test_pilot" and "training_day" among other documents are no splits.
    masked = [
        {_WORD.sub(lambda m: "" if m[0] in _SPLIT_NAMES else m[0], file.lower()) for file in part}
        for part in splits.values()
    ]
    alike = any(a & b for a, b in combinations(masked, 2))
    mostly = len(splits) > 1 and 2 * sum(map(len, splits.values())) >= len(files)
    return list(splits) if alike or mostly or is_released else []


def is_training_split(folder: PathLike, files: list[str]) -> bool:
    """Whether each of a folder's files is named as training data."""
    return os.path.isdir(folder) and _by_split(folder, files).get("train") == files


def is_model(path: PathLike) -> bool:
    from hmm_pos.storage.container import MAGIC  # imports NumPy, which a corpus is read without

    with open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _by_split(folder: PathLike, files: list[str]) -> dict[str, list[str]]:
    """Each split's files, by a subfolder's name or else by the last split named in the path."""
    splits: dict[str, list[str]] = {}
    for file in files:
        path = Path(os.path.relpath(file, folder).lower())
        words = [*_WORD.findall(str(path)), *path.parent.parts]
        if names := [_SPLIT_NAMES[word] for word in words if word in _SPLIT_NAMES]:
            splits.setdefault(names[-1], []).append(file)
    return splits


def _folder_files(path: PathLike, format: str | None) -> list[str]:
    """A folder's files, without hidden files, models, READMEs and licences.

    A folder with CoNLL-U files is a treebank, so its raw text and statistics are left out.
    """
    files = [
        str(file)
        for file in (Path(found.path) for found in files_in(os.fspath(path)))
        if not any(part.startswith("not-to-release") for part in file.relative_to(path).parts)
        and file.name.lower().partition(".")[0] not in _NOT_CORPORA
        and not (file.suffix == ".hmm" or (file.is_file() and is_model(file)))
    ]
    if not files:
        raise FormatError(os.fspath(path), None, "this folder has no corpus files; check the path")
    treebank = [file for file in files if by_name(file).format == "conllu"]
    if treebank and format is None:
        return [file for file in files if by_name(file).in_treebanks]
    return treebank if treebank and format == "conllu" else files
