"""The guesser's tables: the corpus's rare words, as an unknown-word method weighs them."""

from collections.abc import Iterator

import numpy as np

from hmm_pos._util.arrays import Array, starts_of
from hmm_pos._util.tables import Tables
from hmm_pos.tag.emissions.vocabulary import FREQUENT_ABOVE, LARGE, Vocabulary
from hmm_pos.tag.states.word_states import WordStates
from hmm_pos.tag.tables import with_schema_types
from hmm_pos.unknown.base import RareWords, Weights
from hmm_pos.unknown.features import MORPHEMES, SPELLING, SpellingFeatures
from hmm_pos.unknown.fitting import guess_all
from hmm_pos.unknown.guesser import Guesser

# If the corpus has too few rare words, words from a word list or from untagged text join them as
# examples, up to _MOST_EXAMPLES in all.
_ENOUGH_EXAMPLES, _MOST_EXAMPLES = 10_000, 30_000
_OFTEN = 0.08  # above this share of tokens seen once, the slower MORPHEMES template is worth it
_CELLS = 1 << 20  # guesses are made in blocks of this many (word, state) cells
_LEAST_WITHIN_TAG = 0.05  # a state is dropped below this share of its tag's likeliest state


def guesser_tables(
    vocabulary: Vocabulary,
    seen: WordStates,
    recase: bool,
    left_out: Array | None = None,
    frequent_only: bool = False,
) -> Tables:
    """Fit the guesser to `seen`: the corpus's counts, and any from a word list or untagged text.

    The words `left_out` are not examples. With `frequent_only`, the guesser's features look only at
    related words that are frequent, which makes the tables smaller.
    """
    method = vocabulary.options.unknown
    rare, max_ending = method.settings()
    template, keys, rows = method.template, vocabulary.family_keys, vocabulary.family_table(seen)
    if frequent_only:
        frequent = vocabulary.family_counts > FREQUENT_ABOVE
        keys, rows = keys[frequent], rows[frequent]
    elif template == SPELLING and (vocabulary.counts == 1).sum() > _OFTEN * vocabulary.counts.sum():
        stem_keys, stems = vocabulary.stems
        template, keys, rows = MORPHEMES, np.append(keys, stem_keys), np.vstack([rows, stems])
    if (dictionary := vocabulary.frequencies.dictionary) and template >= SPELLING:
        headword_keys, headwords = vocabulary.headwords
        keys, rows = np.append(keys, headword_keys), np.vstack([rows, headwords])
    tables = with_schema_types({
        "template": np.array([template, max_ending]),
        "family_keys": keys,
        "families": rows,
        "extensions": vocabulary.common_extensions(method.n_extensions),
    })  # fmt: skip
    chosen = _example_words(vocabulary, seen, rare)
    if left_out is not None and len(left_out) < chosen.sum():
        chosen[left_out] = False
    features = SpellingFeatures(tables | dictionary)
    examples = _examples(features, vocabulary, seen, chosen, recase)
    weights = method.fit(examples, vocabulary)
    if template >= SPELLING and len(vocabulary.words) > LARGE:  # so that each fits a byte
        weights = weights._replace(values=np.rint(16 * weights.values.clip(-7.9, 7.9)) / 16)
    return tables | _feature_tables(weights, examples.feature_keys) | {
        "guess_states": examples.states,
        "guess_links": weights.links,
        "unknown_bias": weights.bias,
        "unknown_mass": np.array([method.unknown_mass(examples.singletons.sum())]),
    }  # fmt: skip


def guesses(
    vocabulary: Vocabulary, seen: WordStates, words: Array, unseen: bool = False
) -> Iterator[tuple[Array, Array]]:
    """Blocks of places in `words`, each with P(state | spelling) for those words, never 0.

    A guesser is fitted to `seen` for this. With `unseen`, it does not learn from these words.
    """
    frequencies, counts = vocabulary.frequencies, vocabulary.frequencies.state_counts
    tables = guesser_tables(vocabulary, seen, False, words if unseen else None)
    tables = with_schema_types(tables | {"class_symbols": np.zeros((len(counts), 3))})
    guesser = Guesser(tables | frequencies.dictionary, vocabulary.options)
    step = _CELLS // max(len(counts), 256)
    for start in range(0, len(words), step):
        places = np.arange(start, min(start + step, len(words)))
        spellings = [vocabulary.spellings[word] for word in words[places].tolist()]
        yield places, guess_all(guesser, spellings) + 1e-6 * counts / counts.sum()


def guessed_within_tags(
    vocabulary: Vocabulary, words: Array, tags: Array, prior: Array | float = 0
) -> WordStates:
    """For each pair of a word and a tag, by its place: the likely states that have the tag."""
    frequencies, parts = vocabulary.frequencies, []
    for places, guessed in guesses(vocabulary, frequencies.tagged, words):
        masses = (guessed + prior) * (frequencies.state_tags == tags[places, None])
        parts.append(WordStates.likeliest(places, masses, _LEAST_WITHIN_TAG))
    return WordStates.joined(parts)


def _example_words(vocabulary: Vocabulary, seen: WordStates, rare: int) -> Array:
    """By word: whether the guesser learns from it."""
    totals = vocabulary.counts
    chosen: Array = (totals > 0) & (totals <= rare)
    if not chosen.any():
        chosen = totals > 0
    others = np.unique(seen.words[totals[seen.words] == 0])
    room = _MOST_EXAMPLES - chosen.sum() if chosen.sum() < _ENOUGH_EXAMPLES else 0
    n_others = min(room, len(others))
    chosen[others[np.arange(n_others, dtype="i8") * len(others) // max(n_others, 1)]] = True
    return chosen


def _examples(
    features: SpellingFeatures,
    vocabulary: Vocabulary,
    hinted: WordStates,
    chosen: Array,
    recase: bool,
) -> RareWords:
    method = vocabulary.options.unknown
    frequencies, totals = vocabulary.frequencies, vocabulary.counts
    seen = frequencies.tagged.plus(hinted.where((chosen & (totals == 0))[hinted.words]))
    types = np.bincount(seen.states, chosen[seen.words])
    guessable = types >= min(method.least_share * chosen.sum(), types.max())
    groups = [(np.arange(len(totals)), seen, chosen)]
    if recase:
        words, pooled = vocabulary.caseless(seen)
        chosen = vocabulary.family_counts[vocabulary.families[words]] <= method.settings()[0]
        groups.append((words, pooled, chosen & (np.arange(len(words)) % method.caseless_step == 0)))
    parts, sizes = [], [0]
    for hidden, (words, counted, chosen) in enumerate(groups):
        counted = counted.where(guessable[counted.states])
        chosen = chosen & (np.bincount(counted.words, minlength=len(words)) > 0)
        spellings = [vocabulary.spellings[word] for word in words[chosen].tolist()]
        targets = counted.where(chosen[counted.words])
        owners = sizes[-1] + np.cumsum(chosen)[targets.words] - 1
        parts.append((*features.extract_all(spellings, bool(hidden)), owners, *targets[1:]))
        sizes.append(sizes[-1] + len(spellings))
    keys, lengths, owners, states, counts = map(np.concatenate, zip(*parts, strict=True))
    feature_keys, feature_ids = np.unique(keys, return_inverse=True)
    tagged = frequencies.tagged
    once = tagged.where(method.seen_once(tagged.counts, totals[tagged.words]))
    had, states = states, np.union1d(states, once.states[guessable[once.states]])
    outputs = np.searchsorted(states, had)
    return RareWords(
        starts=starts_of(lengths),
        features=feature_ids.astype("i8"),
        feature_keys=feature_keys,
        n_cased=sizes[1],
        owners=owners,
        outputs=outputs.astype("i8"),
        counts=counts,
        states=states,
        singletons=np.bincount(once.states, once.counts, len(frequencies.states))[states],
    )


def _feature_tables(weights: Weights, keys: Array) -> Tables:
    """Drop empty rows, and pad long ones to full width, where they can be added as vectors."""
    width = len(weights.bias)
    used, rows, lengths = np.unique(weights.features, return_inverse=True, return_counts=True)
    full = lengths > width // 4
    positions = np.arange(len(rows)) - starts_of(lengths)[rows]
    lengths = np.where(full, width, lengths)
    starts = starts_of(lengths)
    places = starts[rows] + np.where(full[rows], weights.outputs, positions)
    columns, values = np.zeros(starts[-1], "u2"), np.zeros(starts[-1], "f4")
    columns[places], values[places] = np.where(full[rows], 0, weights.outputs), weights.values
    return {
        "feature_keys": keys[used],
        "feature_lengths": lengths,
        "feature_columns": columns,
        "feature_weights": values,
    }
