"""Auxiliaries whose lemma depends on the verb that they help.

English "'s" is *be* in "it's made of wood", and *have* in "it's been raining". Its own state is the
same in both, but the verb's is not.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.lemmatize.entries import plainly

_LEAST_COUNT = 3


def auxiliary_table(counts: Counts, numbers: Mapping[State, int]) -> Array:
    """JSON, with a row for each such word and state: its other lemma, and the verbs' states."""
    by_verb: dict[tuple[str, int], dict[int, Counter[str]]] = defaultdict(dict)
    for (word, lemma, *layers), count in sorted(counts.tallies.get("auxiliaries", {}).items()):
        state, verb = numbers[State(*layers[:3])], numbers.get(State(*layers[3:]), 0)
        by_verb[plainly(word), state].setdefault(verb, Counter())[lemma] += count
    rows = []
    for (word, state), lemmas in by_verb.items():
        for other, _ in sum(lemmas.values(), Counter()).most_common(2)[1:]:
            verbs = [
                verb
                for verb, seen in lemmas.items()
                if verb and seen[other] >= max(_LEAST_COUNT, seen.total() - seen[other] + 1)
            ]
            rows += [[word, state, other, verbs]] if verbs else []
    return np.frombuffer(json.dumps(rows).encode("ascii"), "u1")
