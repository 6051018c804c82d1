"""The textbook's two other ways to a model: from its tables, and from untagged text."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any

from hmm_pos._util.arguments import as_strings, each_sentence
from hmm_pos.corpus.counts import Counts
from hmm_pos.explain.distributions import check_whole
from hmm_pos.tag.decoding.impossible import ImpossibleSentenceError
from hmm_pos.tagger import Tagger, changed, engine_of
from hmm_pos.text.redaction import concealed
from hmm_pos.textbook.given_tables import GivenRows, Row, given_counts
from hmm_pos.textbook.reestimation import expected, with_emissions, with_unused_rows
from hmm_pos.training import train

_SPACING = ("runs", "gaps", "multiwords")  # the tallies that do not depend on the tags


def from_probabilities(
    start: Row,
    transitions: GivenRows,
    emissions: GivenRows,
    end: Row | None = None,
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
    sentences = _sentences(token_lists)
    start, known = tagger, set(tagger.counts.words)
    forms = {w: w if w in known else concealed(w) for w in {w for s in sentences for w in s}}
    words = sorted(set(forms.values()))
    numbers = {word: i for i, word in enumerate(words)}
    word_ids = {word: numbers[form] for word, form in forms.items()}

    options = _plain_options(tagger)
    # While the text's own words are the vocabulary, no guesser is asked: build the cheapest.
    interim = dict(options, unknown="good-turing") if update_emissions else options
    # Scores that are not probabilities cannot be compared with those that follow.
    unlisted = int(not (_is_plain(tagger) and known.issuperset(words)))
    history: list[float] = []
    order = engine_of(tagger).model.table_order
    while True:
        try:
            log_likelihood, *tables = engine_of(tagger).distributions.expect(sentences, word_ids)
        except ImpossibleSentenceError as error:
            raise _located(error, tagger, sentences) from None
        counts = expected(words, engine_of(tagger).distributions.lattice_states, *tables)
        if not update_emissions:
            counts = with_emissions(counts, start.counts)
        if tagger.options.strict:
            counts = with_unused_rows(counts, tagger.counts)
        history.append(log_likelihood)
        listed = history[unlisted:]
        converged = (
            tolerance is not None and len(listed) > 1 and listed[-1] - listed[-2] < tolerance
        )
        if converged or len(listed) == iterations:
            spacing = {name: t for name, t in start.counts.tallies.items() if name in _SPACING}
            counts = Counts.assemble(counts.words, counts.states, counts.tables, spacing)
            return changed(train(counts, **options), table_order=order), listed
        tagger = train(counts, **interim)


def _sentences(token_lists: Iterable[Iterable[str]]) -> list[list[str]]:
    sentences = [words for words in map(as_strings, each_sentence(token_lists)) if words]
    if not sentences:
        raise ValueError("no sentences to learn from; pass a list such as [['a', 'cat'], ['it']]")
    return sentences


def _located(error: Exception, tagger: Tagger, sentences: list[list[str]]) -> Exception:
    words = next(words for words in sentences if not tagger.n_best(words, 1))
    return ImpossibleSentenceError(f"cannot learn from {brief(words)}, as {error}")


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
