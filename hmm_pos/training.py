"""`train`: from tagged sentences to counts, from counts to tables, and so to a tagger."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, cast

from hmm_pos._util.arguments import as_words, check_whole, each_sentence, not_one_of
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
from hmm_pos.teaching import Teacher, taught_tagger
from hmm_pos.text.redaction import without_addresses

Untagged = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Iterable[str] | None]


def train(
    sentences: TaggedSentences | Counts,
    *,
    word_list: WordList | str | os.PathLike[str] | None = None,
    dictionary: DictionarySource | None = None,
    untagged: Untagged | None = None,
    teacher: Teacher | None = None,
    max_untagged: int = 1_000_000,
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
        teacher: A better tagger, which tags the untagged text for the model to learn from. It is
            any callable from a list of sentences, each a list of words, to tagged sentences.
        max_untagged: The most words that the teacher tags. A larger text is sampled.
        about: The model's language, source and licence, to record in its file.
        options: Training options, such as `smoothing="katz"`. The manual's page "Options" has all.

    Returns:
        The tagger. Call its `save` to keep it.

    Raises:
        TypeError: A sentence or a token has the wrong shape.
        ValueError: An option is wrong, there are no sentences, or tag sets do not match.
    """
    resolved, described = Options.resolve(options), _checked_about({} if about is None else about)
    if resolved.strict and not (word_list is None and untagged is None and dictionary is None):
        raise ValueError("strict=True learns from tagged sentences alone; leave it out")
    texts = () if untagged is None else as_texts(untagged)
    tables, terms = ({}, "") if dictionary is None else dictionary_of(dictionary)
    if isinstance(word_list, str | os.PathLike):
        from hmm_pos.formats.lexicon import read_lexicon

        word_list = read_lexicon(word_list)
    files: set[str] = set()
    sentences = noting_files(sentences, files)
    is_self_taught = untagged is not None and teacher is None

    def tagger_of(model: Model) -> Tagger:
        return Tagger(model, replace(resolved, order=model.options["order"]))

    def split(tagger: Tagger) -> Iterator[list[str]]:
        return sentences_of(texts, tagger, without_addresses)

    def learn(counts: Counts) -> Tagger:
        if word_list is not None:
            counts = with_word_list(counts, word_list)
        about = about_files(files) | described
        blank = Model(resolved.to_json(), {}, counts, [], [], None, {}, about, dictionary=tables)
        text = (lambda model: split(tagger_of(model))) if is_self_taught else None
        model = learnt_model(blank, counts, resolved, text, bool(tables), "order" not in options)
        if model.dictionary:
            model = model._replace(about=about | {"dictionary": terms})
        return tagger_of(model)

    if teacher is not None:
        sentences = _for_teaching(sentences, teacher, untagged, max_untagged)
    counts = as_counts(sentences, resolved.rescore or untagged is not None or bool(tables))
    warn_of_typos(counts, counts.first_seen)
    check_bare_tags(counts)
    if teacher is None:
        return learn(counts)
    return taught_tagger(cast(list[Any], sentences), counts, teacher, split, max_untagged, learn)


def _for_teaching(sentences: Any, teacher: Any, untagged: Any, max_untagged: Any) -> list[Any]:
    """Check the arguments that go with a teacher, and give the sentences as lists."""
    if not callable(teacher):
        raise TypeError(
            "teacher must be a callable from lists of words to tagged sentences, such as a "
            "tagger's tag_sents; for an encoder, pass "
            "hmm_pos.integrations.transformers.fine_tune(sentences, encoder)"
        )
    if untagged is None:
        raise ValueError("a teacher needs text to tag; pass that as untagged")
    if isinstance(sentences, Counts):
        raise TypeError("teaching holds some sentences out, so pass sentences and not Counts")
    check_whole("max_untagged", max_untagged, 1)
    return [each if isinstance(each, list) else list(each) for each in each_sentence(sentences)]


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
