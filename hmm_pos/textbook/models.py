"""The textbook's two other ways to a model: from its tables, and from untagged text."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any

from hmm_pos._util.arguments import as_strings, each_sentence
from hmm_pos.corpus.counts import Counts
from hmm_pos.explain.distributions import check_whole
from hmm_pos.tag.decoding.zero_probability import ImpossibleSentenceError
from hmm_pos.tagger import Tagger, engine_of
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
    """A first-order HMM from `start[tag]`, `transitions[tag][next]` and `emissions[tag][word]`.

    What is left out has probability 0. `end[tag]`, if given, is one more transition of each row.
    With `excerpt`, rows may sum to less than 1.
    """
    counts = given_counts(start, transitions, emissions, end, excerpt)
    return train(counts, strict=True, end_transition=end is not None)


def baum_welch(
    tagger: Tagger,
    token_lists: Iterable[Iterable[str]],
    iterations: int = 10,
    *,
    tolerance: float | None = None,
    update_emissions: bool = True,
) -> tuple[Tagger, list[float]]:
    """Fit a plain HMM to untagged sentences, starting from `tagger`.

    Also returns the natural log of the sentences' probability as each iteration began. With a
    `tolerance`, it stops once that has risen by less.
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
            return train(counts, **options), listed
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
    own = tagger.options
    if own.strict:
        return {"strict": True, "end_transition": own.end_transition}
    return {
        "preset": "textbook",
        "order": own.order,
        "smoothing": "mle",
        "unknown": own.unknown,
        "max_candidates": None,
        "end_transition": own.end_transition,
        "respell": False,
    }


def _is_plain(tagger: Tagger) -> bool:
    """Whether known words get their joint probability, as they do after the M step."""
    own = tagger.options
    refinements = (
        own.lexicalized,
        own.known_smoothing,
        own.recase,
        own.capital_states,
        tagger.lexicon,
    )
    return (
        own.transition_weight == own.temperature == 1
        and not any(refinements)
        and not (tagger.counts.untagged or "listed" in tagger.counts.tallies)
        and not any(state.feats for state in tagger.states)
    )
