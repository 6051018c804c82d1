"""hmm_pos as an NLTK tagger, and NLTK's corpora as training data."""

from hmm_pos._util.arguments import require_package

require_package("nltk", "hmm_pos.integrations.nltk")

from .corpora import tagged_sentences  # noqa: E402
from .tagger import HMMTagger  # noqa: E402

__all__ = ["HMMTagger", "tagged_sentences"]
