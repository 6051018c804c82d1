"""Counts of orders and statements, made by rule from the sources' verbs.

"She watered the roses" gives "Water the", "We water the" and "waters the". A verb's forms thus
share what follows them, and a word that is mostly a noun can still open a sentence as a verb.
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
_PRESENT = "Mood=Ind|{}|Tense=Pres|VerbForm=Fin"
_SUBJECTS = {
    ("I", "PRP", "PRON", "Case=Nom|Number=Sing|Person=1|PronType=Prs"): "Number=Sing|Person=1",
    ("We", "PRP", "PRON", "Case=Nom|Number=Plur|Person=1|PronType=Prs"): "Number=Plur|Person=1",
    ("You", "PRP", "PRON", "Case=Nom|Person=2|PronType=Prs"): "Number=Sing|Person=2",
    ("things", "NNS", "NOUN", "Number=Plur"): "Number=Plur|Person=3",
    ("They", "PRP", "PRON", "Case=Nom|Number=Plur|Person=3|PronType=Prs"): "Number=Plur|Person=3",
}
_NOUN = ("time", "NN", "NOUN", "Number=Sing")
_OPENINGS = [
    [("Please", "UH", "INTJ", "")],
    [("Just", "RB", "ADV", "")],
    [_NOUN, (",", ",", "PUNCT", "")],
    [_NOUN, ("and", "CC", "CCONJ", "")],
]
_OBJECTS = frozenset(["DT", "PRP", "PRP$"])
_MOST_USES = 12  # for each verb
_LEAST_SHARE = 0.02  # of a word's tokens, for the orders that open with it
_MORE_ORDERS = 3  # what people type has more orders than the sources have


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
    thirds = {own["VBZ"]: form for form, own in lemmas.items() if "VBZ" in own}
    for verb, followers in _followers(sentences, lemmas).items():
        for i, after in enumerate(followers[:_MOST_USES]):
            draw = draw_for([(verb,), (str(i),)], 4 * len(_OPENINGS))
            if draw < 2 * len(_OPENINGS) and i:
                yield [*_OPENINGS[draw // 2], (verb, *_IMPERATIVE), after]
            else:
                opening[verb] += 1
                yield [(verb.capitalize(), *_IMPERATIVE), after]
            if i % 2 == 0:
                subject, person = list(_SUBJECTS.items())[draw % len(_SUBJECTS)]
                yield [subject, (verb, "VBP", "VERB", _PRESENT.format(person)), after]
            elif verb in thirds:
                yield [
                    _NOUN,
                    (thirds[verb], "VBZ", "VERB", _PRESENT.format("Number=Sing|Person=3")),
                    after,
                ]
        objects = [after for after in followers if after[1] in _OBJECTS]
        lacking = min(round(_LEAST_SHARE * totals[verb]), 10 * len(objects)) - opening[verb]
        for after in islice(cycle(objects), max(lacking, 0)):
            yield [(verb.capitalize(), *_IMPERATIVE), after]


def rephrased(sentences: list[Tokens], lemmas: Mapping[str, Mapping[str, str]]) -> Counts:
    """`lemmas` is {form: {tag: lemma}}. Only the verbs are counted, not the words around them."""
    counts = Counts(_fragments(sentences, lemmas))
    is_verb = np.array(
        [state == _IMPERATIVE or state.tag in ("VBP", "VBZ") for state in counts.states]
    )
    own = [unpack(counts.trigrams.keys)[2] // 2, *(unpack(t.keys)[1] for t in counts.tables[1:])]
    tables = [
        CountTable(table.keys[is_verb[states]], table.counts[is_verb[states]])
        for table, states in zip(counts.tables, own, strict=True)
    ]
    verbs = np.unique(unpack(tables[1].keys)[0])
    tables = renumber(tables, verbs.searchsorted(range(len(counts.words))), np.arange(len(is_verb)))
    return Counts.assemble([counts.words[i] for i in verbs], counts.states, tables, {})


def with_more_orders(counts: Counts) -> Counts:
    """The counts, with more weight on the transitions into an imperative."""
    keys, seen = counts.trigrams
    leads = unpack(keys)[2] // 2 == counts.states.index(_IMPERATIVE)
    tables = [CountTable(keys, seen * np.where(leads, _MORE_ORDERS, 1)), *counts.tables[1:]]
    return Counts.assemble(counts.words, counts.states, tables, counts.tallies)
