"""A dictionary's entries, as `Counts` keeps them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from reprlib import repr as brief
from typing import Any

from hmm_pos._util.progress import warn
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.text.redaction import concealed

WordList = Mapping[str, str | Iterable[str] | Mapping[str, str | None]]

_SHAPES = "{'quillet': 'NN', 'fuss': ['NN', 'VB'], 'oxen': {'NNS': 'ox'}}"
_MOST_NAMED = 10
_LEAST_MISMATCHES = 20  # fewer mismatched words are no proof of a different tag set


def with_word_list(counts: Counts, word_list: WordList) -> Counts:
    """The counts, with (word, tag, lemma or "") in the tally "listed"."""
    if not isinstance(word_list, Mapping):
        raise TypeError(f"word_list must be a dictionary, as in {_SHAPES}, or a file's name")
    listed: Tally = Counter({row for item in word_list.items() for row in _rows(*item)})
    _check_tag_set(listed, counts)
    tags = {state.tag for state in counts.states}
    if new := {tag: word for word, tag, _ in sorted(listed, reverse=True) if tag not in tags}:
        named = ", ".join(
            f"{tag!r} (for {word!r})" for tag, word in sorted(new.items())[:_MOST_NAMED]
        )
        warn(f"the word list adds {len(new):,} to the corpus's tags; correct any slips: {named}")
    return counts.with_tallies({"listed": listed})


def _rows(word: Any, entry: Any) -> Iterator[tuple[str, str, str]]:
    tags = list(entry) if isinstance(entry, Iterable) and not isinstance(entry, str) else [entry]
    lemmas = [entry[tag] or "" if isinstance(entry, Mapping) else "" for tag in tags]
    if not all(isinstance(field, str) for field in (word, *tags, *lemmas)):
        raise TypeError(
            f"word_list has {brief(word)}: {brief(entry)}; give strings, as in {_SHAPES}"
        )
    if not (word.strip() and tags and all(map(str.strip, tags))):
        raise ValueError(
            f"word_list has {brief(word)}: {brief(entry)}; give a word and its tag, or leave it out"
        )
    for tag, lemma in zip(tags, lemmas, strict=True):
        yield concealed(str(word)), str(tag), concealed(str(lemma))


def _check_tag_set(listed: Tally, counts: Counts) -> None:
    """A list may bring new tags, but not for most of the words that the corpus has too."""
    words, tags = set(counts.words), {state.tag for state in counts.states}
    shared = {word for word, *_ in listed if word in words}
    apart = shared - {word for word, tag, _ in listed if tag in tags}
    if len(apart) > max(len(shared) / 2, _LEAST_MISMATCHES):
        word, tag, _ = min(row for row in listed if row[0] in apart)
        is_upos = any(state.upos == tag for state in counts.states)
        raise ValueError(
            f"the word list's tags, such as {tag!r} for {word!r}, are from another tag set than "
            f"the corpus's, {brief(sorted(tags - {''}))}; use the same tags in both"
            + is_upos
            * ", or read the corpus's UPOS with --column upos"
        )
