"""Counts of orders, made by rule from the sources: "She watered the roses" gives "Water the".

The rescorer only chooses among a word's candidates. These counts make the verb a candidate of a
word that is nearly always a noun.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import cycle, islice, pairwise

import numpy as np
from conventions import Tokens
from variants import draw_for

from hmm_pos import Counts
from hmm_pos._util.arrays import CountTable, unpack
from hmm_pos.corpus.counts import renumber

_IMPERATIVE = ("VB", "VERB", "Mood=Imp|VerbForm=Fin")
_OBJECTS = frozenset(["DT", "PRP", "PRP$"])
_BEFORE_ORDERS = ("Please", "UH", "INTJ", ""), ("and", "CC", "CCONJ", "")
_LEAST_ORDERS = 4  # for each verb, if it has so many objects
_LEAST_SHARE = 0.02  # of a word's tokens, for the orders that open with it; half that for others


def _followers(
    sentences: list[Tokens], lemmas: Mapping[str, Mapping[str, str]]
) -> dict[str, Tokens]:
    """By verb, shuffled: what follows its infinitive, and the objects of its other forms."""
    found = defaultdict(list)
    for sentence in sentences:
        for (word, tag, upos, feats, *_), after in pairwise(sentence):
            if upos == "VERB" and word.islower() and "Voice=Pass" not in feats:
                verb = word if tag == "VB" else lemmas.get(word, {}).get(tag)
                if verb and (tag == "VB" or after[1] in _OBJECTS):
                    found[verb].append((draw_for(sentence, 1 << 30), after[:4]))
    return {verb: [after for _, after in sorted(own)] for verb, own in found.items()}


def _fragments(
    sentences: list[Tokens], lemmas: Mapping[str, Mapping[str, str]]
) -> Iterator[Tokens]:
    totals = Counter(token[0] for sentence in sentences for token in sentence)
    opening = Counter(s[0][0].lower() for s in sentences if s[0][1] == "VB")
    for verb, followers in _followers(sentences, lemmas).items():
        objects = [after for after in followers if after[1] in _OBJECTS]
        lacking = min(round(_LEAST_SHARE * totals[verb]), 10 * len(objects)) - opening[verb]
        for after in islice(cycle(objects), max(lacking, min(len(objects), _LEAST_ORDERS))):
            yield [(verb.capitalize(), *_IMPERATIVE), after]
        lacking = min(round(_LEAST_SHARE * totals[verb] / 2), 10 * len(objects)) - len(followers)
        for before, after in islice(zip(cycle(_BEFORE_ORDERS), cycle(objects)), max(lacking, 0)):
            yield [before, (verb, *_IMPERATIVE), after]


def rephrased(sentences: list[Tokens], lemmas: Mapping[str, Mapping[str, str]]) -> Counts:
    """`lemmas` is {form: {tag: lemma}}. Only the verbs are counted, not the words around them."""
    counts = Counts(_fragments(sentences, lemmas))
    is_verb = np.array([state == _IMPERATIVE for state in counts.states])
    own = [unpack(counts.trigrams.keys)[2] // 2, *(unpack(t.keys)[1] for t in counts.tables[1:])]
    tables = [
        CountTable(table.keys[is_verb[states]], table.counts[is_verb[states]])
        for table, states in zip(counts.tables, own, strict=True)
    ]
    verbs = np.unique(unpack(tables[1].keys)[0])
    tables = renumber(tables, verbs.searchsorted(range(len(counts.words))), np.arange(len(is_verb)))
    return Counts.assemble([counts.words[i] for i in verbs], counts.states, tables, {})
