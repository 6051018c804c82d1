"""The emission counts of the words that the model has met: in a corpus, a list or untagged text.

A word's counts are smoothed with the states that it is likely to take too (`unseen_tags`) and with
a guess from its spelling. Its likeliest states are then stored as its candidates.
"""

from collections.abc import Sequence

import numpy as np

from hmm_pos._util.arrays import Array, shares, starts_of
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.options import Options
from hmm_pos.tag.emissions.contexts import Contexts
from hmm_pos.tag.emissions.from_untagged import neighbor_hints
from hmm_pos.tag.emissions.from_word_list import has_tag, listed_hints, within_tags
from hmm_pos.tag.emissions.unknown_words import guesser_tables
from hmm_pos.tag.emissions.unseen_tags import companion_rates, with_companions, with_siblings
from hmm_pos.tag.emissions.vocabulary import FREQUENT_ABOVE, LARGE, Vocabulary
from hmm_pos.tag.emissions.word_tables import ONLY_UNTAGGED, all_traits
from hmm_pos.tag.states.word_states import WordStates
from hmm_pos.tag.tables import DEFAULT_STATE_SHARE, MANY_STATES, with_schema_types
from hmm_pos.text.spelling import describe
from hmm_pos.unknown.features import SpellingFeatures
from hmm_pos.unknown.guesser import Guesser

# Where case is ignored, the small-letter spelling still counts for more than the others: most
# sentences without capitals were written so.
_OTHER_CASINGS = 0.6
# Untagged text counts for at most this many tokens of a word, however often it has the word: the
# model's own guesses are no proof, and correcting a word must have an effect.
_MOST_GUESSED = 2.0
_HARDER_PRUNING = 7  # times `candidate_ratio`; see `pruned_harder`


def word_tables(
    vocabulary: Vocabulary,
    contexts: Contexts,
    tables: Tables,
    draft: Counts | None,
    groups: Sequence[int],
) -> Tables:
    """The guesser's tables and the words' candidates. `build_tables` explains the arguments."""
    frequencies, options = vocabulary.frequencies, vocabulary.options
    seen, is_listed = frequencies.tagged, np.zeros(len(vocabulary.words), bool)
    if "listed" in frequencies.counts.tallies:
        hints = listed_hints(vocabulary)
        seen, is_listed[hints.words] = seen.plus(hints), True
    if draft or frequencies.counts.untagged:
        hints = neighbor_hints(vocabulary, draft, seen) if draft else _untagged_hints(vocabulary)
        fits_list = ~is_listed[hints.words] | has_tag(hints, seen, frequencies.state_tags)
        seen = seen.plus(hints.where(fits_list))
    frequent_only = bool(groups) and len(vocabulary.words) > LARGE
    tables |= guesser_tables(vocabulary, seen, options.recase, None, frequent_only)
    tables = with_schema_types(tables)
    if frequent_only:
        seen = _worth_storing(vocabulary, seen, tables["state_shares"], groups)
    tables |= _candidates(vocabulary, seen, is_listed, contexts, tables)
    return tables if groups else pruned_harder(tables, options)


def pruned_harder(tables: Tables, options: Options) -> Tables:
    """The tables, with fewer candidates for a known word in a bigram model of many states.

    Such a word has many unlikely states that differ in one feature, and each slows the search.
    """
    is_pruned = options.max_candidates and options.candidate_ratio
    if not is_pruned or options.order != 2 or len(tables["state_tags"]) <= MANY_STATES:
        return tables
    lengths, log_masses = tables["word_lengths"], tables["candidate_log_masses"].astype("f4")
    firsts = starts_of(lengths)[:-1]
    depth = np.float32(np.log(min(_HARDER_PRUNING * options.candidate_ratio, 1)))
    kept = log_masses >= np.repeat(np.maximum.reduceat(log_masses, firsts), lengths) + depth
    names = "candidate_states", "candidate_log_masses", "candidate_contexts"
    lengths = np.add.reduceat(kept, firsts, dtype=lengths.dtype)
    return tables | {name: tables[name][kept] for name in names} | {"word_lengths": lengths}


def _worth_storing(
    vocabulary: Vocabulary, seen: WordStates, type_shares: Array, groups: Sequence[int]
) -> WordStates:
    """The counts of the words that the morphology HMM must store.

    It must if the word is frequent, or if its family had a state other than a group's default.
    """
    is_default = shares(np.array(groups), type_shares + 1e-12) > DEFAULT_STATE_SHARE
    families = vocabulary.families[seen.words]
    has_others = np.bincount(families, ~is_default[seen.states]) > 0
    return seen.where(has_others[families] | (vocabulary.family_counts[families] > FREQUENT_ABOVE))


def _untagged_hints(vocabulary: Vocabulary) -> WordStates:
    guessed = vocabulary.frequencies.guessed
    totals = np.bincount(guessed.words, guessed.counts)[guessed.words]
    return guessed._replace(counts=guessed.counts * _MOST_GUESSED / (_MOST_GUESSED + totals))


def _candidates(
    vocabulary: Vocabulary,
    counted: WordStates,
    is_listed: Array,
    contexts: Contexts,
    tables: Tables,
) -> Tables:
    """The candidates of each known form, and then of each word with its case ignored.

    A word that `is_listed` in the word list takes only the tags that it is `counted` with.
    """
    frequencies, options = vocabulary.frequencies, vocabulary.options
    guesser, features = Guesser(tables | frequencies.dictionary, options), SpellingFeatures(tables)
    companions = companion_rates(frequencies.tagged, options.known_smoothing)
    family_tokens = np.bincount(vocabulary.families, vocabulary.counts)
    listed_keys = vocabulary.caseless_keys[is_listed]

    def candidate_tables(
        words: Array, texts: list[str], keys: Array, given: WordStates, caseless: bool
    ) -> Tables:
        wanted = np.bincount(given.words, minlength=len(words)) > 0
        keys, words = keys[wanted], words[wanted]
        listed = np.isin(keys, listed_keys) if caseless else is_listed[words]
        given = given._replace(words=(np.cumsum(wanted) - 1)[given.words])
        spellings, seen = [texts[i] for i in np.flatnonzero(wanted).tolist()], given
        if options.known_smoothing:
            seen = with_companions(seen, companions)
            seen = with_siblings(seen, frequencies.states, options.known_smoothing)
        starts = np.searchsorted(seen.words, np.arange(len(words) + 1)).astype("i8")
        lengths, states, masses = guesser.choose_all(
            spellings, caseless, starts, seen.states.astype("i4"), seen.counts.astype("f4")
        )
        found = WordStates(np.repeat(np.arange(len(words)), lengths), states, masses)
        if listed.any():
            found = within_tags(found, given, listed, frequencies.state_tags)
        log_masses = np.log(np.maximum(found.counts, 1e-30))
        # Words from outside the corpus have their masses rounded, to take a third of the space.
        rounded = family_tokens[vocabulary.families[words[found.words]]] == 0
        log_masses[rounded] = np.rint(4 * log_masses[rounded]) / 4
        if options.lexicalized and len(vocabulary.words) > LARGE:  # round each to fit a byte
            log_masses = np.rint(8 * np.maximum(log_masses, -12)) / 8
        traits = all_traits(features, spellings)
        if not caseless:
            traits[~listed & (words > frequencies.tagged.words[-1])] |= ONLY_UNTAGGED
        return {
            "word_keys": keys,
            "word_lengths": np.bincount(found.words, minlength=len(words)),
            "word_traits": traits,
            "candidate_states": found.states,
            "candidate_log_masses": log_masses,
            "candidate_contexts": contexts.ids(words[found.words], found.states),
        }

    forms, words, texts, seen = vocabulary.cased(counted)
    cased = candidate_tables(words, texts, describe(forms)[0], seen, False)
    if not options.recase:
        return cased
    words, seen = vocabulary.caseless(counted, _OTHER_CASINGS)
    texts = [vocabulary.spellings[word] for word in words.tolist()]
    caseless = candidate_tables(words, texts, vocabulary.caseless_keys[words], seen, True)
    return {name: np.concatenate([cased[name], caseless[name]]) for name in cased}
