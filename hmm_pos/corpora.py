"""`read_corpus`: tagged sentences from a file, a folder, or the name of a treebank or language."""

from collections.abc import Iterator

from hmm_pos._util.progress import warn
from hmm_pos.catalogue import treebanks
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.corpus import PathLike, corpus_files, read_files, read_treebank


def read_corpus(
    path: PathLike,
    format: str | None = None,
    *,
    column: str | int | None = None,
    word_column: str | int | None = None,
    split: str | None = None,
    encoding: str | None = None,
) -> Iterator[Sentence]:
    """Stream the tagged sentences of a corpus.

    Args:
        path: A file, a folder, a treebank such as "ud:German-GSD", or a language such as "de".
            A treebank or a language is downloaded on first use.
        format: By default, what the extension and the first lines show.
        column: The tags: "all", "xpos", "upos" or "upos+feats" in CoNLL-U; a heading or a number
            in a table.
        word_column: The words: a heading or a number in a table, or a field of JSON.
        split: "train", "dev", "test" or "all". A treebank needs one. A language has no "dev",
            and gives "train" by default, which is all that its model is trained on.
        encoding: By default, what the file declares, or UTF-8.

    Returns:
        Sentences, each a list of tuples that also carries its lemmas and spacing.

    Raises:
        FormatError: The corpus is malformed. The message names the file, the line and the fix.
        ConnectionError: A treebank cannot be downloaded.
    """
    options = ReadOptions(format, column, word_column)
    if named := treebanks.as_language(path):
        from hmm_pos.language_corpus import LanguageCorpus

        corpus = LanguageCorpus(named)
        sentences, credit = corpus.sentences(split, column), corpus.credit()
    elif treebanks.is_treebank(path):
        sentences, credit = read_treebank(str(path), split, options), treebanks.credit(path)
    else:
        return read_files(corpus_files(path, format, split), options, encoding)
    warn(credit)
    return sentences
