"""`train`: from tagged sentences to counts, from counts to tables, and so to a tagger."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from hmm_pos._util.arguments import as_words, not_one_of
from hmm_pos.corpus.counts import Counts, TaggedSentences, as_counts
from hmm_pos.corpus.provenance import ABOUT_KEYS, about_files, noting_files
from hmm_pos.corpus.typos import warn_of_typos
from hmm_pos.corpus.word_list import WordList, with_word_list
from hmm_pos.dictionaries import DictionarySource, dictionary_of
from hmm_pos.options import Options
from hmm_pos.pipeline.train.learning import learnt_model
from hmm_pos.storage.model_file import Model
from hmm_pos.tag.emissions.bare_words import check_bare_tags
from hmm_pos.tagger import Tagger
from hmm_pos.text.redaction import without_addresses

Untagged = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Iterable[str] | None]


def train(
    sentences: TaggedSentences | Counts,
    *,
    word_list: WordList | str | os.PathLike[str] | None = None,
    dictionary: DictionarySource | None = None,
    untagged: Untagged | None = None,
    about: Mapping[str, str] | None = None,
    **options: Any,
) -> Tagger:
    """Train a tagger.

    Args:
        sentences: Sentences of (word, tag[, upos, feats[, lemma]]) tokens, or their `Counts`.
        word_list: Maps words to a tag, to tags, or to {tag: lemma}; or names a lexicon file.
        dictionary: Forms and their lemmas, without tags: a language such as "de", a file, or a
            mapping from each form to its lemma or lemmas.
        untagged: Raw text or a `Path`, or any number of those or of sentences as lists of words.
            It is read once.
        about: The model's language, source and licence, to record in its file.
        options: Any of those in docs/options.md.
    """
    resolved, described = Options.resolve(options), _checked_about({} if about is None else about)
    if resolved.strict and not (word_list is None and untagged is None and dictionary is None):
        raise ValueError("strict=True learns from tagged sentences alone; leave it out")
    texts = () if untagged is None else as_texts(untagged)
    tables, terms = ({}, "") if dictionary is None else dictionary_of(dictionary)
    files: set[str] = set()
    needs_passages = resolved.rescore or untagged is not None or bool(tables)
    counts = as_counts(noting_files(sentences, files), needs_passages)
    warn_of_typos(counts, counts.first_seen)
    check_bare_tags(counts)
    if isinstance(word_list, str | os.PathLike):
        from hmm_pos.formats.lexicon import read_lexicon

        word_list = read_lexicon(word_list)
    if word_list is not None:
        counts = with_word_list(counts, word_list)
    about = about_files(files) | described
    blank = Model(resolved.to_json(), {}, counts, [], [], None, {}, about, dictionary=tables)

    def split(model: Model) -> Iterator[list[str]]:
        return sentences_of(texts, Tagger(model, resolved), without_addresses)

    model = learnt_model(blank, counts, resolved, None if untagged is None else split, bool(tables))
    if model.dictionary:
        model = model._replace(about=about | {"dictionary": terms})
    return Tagger(model, resolved)


def as_texts(untagged: Any) -> Iterable[Any]:
    """Check an `untagged` argument, and give it as an iterable of texts, paths and word lists."""
    if isinstance(untagged, str) and os.path.isfile(untagged):
        raise TypeError(f"a string is the text itself; for a file, pass pathlib.Path({untagged!r})")
    if isinstance(untagged, str | os.PathLike):
        return [untagged]
    if isinstance(untagged, bytes | Mapping) or not isinstance(untagged, Iterable):
        raise TypeError("untagged must be raw text, raw texts, or sentences as lists of words")
    return untagged


def sentences_of(
    texts: Iterable[Any], tagger: Tagger, prepare: Callable[[str], str] = str
) -> Iterator[list[str]]:
    """The sentences of `texts` as lists of words. Raw text goes through `prepare` first."""
    for text in texts:
        if isinstance(text, str):
            yield from tagger.tokenize(prepare(text))
        elif isinstance(text, os.PathLike):
            from hmm_pos.formats.untagged import read_untagged

            yield from sentences_of(read_untagged(text), tagger, prepare)
        elif text is not None:
            yield as_words(text)


def _checked_about(about: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(about, Mapping) or not all(isinstance(v, str) for v in about.values()):
        raise TypeError("about must be a dictionary of strings, as in {'language': 'Maltese'}")
    for key in about:
        if key not in ABOUT_KEYS:
            raise not_one_of("key of about", key, ABOUT_KEYS)
    return {key: about[key] for key in ABOUT_KEYS if key in about}
