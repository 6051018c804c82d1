"""`pos_tag`: the bundled model, with its tags translated to those of NLTK's tagger.

The model follows the English Web Treebank. NLTK's tagger follows the older conventions of the Wall
Street Journal corpus, and chunk grammars that were written for NLTK rely on those.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial

from hmm_pos._util.arguments import as_words, each_sentence, not_one_of
from hmm_pos.corpus.states import State
from hmm_pos.corpus.tagsets import TagMap
from hmm_pos.tagger import TaggedWords, engine_of, load
from hmm_pos.text.typography import plain

_BY_WORD = {
    "to": "TO", "#": "#", "%": "NN", ",": ",", "``": "``", "''": "''",
    **dict.fromkeys("([{", "("), **dict.fromkeys(")]}", ")"),
    **dict.fromkeys([";", ":", "-", "--", "..."], ":"),
}  # fmt: skip
_BY_TAG = {
    "-LRB-": "(", "-RRB-": ")", "HYPH": ":", "NFP": ":", "ADD": "NN", "AFX": "JJ", "GW": "NN",
    ",": ":",
}  # fmt: skip
_TAGSETS = (None, "universal", "upos", "en-ptb", "wsj")
_CLITICS = frozenset(["s", "t", "re", "ve", "ll", "d", "m"])


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> TaggedWords:
    """Tag one tokenised English sentence, as `nltk.pos_tag` does."""
    tag = _tagging(tagset, lang)
    words = tokens if type(tokens) is list else as_words(tokens)
    return _tag_around_apostrophes(tag, words) if "’" in words else tag(words)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedWords]:
    """Tag many sentences, as `nltk.pos_tag_sents` does."""
    _tagging(tagset, lang)
    return [pos_tag(sentence, tagset, lang) for sentence in each_sentence(sentences)]


@cache
def _tagging(tagset: str | None, lang: str) -> Callable[[list[str]], TaggedWords]:
    if lang != "eng":
        raise NotImplementedError(
            f"pos_tag only supports English (lang='eng'), not {lang!r}; "
            "for another language, train a tagger with hmm_pos.train"
        )
    if tagset and tagset not in _TAGSETS:
        raise not_one_of("tagset", tagset, _TAGSETS)
    tagger = load()
    if tagset == "upos":
        return partial(tagger.tag, tagset=tagset)
    tags = [_BY_TAG.get(state.tag, state.tag) for state in tagger.states]
    labels = {tag: tag for tag in [*tags, *_BY_WORD.values()]}
    if tagset == "universal":
        labels = dict(zip(labels, TagMap(list(map(State, labels))).universal, strict=True))

    def render(word: str, state: int, _lemma: str) -> tuple[str, str]:
        return word, labels[_BY_WORD.get(plain(word).lower(), tags[state])]

    return engine_of(tagger).decoder(render, features=False).tag


def _tag_around_apostrophes(
    tag: Callable[[list[str]], TaggedWords], words: list[str]
) -> TaggedWords:
    """Tag "don’t" as "do" and "n’t", though `word_tokenize` cut it into "don", "’" and "t".

    The tokens "’" and "t" both get the tag of "n’t".
    """
    joined: list[str] = []
    places = []
    for i, word in enumerate(words):
        if i > 1 and words[i - 1] == "’" and isinstance(word, str) and word.lower() in _CLITICS:
            joined[-1] += word
            if word in "tT" and isinstance(joined[-2], str) and joined[-2][-1:] in ("n", "N"):
                joined[-2:] = joined[-2][:-1], joined[-2][-1] + joined[-1]
        else:
            joined.append(word)
        places.append(len(joined) - 1)
    tagged = tag(joined)
    return [(str(word), tagged[place][1]) for word, place in zip(words, places, strict=True)]
