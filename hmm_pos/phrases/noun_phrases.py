"""The patterns of simple noun phrases, which follow spaCy's noun chunks."""

import numpy as np

from hmm_pos._util.arrays import unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.tagsets import TagMap
from hmm_pos.data import rows_of

PATTERNS: dict[str, str] = {}
for _name, _pattern, _ in rows_of("noun_phrases.tsv"):
    PATTERNS[_name] = _pattern.format_map(PATTERNS)
PENN = PATTERNS["penn"]
_LEAST_RATIO = 0.4  # of adjectives after a noun to those before one, where both belong to it


def by_word_order(counts: Counts) -> str:
    """The pattern over UPOS that suits the side of a noun on which a corpus has its adjectives."""
    classes = np.array(TagMap(counts.states).upos)
    _, states, following = unpack(counts.after.keys)
    n_before, n_after = (
        counts.after.counts[(classes == left)[states] & (classes == right)[following]].sum()
        for left, right in (("ADJ", "NOUN"), ("NOUN", "ADJ"))
    )
    return PATTERNS["adjectives_last" if n_after > _LEAST_RATIO * n_before else "adjectives_first"]
