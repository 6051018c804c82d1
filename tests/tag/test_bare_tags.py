"""The sharing of bare tags in trigrams, against the same rules applied to one row at a time."""

import random
from collections import Counter

import pytest

from hmm_pos import Counts, train
from hmm_pos._util.arrays import unpack
from hmm_pos.tag.states.bare_tags import share_bare_tags

from support.helpers import random_corpus

# By field: "s" asks for the same state, "t" for the same tag, and "." for nothing.
CLUES = [["ttt", "t.."], ["stt", "st.", ".t."], ["sst", ".st"]]


def rows_of(table, states):
    """Counts by trigram of (state, capital)."""
    grams = zip(*unpack(table.keys), strict=True)
    keys = (tuple((states[symbol // 2], symbol % 2) for symbol in gram) for gram in grams)
    return dict(zip(keys, table.counts, strict=True))


def shared(gram, count, field, seen, totals):
    def view(row, clue):
        return [
            {"s": (state, capital), "t": (state.tag, capital), ".": None}[letter]
            for (state, capital), letter in zip(row, clue, strict=True)
        ]

    state, _ = gram[field]
    if state.upos or state.tag not in {other.tag for other in totals}:
        return {gram: count}
    votes = Counter()
    for clue in CLUES[field]:
        for row, weight in seen.items():
            if row[field][0].upos and view(row, clue) == view(gram, clue):
                votes[row[field]] += weight
        if votes:
            break
    else:
        return None
    return {
        (*gram[:field], symbol, *gram[field + 1 :]): count * weight / votes.total()
        for symbol, weight in votes.items()
    }


@pytest.mark.parametrize("seed", range(12))
def test_trigrams_follow_the_closest_layered_ones(seed):
    generator = random.Random(seed)
    layered = random_corpus(generator, n_sentences=3 + seed, layered=True)
    counts = Counts(layered + random_corpus(generator))
    totals = Counter(next(s for s in counts.states if s[:3] == t[1:]) for x in layered for t in x)
    seen = rows_of(counts.tables[0], counts.states)

    expected = seen
    for field in range(3):
        rows, expected = expected, Counter()
        for gram, count in rows.items():
            expected.update(shared(gram, count, field, seen, totals) or {gram: count})
    for field in range(3):  # what is left goes by the states' totals
        rows, expected = expected, Counter()
        for gram, count in rows.items():
            state, capital = gram[field]
            own = {s: n for s, n in totals.items() if s.tag == state.tag and not state.upos}
            for other, n in (own or {state: 1}).items():
                share = n / (sum(own.values()) or 1)
                expected[(*gram[:field], (other, capital), *gram[field + 1 :])] += count * share

    found = share_bare_tags(counts.states, list(counts.tables))[0]
    assert rows_of(found, counts.states) == pytest.approx(dict(expected))


def test_a_word_with_only_a_bare_tag_gets_its_features_from_its_spelling():
    generator = random.Random(0)

    def noun(ending):
        return "".join(generator.choices("klmnpr", k=5)) + ending

    corpus = [[(noun(end), "N", "NOUN", f"Case={end}")] for end in "aaao" * 60]
    new = noun("o")
    assert train([*corpus, *[[(new, "N")]] * 9]).analyze([new])[0].morph == "Case=o"
    with pytest.raises(ValueError, match=r"'NOUN'.*--column upos"):
        train([*corpus, *[[(new, "NOUN")]] * 60])
