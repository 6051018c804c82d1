"""The textbook's two other ways to a model: from its tables, and from untagged text."""

import math
from collections.abc import Iterable, Sequence
from reprlib import repr as brief
from typing import Any

import numpy as np

from hmm_pos._util.arguments import as_strings, check_whole, each_sentence
from hmm_pos._util.arrays import CountTable, pack, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.pipeline.expectation import SentencePosition, expected_counts
from hmm_pos.tag.decoding.impossible import ImpossibleSentenceError
from hmm_pos.tagger import Tagger, changed, engine_of
from hmm_pos.text.redaction import concealed
from hmm_pos.textbook.given_tables import GivenRow, GivenRows, given_counts
from hmm_pos.training import train

_SPACING = ("runs", "gaps", "multiwords")  # the tallies that do not depend on the tags


def from_probabilities(
    start: GivenRow,
    transitions: GivenRows,
    emissions: GivenRows,
    end: GivenRow | None = None,
    *,
    excerpt: bool = False,
) -> Tagger:
    """Build a first-order HMM from tables of probabilities. What is left out has probability 0.

    Args:
        start: `start[tag]` is the probability of the first tag.
        transitions: `transitions[tag][next]` is the probability of the next tag.
        emissions: `emissions[tag][word]` is the probability of the word, given the tag.
        end: `end[tag]` is the probability of ending there, as one more transition.
        excerpt: Whether rows may sum to less than 1. The rest goes to a word or tag `(other)`.

    Returns:
        A strict tagger, whose tables and grids keep the order of the given rows.

    Raises:
        TypeError: A table is not a dictionary with strings as keys.
        ValueError: A row does not sum to 1, or a tag has no row of emissions.
    """
    counts = given_counts(start, transitions, emissions, end, excerpt)
    tagger = train(counts, strict=True, end_transition=end is not None)
    tags = dict.fromkeys([*transitions, *emissions])
    words = dict.fromkeys(word for row in emissions.values() for word in row)
    return changed(tagger, table_order={"tags": list(tags), "words": list(words)})


def baum_welch(
    tagger: Tagger,
    token_lists: Iterable[Iterable[str]],
    iterations: int = 10,
    *,
    tolerance: float | None = None,
    update_emissions: bool = True,
) -> tuple[Tagger, list[float]]:
    """Fit a plain HMM to untagged sentences, by the Baum-Welch algorithm.

    Args:
        tagger: The model to start from.
        token_lists: The sentences, each a list of words.
        iterations: The most iterations to run.
        tolerance: Stop once the log likelihood rises by less than this.
        update_emissions: False learns only the transitions.

    Returns:
        The new tagger, and the text's natural log likelihood as each iteration began.

    Raises:
        ImpossibleSentenceError: A strict model gives a sentence probability 0.
        ValueError: There are no sentences.
    """
    if not isinstance(tagger, Tagger):
        raise TypeError("start from a Tagger, as `from_probabilities`, `train` or `load` gives one")
    check_whole("iterations", iterations, 1)
    sentences = [words for words in map(as_strings, each_sentence(token_lists)) if words]
    if not sentences:
        raise ValueError("no sentences to learn from; pass a list such as [['a', 'cat'], ['it']]")
    start, known = tagger, set(tagger.counts.words)
    forms = {w: w if w in known else concealed(w) for w in {w for s in sentences for w in s}}
    words = sorted(set(forms.values()))
    numbers = {word: i for i, word in enumerate(words)}
    word_ids = {word: numbers[form] for word, form in forms.items()}

    options = _plain_options(tagger)
    # Between iterations every word is known, so use the guesser that is cheapest to train.
    interim = dict(options, unknown="good-turing") if update_emissions else options
    # Scores that are not probabilities cannot be compared with those that follow.
    unlisted = int(not (_is_plain(tagger) and known.issuperset(words)))
    history: list[float] = []
    order = engine_of(tagger).model.table_order
    while True:
        log_likelihood, counts = _expected(tagger, sentences, words, word_ids)
        if not update_emissions:
            counts = _with_emissions(counts, start.counts)
        if tagger.options.strict:
            counts = _with_unused_rows(counts, tagger.counts)
        history.append(log_likelihood)
        listed = history[unlisted:]
        gain = listed[-1] - listed[-2] if len(listed) > 1 else math.inf
        if len(listed) == iterations or (tolerance is not None and gain < tolerance):
            spacing = {name: t for name, t in start.counts.tallies.items() if name in _SPACING}
            counts = Counts.assemble(counts.words, counts.states, counts.tables, spacing)
            return changed(train(counts, **options), table_order=order), listed
        tagger = train(counts, **interim)


def _plain_options(tagger: Tagger) -> dict[str, Any]:
    """The options under which training is the M step: relative frequencies, and no pruning."""
    options = tagger.options
    if options.strict:
        return {"strict": True, "end_transition": options.end_transition}
    return {
        "preset": "textbook",
        "order": options.order,
        "smoothing": "mle",
        "unknown": options.unknown,
        "max_candidates": None,
        "end_transition": options.end_transition,
        "respell": False,
    }


def _is_plain(tagger: Tagger) -> bool:
    """Whether known words get their joint probability, as they do after the M step."""
    options = tagger.options
    refinements = (
        options.lexicalized,
        options.known_smoothing,
        options.recase,
        options.capital_states,
        tagger.lexicon,
    )
    return (
        options.transition_weight == options.temperature == 1
        and not any(refinements)
        and not (tagger.counts.untagged or "listed" in tagger.counts.tallies)
        and not any(state.feats for state in tagger.states)
    )


def _expected(
    tagger: Tagger, sentences: list[list[str]], words: list[str], word_ids: dict[str, int]
) -> tuple[float, Counts]:
    """The E step: the sentences' log likelihood, and their expected counts."""
    runtime, strict = engine_of(tagger).runtime, tagger.options.strict
    try:
        total, trigrams, emissions = expected_counts(runtime.workers, sentences, word_ids, strict)
    except ImpossibleSentenceError as error:
        sentence = next(each for each in sentences if not tagger.n_best(each, 1))
        raise ImpossibleSentenceError(f"cannot learn from {brief(sentence)}, as {error}") from None
    first, second, third = unpack(trigrams.keys)
    word, state, place = unpack(emissions.keys)
    # Of a word's neighbours only the boundary is kept: its own state stands for any other.
    sides = [
        CountTable(pack(word, state, np.where(place & edge, 0, state)), emissions.counts)
        for edge in (SentencePosition.FIRST, SentencePosition.LAST)
    ]
    grams = CountTable(pack(2 * first, 2 * second, 2 * third), trigrams.counts)
    return total, _assembled(words, [each.state for each in runtime.searched], [grams, *sides])


def _with_unused_rows(new: Counts, old: Counts) -> Counts:
    """`new`, with the `old` row of each state that the text never has or never leaves."""

    def kept(table: CountTable, used: CountTable, symbols: int) -> CountTable:
        have = {new.states[i] for i in np.unique(unpack(used.keys)[1] // symbols)}
        lacking = np.array([_plain(state) not in have for state in old.states])
        mask = lacking[unpack(table.keys)[1] // symbols]
        return CountTable(table.keys[mask], table.counts[mask])

    sides = [kept(side, new.before, 1) for side in (old.before, old.after)]
    return new + _assembled(old.words, old.states, [kept(old.trigrams, new.trigrams, 2), *sides])


def _with_emissions(new: Counts, old: Counts) -> Counts:
    """Counts with the transitions of `new` and the emissions of `old`."""
    none = CountTable(np.empty(0, "i8"), np.empty(0))
    transitions = _assembled([], new.states, [new.trigrams, none, none])
    return transitions + _assembled(old.words, old.states, [none, old.before, old.after])


def _plain(state: State) -> State:
    """The state without its features, as the lattice need not have had them all."""
    return state._replace(feats="")


def _assembled(words: Sequence[str], states: Sequence[State], tables: list[CountTable]) -> Counts:
    """Counts without the words that have none."""
    trigrams, *sides = tables
    used = np.unique(unpack(sides[0].keys)[0])
    for i, side in enumerate(sides):
        word, state, neighbor = unpack(side.keys)
        sides[i] = CountTable(pack(np.searchsorted(used, word), state, neighbor), side.counts)
    return Counts.assemble(
        [words[i] for i in used.tolist()], list(map(_plain, states)), [trigrams, *sides], {}
    )
