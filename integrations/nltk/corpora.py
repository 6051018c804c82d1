"""NLTK's tagged corpora, without traces and untagged tokens."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import tee
from reprlib import repr as brief
from typing import Any

import nltk.corpus
import nltk.data
from nltk.corpus.reader.api import CorpusReader
from nltk.corpus.util import LazyCorpusLoader

from hmm_pos.corpus.tagsets import simplify_brown


def tagged_sentences(
    corpus: Any,
    *,
    fileids: str | list[str] | None = None,
    categories: str | list[str] | None = None,
    tagset: str | None = None,
    simplify: bool = False,
    dropped: Counter[str] | None = None,
) -> Iterator[list[tuple[str, str]]]:
    """Read a tagged corpus of NLTK's, without traces, untagged tokens and empty words.

    Args:
        corpus: A name in `nltk.corpus`, such as "treebank" or "brown", or a corpus reader.
        fileids: The files to read. By default, all.
        categories: The categories to read. By default, all.
        tagset: A tag set that NLTK maps the tags to, such as "universal".
        simplify: Reduce Brown's tags to their base, as `NN-TL` to `NN`.
        dropped: Counts the "traces", "untagged" tokens and "empty" words that are left out.

    Yields:
        Each sentence, as a list of (word, tag).

    Raises:
        ValueError: There is no such tagged corpus, or it lacks the categories or the tag set.
        LookupError: The corpus is not installed. The message has the command to download it.
    """
    reader = _reader(corpus)
    dropped = Counter() if dropped is None else dropped
    selection = {"fileids": fileids, "categories": categories}
    if categories is not None and not hasattr(reader, "categories"):
        raise ValueError("this corpus has no categories; select files with fileids instead")
    selection = {name: value for name, value in selection.items() if value is not None}
    read = getattr(reader, "tagged_sents", None) or getattr(reader, "tagged_posts", None)
    if read is None:
        raise ValueError(
            f"{brief(corpus)} is not a tagged corpus; try 'treebank' or 'brown', "
            "or pass your own sentences to HMMTagger(tagged_sents)"
        )
    # Traces are known only by their original tag, so a mapped corpus is read both ways.
    tagged = read(**selection)
    try:
        sides = tee(tagged) if tagset is None else (tagged, read(**selection, tagset=tagset))
        for original, mapped in zip(*sides, strict=True):
            kept = []
            for (word, original_tag), (_, tag) in zip(original, mapped, strict=True):
                if original_tag == "-NONE-":
                    dropped["traces"] += 1
                elif not original_tag or not original_tag.strip():
                    dropped["untagged"] += 1
                elif not word:
                    dropped["empty"] += 1
                elif tag == "UNK" != original_tag:
                    raise ValueError(f"NLTK cannot map this corpus to {tagset!r}; leave tagset out")
                else:
                    kept.append((word, simplify_brown(tag) if simplify else tag))
            if kept:
                yield kept
    except LookupError as error:
        if tagset is None or type(error) is not LookupError:
            raise
        raise _unavailable("universal_tagset", "taggers") from None


def _reader(corpus: Any) -> Any:
    if not isinstance(corpus, str):
        return corpus
    corpus = corpus.removeprefix("nltk:")
    reader = getattr(nltk.corpus, corpus, None)
    if not isinstance(reader, LazyCorpusLoader | CorpusReader):
        raise ValueError(
            f"NLTK has no corpus {corpus!r}; try 'treebank', 'brown' or another name in nltk.corpus"
        )
    package = vars(reader).get("_LazyCorpusLoader__name", corpus).partition("/")[0]
    try:
        reader.ensure_loaded()
        with reader.open(reader.fileids()[0]):
            return reader
    except (LookupError, PermissionError):
        raise _unavailable(package, "corpora") from None


def _unavailable(package: str, kind: str) -> LookupError:
    """The error for data that NLTK calls "not found": the data may be missing, or refused."""
    for root in map(str, nltk.data.path):
        if any(os.path.exists(os.path.join(root, kind, package + end)) for end in ("", ".zip")):
            return LookupError(
                f"NLTK refuses to read {package!r} in {root}, as it does damaged, linked or "
                "group-writable data. Make a private copy:\n"
                f"  cp -RL {shlex.quote(root)} ~/nltk_private && chmod -R go-w ~/nltk_private "
                "&& export NLTK_DATA=~/nltk_private"
            )
    return LookupError(
        f"NLTK's {package!r} is not installed. Download it:\n  python -m nltk.downloader {package}"
    )
