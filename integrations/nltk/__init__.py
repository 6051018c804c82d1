"""hmm_pos as an NLTK tagger, and NLTK's corpora as training data."""

try:
    import nltk  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "this needs NLTK; install it with: python -m pip install nltk", name=error.name
    ) from error

from .corpora import tagged_sentences
from .tagger import HMMTagger

__all__ = ["HMMTagger", "tagged_sentences"]
