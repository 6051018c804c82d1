"""`pos_tag`: for English, the bundled model, with its tags translated to those of NLTK's tagger.

That model follows the English Web Treebank. NLTK's tagger follows the older conventions of the Wall
Street Journal corpus, and chunk grammars that were written for NLTK rely on those.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial

from hmm_pos._util.arguments import as_words, each_sentence, not_one_of
from hmm_pos.catalogue.languages import hint_for, language_named
from hmm_pos.corpus.states import State
from hmm_pos.corpus.tagsets import TagMap
from hmm_pos.data import tag_map, word_set
from hmm_pos.loading import load, load_named
from hmm_pos.pipeline.token_array import TokenArray
from hmm_pos.tagger import TaggedWords, Tagger, engine_of
from hmm_pos.text.typography import plain

_BY_WORD, _BY_TAG = tag_map("word>wsj"), tag_map("ewt>wsj")
_TAGSETS = (None, "universal", "upos", "en-ptb", "wsj")
_CLITICS = word_set("clitics")


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> TaggedWords:
    """Tag one tokenised sentence, as `nltk.pos_tag` does.

    Args:
        tokens: The sentence's words.
        tagset: "universal" or "upos"; by default Penn tags, which only English has.
        lang: A language's code. Any but English is fetched on first use.

    Returns:
        A (word, tag) pair for each token.

    Raises:
        NotImplementedError: The language is unknown, or needs a `tagset`.
        ValueError: The tag set is unknown.
    """
    words = tokens if type(tokens) is list else as_words(tokens)
    return _tagging(tagset, lang)(words)


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[TaggedWords]:
    """Tag many sentences, as `nltk.pos_tag_sents` does.

    Args:
        sentences: Each a list of words.
        tagset: As for `pos_tag`.
        lang: As for `pos_tag`.

    Returns:
        The (word, tag) pairs of each sentence.
    """
    _tagging(tagset, lang)
    return [pos_tag(sentence, tagset, lang) for sentence in each_sentence(sentences)]


@cache
def _tagging(tagset: str | None, lang: str) -> Callable[[list[str]], TaggedWords]:
    if not (language := language_named(lang)):
        raise NotImplementedError(f"there is no model for lang={lang!r}; {hint_for(lang)}")
    if tagset and tagset not in _TAGSETS:
        raise not_one_of("tagset", tagset, _TAGSETS)
    if language.code == "en":
        return partial(_tag_around_apostrophes, _english_tagging(tagset))
    if tagset not in ("universal", "upos"):
        raise NotImplementedError(
            f"the {language.name} model has the tags of UD {language.treebank}, which are not "
            "NLTK's, so a script would misread them; pass tagset='universal' or 'upos', or for "
            f"the treebank's own tags use hmm_pos.load({language.code!r}).tag"
        )
    return partial(_tag_around_elisions, load_named(language.code)[0], tagset)


def _tag_around_elisions(tagger: Tagger, tagset: str, tokens: list[str]) -> TaggedWords:
    """Tag "l’eau" as the model cuts it, though `word_tokenize` made it "l", "’" and "eau"."""
    if "’" not in tokens or not all(isinstance(token, str) for token in tokens):
        return _tag_as_written(tagger, tagset, tokens)
    joined: list[str] = []
    places: list[int] = []  # of each token in `joined`
    in_quotation = False
    for i, token in enumerate(tokens):
        is_apostrophe = token == "’" and not in_quotation and i > 0 and tokens[i - 1].isalnum()
        follows_one = i > 1 and places[-1] == places[-2]
        if is_apostrophe or (follows_one and _is_one_word(tagger, joined[-1], token)):
            joined[-1] += token
        else:
            joined.append(token)
        in_quotation = token == "‘" or (in_quotation and token != "’")
        places.append(len(joined) - 1)
    tagged = _tag_as_written(tagger, tagset, joined)
    return [(str(token), tagged[place][1]) for token, place in zip(tokens, places, strict=True)]


def _is_one_word(tagger: Tagger, first: str, second: str) -> bool:
    """Whether the model reads on past the apostrophe that ends `first`, as in "aujourd’hui"."""
    if not (first.endswith("’") and second.isalpha()):
        return False
    return all(words[-1] != second for words in tagger.tokenize(first + second))


def _tag_as_written(tagger: Tagger, tagset: str, tokens: list[str]) -> TaggedWords:
    """Tag tokens that may each be several of the model's words, as "au" and "l'eau" are."""
    runtime, array = engine_of(tagger).runtime, TokenArray.of_sentence(tokens)
    sentences = array.sentences(runtime.workers, runtime.splitter, False, True)
    tagged = [pair for words in sentences for pair in tagger.tag(words, tagset)]
    return [(str(tokens[i]), tagged[head][1]) for places in array.places() for i, head in places]


def _english_tagging(tagset: str | None) -> Callable[[list[str]], TaggedWords]:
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
    if "’" not in words:
        return tag(words)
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
