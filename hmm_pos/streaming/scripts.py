"""Noticing text in a script that the model has never seen, and so can only guess at."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice

from hmm_pos._util.lazy import lazy
from hmm_pos.annotation.columns import Spans
from hmm_pos.catalogue.languages import languages
from hmm_pos.formats.core.base import Batch
from hmm_pos.tagger import Tagger, engine_of
from hmm_pos.text.characters import script_of

_SAMPLE = 2000  # bytes or characters from the start of a file
_SEEN_SHARE = 0.1  # of a corpus's distinct words; fewer in a script are only quotations
_KNOWN_SHARE = 0.2  # a sample with this share of known words is in a script that the model knows


class ScriptCheck:
    """Looks at the start of each input, and speaks once of each script."""

    def __init__(self, tagger: Tagger, say: Callable[[str], object]) -> None:
        self._tagger, self._say = tagger, say
        self._settled: set[str] = set()

    def __call__(self, batch: Batch, name: str) -> bool:
        """Check a batch of the file `name`. Returns whether it had any text to check."""
        texts = (text[:_SAMPLE].decode("utf-8", "ignore") for text in islice(batch.texts, 20))
        words = batch.words
        if isinstance(words, Spans):  # iterating over it makes a string of each of its words
            words = replace(words, stops=words.stops[:20])
        sample = " ".join(chain(texts, *islice(words, 20)))[:_SAMPLE]
        if sample.isascii() and "Latin" in self._settled:
            return bool(sample)
        letters = Counter(filter(None, map(script_of, sample)))
        for script, count in letters.most_common(1):
            if 2 * count > letters.total() and script not in self._settled:
                self._settled.add(script)
                if not (self._knows_words(sample, script) or script in self._seen):
                    self._say(_message(name, script))
        return bool(sample)

    def _knows_words(self, sample: str, script: str) -> bool:
        """A quick test, which spares unpacking the model's counts."""
        words = [word for word in re.findall(r"\w+", sample) if script_of(word[0]) == script]
        n_known = sum(map(engine_of(self._tagger).runtime.knows, words))
        return n_known > _KNOWN_SHARE * len(words)

    @lazy
    def _seen(self) -> set[str]:
        words = self._tagger.counts.words
        counts = Counter(script for word in words for script in set(map(script_of, word)))
        return {script for script, count in counts.items() if count > _SEEN_SHARE * len(words)}


def _message(name: str, script: str) -> str:
    users = [f"{row.code} ({row.name})" for row in languages() if script in row.scripts]
    fix = (
        f"Choose a language with -m: {', '.join(users)}"
        if users
        else "No language here uses it; try the text in Latin letters"
    )
    if script == "Latin":
        fix = "Choose a language with -m; `hmm-pos languages` lists them"
    return (
        f"Most of {name} is in the {script} script, which this model has not learnt, so its tags "
        f"are guesses. {fix}."
    )
