"""`sent_tokenize` and `word_tokenize`: a model's sentences, cut into words as NLTK cuts them.

NLTK's words follow fixed rules, the same for every language, so no model has a say in them.
"""

import re
from functools import cache

from hmm_pos.annotation.annotator import Annotator, as_text
from hmm_pos.catalogue.languages import hint_for, language_named
from hmm_pos.loading import load_named
from hmm_pos.tagger import engine_of

_MARKS = r"?!;*@#$%&()\[\]{}<>«»“”‘’„‒–—―"  # each is always a token
_CLOSERS = ")]}>\"'»”’ "  # these may follow a sentence's final period
_OPENING_QUOTE = re.compile(r"""^"|(?<=[\s(\[{<«“‘„`])(?:"|'')""")
_TOKEN = re.compile(
    rf"""
    (?: [^\s{_MARKS}`"'.,:-]+   # A word goes on through
      | [,:](?=\d)              # the comma of 1,000 and the colon of 9:30,
      | \.(?!\.) | -(?!-) | '(?!')  # and a period, hyphen or apostrophe that stands alone.
    )+
    | \.+ | -- | ``? | '' | \S
    """,
    re.VERBOSE,
)
_SINGLE_QUOTE = re.compile(r"(?i)(?<!\w)'(?=\w)(?![smtdn]\b|(?:re|ve|ll)\b)")  # one that opens
_ENDINGS = re.compile(r"(?<=[^'])(n't|N'T|'ll|'LL|'re|'RE|'ve|'VE)?('[smdSMD])?(')?$")
_FUSED = re.compile(
    r"(?i)\b(?=[cdglmw])(can(?=not\b)|gon(?=na\b)|got(?=ta\b)|(?:gim|lem)(?=me\b)|d(?='ye\b)"
    r"|more(?='n\b)|wan(?=na(?!\S)))(\w+|'\w+)"
)


def sent_tokenize(text: str, language: str = "english") -> list[str]:
    """Cut a text into sentences, as `nltk.sent_tokenize` does.

    Args:
        text: Raw text.
        language: A language's name or code. Any but English is fetched on first use.

    Returns:
        The sentences, as they are written.

    Raises:
        LookupError: The language is unknown.
    """
    part = _sentence_finder(language).text(text := as_text(text))
    starts, ends = part.lists("start"), part.lists("end")
    return [text[first[0] : last[-1]] for first, last in zip(starts, ends, strict=True)]


def word_tokenize(text: str, language: str = "english", preserve_line: bool = False) -> list[str]:
    """Cut a text into words, as `nltk.word_tokenize` does.

    Args:
        text: Raw text.
        language: As for `sent_tokenize`.
        preserve_line: Treat the text as one sentence, so that only its last period is cut off.

    Returns:
        The words of all its sentences.
    """
    sentences = [as_text(text)] if preserve_line else sent_tokenize(text, language)
    return [word for sentence in sentences for word in _words_of(sentence)]


@cache
def _sentence_finder(name: str) -> Annotator:
    if not (language := language_named(name)):
        raise LookupError(f"there is no model for the language {name!r}; {hint_for(name)}")
    return engine_of(load_named(language.code)[0]).annotator(["start", "end"])


def _words_of(sentence: str) -> list[str]:
    if '"' in sentence or "''" in sentence:
        sentence = _OPENING_QUOTE.sub(" `` ", sentence).replace('"', " '' ")
    body = sentence.rstrip().rstrip(_CLOSERS)
    if body[-1:] == "." and body[-2:-1] not in ".":
        sentence = f"{body[:-1]} . {sentence[len(body) :]}"
    tokens: list[str] = _TOKEN.findall(sentence)
    if "'" in sentence:
        tokens = [word for token in tokens for word in _cut_at_apostrophes(token)]
    return _FUSED.sub(r" \1 \2 ", " ".join(tokens)).split()


def _cut_at_apostrophes(token: str) -> list[str]:
    if "'" not in token:
        return [token]
    pieces = _SINGLE_QUOTE.sub(" ' ", token).split()
    return [word for piece in pieces for word in _ENDINGS.split(piece, 1) if word]
