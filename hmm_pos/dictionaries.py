"""What `train(dictionary=...)` takes: a language, a file, or a mapping from forms to lemmas."""

import os
from collections.abc import Iterable, Iterator, Mapping
from reprlib import repr as brief

from hmm_pos._util.tables import Tables
from hmm_pos.catalogue.languages import language_named
from hmm_pos.dictionary.tables import dictionary_tables
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.lexicon import pairs_in
from hmm_pos.text.typography import plain

DictionarySource = str | os.PathLike[str] | Mapping[str, str | Iterable[str]]

_SHARED = dict.fromkeys(("bs", "hr", "sr"), "hbs")  # simplemma has one dictionary for these
_TERMS = "ODbL, CC BY-SA and FreeLing's terms, as https://github.com/adbar/simplemma lists them"
_NON_COMMERCIAL = ("grc", "la")


def dictionary_of(source: DictionarySource) -> tuple[Tables, str]:
    """A dictionary's tables, and its source and terms. A file wins over a language of its name."""
    if isinstance(source, Mapping):
        return dictionary_tables(_plain(_pairs(source))), "the trainer's own"
    if not isinstance(source, str | os.PathLike):
        raise TypeError("dictionary must be a language, a file or a mapping, as {'geese': 'goose'}")
    name = os.fspath(source)
    if isinstance(source, os.PathLike) or os.path.isfile(name) or {*name} & {*"./\\"}:
        pairs = pairs_in(Source(name, encoding_flag=None))
        return dictionary_tables(_plain(pairs)), f"the file {os.path.basename(name)}"
    import simplemma
    from simplemma.strategies import DefaultDictionaryFactory

    if (code := code_of(name)) is None:
        known = ", ".join(sorted(_dictionary_codes()))
        raise ValueError(f"there is no dictionary or file {name!r}; the languages are {known}")
    terms = _TERMS + ", and CC BY-NC-SA, which forbids commercial use" * (code in _NON_COMMERCIAL)
    tables = dictionary_tables(DefaultDictionaryFactory().get_dictionary(code).items())
    return tables, f"simplemma {simplemma.__version__} ({code}), by Adrien Barbaresi: {terms}"


def code_of(name: str) -> str | None:
    """The code of a language's dictionary, if simplemma has one."""
    language = language_named(name)
    return _dictionary_codes().get(language.code if language else name.lower())


def _dictionary_codes() -> dict[str, str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return {code: code for code in SUPPORTED_LANGUAGES} | _SHARED


def _pairs(mapping: Mapping[str, str | Iterable[str]]) -> Iterator[tuple[str, str]]:
    for form, entry in mapping.items():
        is_several = isinstance(entry, Iterable) and not isinstance(entry, str | Mapping)
        for lemma in entry if is_several else [entry]:
            if not (isinstance(form, str) and isinstance(lemma, str) and lemma.strip()):
                raise TypeError(
                    f"dictionary has {brief(form)}: {brief(entry)}; give each form its lemma or "
                    "lemmas, as in {'geese': 'goose', 'leaves': ['leaf', 'leave']}"
                )
            yield form.strip(), lemma.strip()


def _plain(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The pairs in the spelling under which words are looked up."""
    return ((plain(form), plain(lemma)) for form, lemma in pairs)
