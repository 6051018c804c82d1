"""Simplifying a treebank whose tags and features combine in more ways than a model has states."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from hmm_pos._util.progress import warn
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.states import MAX_STATES
from hmm_pos.corpus.tagsets import UPOS_TAGS

_LAYERS = rb"\n\d+\t[^\t]*\t[^\t]*\t([^\t]*\t[^\t]*\t[^\t]*)"  # UPOS, XPOS and FEATS
_BLOCK = 1 << 22  # bytes


def within_state_limit(
    sentences: Iterable[Sentence], files: list[str], keeps_xpos: bool = True
) -> Iterator[Sentence]:
    """The sentences, without XPOS if the treebank's `files` have too many states to keep it.

    If there are still too many, the rarest sets of features are dropped too.
    """
    states = _states_in(files)
    if keeps_xpos and len(states) <= MAX_STATES:
        yield from sentences
        return
    if keeps_xpos:
        warn(
            f"The treebank has {len(states):,} combinations of tags and features, and a model can "
            f"have {MAX_STATES:,}, so its XPOS is left out and its tags are UPOS."
        )
    simpler: Counter[tuple[str, ...]] = Counter()
    for layers, count in states.items():
        simpler[tuple(layers.decode("utf-8", "replace").split("\t")[::2])] += count
    kept = dict(simpler.most_common(MAX_STATES - len(UPOS_TAGS)))
    for sentence in sentences:
        sentence[:] = [
            (word, upos, upos, feats if (upos, feats) in kept else "_")
            for word, _, upos, feats in sentence
        ]
        sentence.tags_are_xpos = False
        yield sentence


def _states_in(files: list[str]) -> Counter[bytes]:
    """A quick count, which spares parsing a large treebank twice."""
    states: Counter[bytes] = Counter()
    for name in files:
        with open(name, "rb") as file:
            while block := file.read(_BLOCK) + file.readline():
                states.update(re.findall(_LAYERS, b"\n" + block))
    return states
