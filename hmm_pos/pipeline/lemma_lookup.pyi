from collections.abc import Mapping, Sequence

from hmm_pos.lemmatize.lemmatizer import Lemmatizer

class LemmaLookup:
    def __init__(
        self,
        lemmatizer: Lemmatizer | None,
        listed: Mapping[str, Mapping[str, str]],
        tags: Sequence[str],
    ) -> None: ...
