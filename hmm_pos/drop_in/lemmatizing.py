"""`WordNetLemmatizer`: bundled English's lemmas, behind the signature of NLTK's class."""

from functools import lru_cache

from hmm_pos._util.arguments import not_one_of
from hmm_pos.data import word_set
from hmm_pos.loading import load

_TAGS = {pos: sorted(word_set(f"wordnet_{pos}")) for pos in "nvasr"}


class WordNetLemmatizer:
    """Stands in for `nltk.stem.WordNetLemmatizer`. It needs neither NLTK nor any download."""

    def lemmatize(self, word: str, pos: str = "n") -> str:
        """The lemma of an English word.

        Args:
            word: One word. Its capitals are kept.
            pos: "n" for a noun, "v" for a verb, "a" or "s" for an adjective, "r" for an adverb.

        Returns:
            The lemma; or the word itself, if the model knows it only as another part of speech.

        Raises:
            ValueError: `pos` is none of those letters.
        """
        if pos not in _TAGS:
            raise not_one_of("pos", pos, _TAGS)
        if not isinstance(word, str):
            raise TypeError(f"lemmatize takes one word, as a string; got {word!r}")
        return _lemma(str(word), pos)

    def __repr__(self) -> str:
        return "<WordNetLemmatizer>"


@lru_cache(1 << 16)
def _lemma(word: str, pos: str) -> str:
    tagger = load()
    (token,) = tagger.analyze([word])
    if token.known and token.alternatives.keys().isdisjoint(_TAGS[pos]):
        return word
    (lemma,) = tagger.lemmatize([word], [_TAGS[pos]])
    if lemma.lower() == word.lower() or "'" in word:  # the model expects a clitic to be cut off
        return word
    if word.islower():
        return lemma.lower()
    return lemma.upper() if word.isupper() else lemma.capitalize() if word.istitle() else lemma
