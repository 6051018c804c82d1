"""From counts to the HMM's tables: states, then transitions, then emissions."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.options import Options
from hmm_pos.tag.emissions.contexts import Contexts
from hmm_pos.tag.emissions.estimate import word_tables
from hmm_pos.tag.emissions.vocabulary import Vocabulary
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.tables import check, with_schema_types
from hmm_pos.tag.transitions import TransitionEstimator
from hmm_pos.text.alphabet import alphabet_tables


def build_tables(
    counts: Counts,
    options: Options,
    dictionary: Tables,
    draft: Counts | None = None,
    groups: Sequence[int] = (),
) -> tuple[list[State], Tables]:
    """The model's states, numbered as the tables number them, and the tables.

    A `draft` is a first tagging of untagged text, trusted only about each word's neighbours.
    `groups` is given for the morphology HMM, which only chooses within a group of states. Its
    tables then leave out what that choice never needs. The guesser may consult a `dictionary`.
    """
    frequencies = Frequencies(counts, dictionary)
    others = [word for word, *_ in counts.tallies.get("listed", ())]
    others += draft.words if draft else ()
    vocabulary = Vocabulary(frequencies, options, others)
    contexts = Contexts(vocabulary)
    n_untagged = counts.untagged.n_tokens if counts.untagged else 0
    temperature = options.temperature_for(counts.n_tokens, n_untagged)
    transitions = TransitionEstimator(frequencies, options, temperature)

    tables = transitions.tables() | {"temperature": np.array([temperature])}
    tables |= contexts.tables(options.context_weight / temperature)
    tables |= _state_tables(vocabulary, transitions)
    # The alphabet is the tagged corpus's. A word list or untagged text may spell otherwise.
    tables |= alphabet_tables(compress(vocabulary.spellings, vocabulary.counts > 0))
    tables |= word_tables(vocabulary, contexts, tables, draft, groups)
    tables = with_schema_types(tables)
    check(tables, len(frequencies.states))  # the counts may have come from a damaged file
    return frequencies.states, tables


def _state_tables(vocabulary: Vocabulary, transitions: TransitionEstimator) -> Tables:
    """The arrays by state. Their counts are the denominators of the emission probabilities."""
    frequencies = vocabulary.frequencies
    seen, size = frequencies.word_states, len(frequencies.states)
    symbols = transitions.symbols[seen.states, vocabulary.capitals[seen.words]]
    symbol_counts = np.bincount(symbols, seen.counts, transitions.size)
    class_counts = np.column_stack([symbol_counts[transitions.symbols], frequencies.state_counts])
    types = np.bincount(seen.states, seen.shares, size)
    return {
        "class_symbols": np.column_stack([transitions.symbols, transitions.commoner_symbols]),
        "class_log_counts": np.log(np.where(class_counts > 0, class_counts, 1)),
        "state_shares": types / types.sum(),
        "state_tags": frequencies.state_tags,
    }
