"""Ways to make a new tagger."""

from collections.abc import Mapping
from typing import Any

from hmm_pos._util.arguments import not_one_of
from hmm_pos.model.counts import Counts, TaggedSentences, as_counts
from hmm_pos.model.file import Model
from hmm_pos.model.word_list import WordList, with_word_list
from hmm_pos.options import Options
from hmm_pos.tagger import Tagger, prepared

ABOUT = ("language", "source", "licence")


def train(
    sentences: TaggedSentences | Counts,
    *,
    word_list: WordList | None = None,
    about: Mapping[str, str] | None = None,
    **options: Any,
) -> Tagger:
    """Train on sentences of (word, tag[, upos, feats[, lemma]]) tokens, or on their counts.

    `word_list` maps words to a tag, to tags, or to {tag: lemma}. `about` records the model's
    language, source and licence in its file.
    """
    resolved, described = Options.resolve(options), _checked({} if about is None else about)
    counts = as_counts(sentences)
    if word_list is not None:
        counts = with_word_list(counts, word_list)
    return prepared(Model(resolved.to_json(), {}, counts, [], [], None, {}, described), resolved)


def _checked(about: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(about, Mapping) or not all(isinstance(v, str) for v in about.values()):
        raise TypeError("about must be a dictionary of strings, as in {'language': 'Maltese'}")
    for key in about:
        if key not in ABOUT:
            raise not_one_of("key of about", key, ABOUT)
    return {key: about[key] for key in ABOUT if key in about}
