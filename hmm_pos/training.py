"""Ways to make a new tagger."""

from typing import Any

from hmm_pos.model.counts import Counts, TaggedSentences, as_counts
from hmm_pos.model.file import Model
from hmm_pos.options import Options
from hmm_pos.tagger import Tagger, prepared


def train(sentences: TaggedSentences | Counts, **options: Any) -> Tagger:
    """Train on sentences of (word, tag[, upos, feats[, lemma]]) tokens, or on their counts."""
    resolved = Options.resolve(options)
    return prepared(
        Model(resolved.to_json(), {}, as_counts(sentences), [], [], None, {}, {}), resolved
    )
