"""Estimates the tables that split raw text. docs/explanation/splitting.md describes the method."""

from collections import Counter
from math import sqrt

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, ranks, tally, unpack
from hmm_pos._util.tables import Tables, typed
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.data import rows_of
from hmm_pos.rescore.scorer import SCALE
from hmm_pos.split.graphemes import word_keys
from hmm_pos.split.model import Role, Stage, Trait
from hmm_pos.split.sentence_features import Ending, Opening
from hmm_pos.split.tables import N_ENDINGS, N_OPENINGS, N_RULES, SCHEMA, TRAITS_COLUMN
from hmm_pos.split.train.clitics import fused_words, has_productive_clitics, plain_words
from hmm_pos.split.train.learner import fit_cuts, fit_ends, open_pairs
from hmm_pos.split.train.multiword_tokens import Multiwords, TokenEntry, state_tags, token_tables
from hmm_pos.split.train.sentence_examples import EndExamples
from hmm_pos.split.word_rules import Rule
from hmm_pos.text.facts import facts

_HYPHENATED = 0.015  # a vocabulary with such a share of hyphenated words keeps them whole
_LEAST_JOINED = 0.005  # the share of runs that have several tokens, in text as it was written

# A stretch of text to learn cuts from: the stage that cuts it, the text before it, its pieces, the
# text after it, and whether it ends a sentence.
CutExample = tuple[Stage, str, tuple[str, ...], str, bool]


def splitting_tables(counts: Counts) -> Tables:
    runs, gaps = (counts.tallies.get(name, Counter()) for name in ("runs", "gaps"))
    multiwords, expanded = Multiwords(counts), "multiwords" in counts.tallies
    # Text that was tokenised before it was kept says nothing about where to cut.
    has_spacing = sum(n for key, n in runs.items() if len(key) > 3) > _LEAST_JOINED * runs.total()
    size = 1 << min(19, max(14, (8 * len(runs)).bit_length())) if runs or expanded else 1
    tables = _default_scores(counts) | _word_tables(counts, multiwords.forms)
    tables |= token_tables(multiwords.entries if expanded or has_spacing else _fused(counts))
    tables = typed(tables | {"split_weights": np.zeros(size)}, SCHEMA)
    examples = _run_examples(runs) if has_spacing else {}
    for pieces in sorted(multiwords.pieces.values()):
        examples[Stage.WORDS, "", pieces, "", False] = 1
    licences = _token_licences(runs) if has_spacing else np.zeros(0, "u8")
    if multiwords.has_clitics:
        licences = np.append(licences, pair_keys(np.array([Stage.WORDS]), 0))
    tables["split_pair_keys"] = licences
    tables["split_pair_keys"] = np.union1d(licences, open_pairs(tables, examples))
    weights = fit_cuts(tables, np.zeros(size), examples)
    weights = fit_ends(tables, weights, EndExamples(runs, gaps))
    return typed(tables | {"split_weights": np.rint(weights.clip(-100, 100) * SCALE)}, SCHEMA)


def _default_scores(counts: Counts) -> Tables:
    cuts, ends = np.zeros(N_RULES), np.zeros((N_ENDINGS, N_OPENINGS))
    for rule, score, _ in rows_of("cut_scores.tsv"):
        cuts[Rule[rule]] = score
    for ending, *by_opening in rows_of("end_scores.tsv"):
        ends[Ending[ending]] = by_opening
    word, _, previous = unpack(counts.before.keys)
    starts = np.bincount(word, counts.before.counts * (previous == 0), len(counts.words))
    small, capital = (
        starts @ [case(w[:1]) for w in counts.words] for case in (str.islower, str.isupper)
    )
    if small > capital:  # the corpus is in lower case, as Georgian always is
        ends[:, Opening["SMALL"]] = ends[:, Opening["CASELESS"]]
    hyphenated = sum("-" in w[1:-1] and w[0].isalpha() and w[-1].isalpha() for w in counts.words)
    if hyphenated > _HYPHENATED * len(counts.words) or "-" not in counts.words:
        cuts[[Rule.COMPOUND, Rule.RANGE]] *= -1
    return {"split_cut_scores": cuts * SCALE, "split_end_scores": ends * SCALE}


def _fused(counts: Counts) -> list[TokenEntry]:
    """Entries for the default fused words, such as "gonna", that suit this vocabulary."""
    known = set(counts.words)
    return [
        (role, token, tuple(words.split()))
        for token, words in facts("fused").items()
        if known.issuperset(words.split()) and token not in known
        for role in (Role.WHOLE_TOKEN, Role.NAME_LIKE)
    ]


def _terminals(counts: Counts) -> list[str]:
    """The marks that nearly always end a sentence, as the Greek question mark does."""
    seen, ending = Counter[str](), Counter[str]()
    if "runs" in counts.tallies:  # the runs leave out a mark that a closing quote follows
        runs = sorted(item for item in counts.tallies["runs"].items() if len(item[0][-1]) == 1)
        rows = [(key[-1], not key[1], n) for key, n in runs if key[1][:1] in ("", " ")]
    else:
        word, _, following = unpack(counts.after.keys)
        at = np.flatnonzero(np.array([len(w) == 1 for w in counts.words], bool)[word])
        rows = [(counts.words[word[i]], not following[i], counts.after.counts[i]) for i in at]
    for mark, is_last, count in rows:
        if not mark.isalnum():
            seen[mark] += count
            ending[mark] += count * is_last
    return [mark for mark in seen if ending[mark] >= 0.85 * (seen[mark] + 1)]


def _run_examples(runs: Tally) -> dict[CutExample, float]:
    """The examples of cuts between tokens, with their weights."""
    merged: Counter[CutExample] = Counter()
    for (before, after, *tokens), count in sorted(runs.items()):
        last = not after and "." in "".join(tokens)
        before, after = before * (" " not in before), after * (" " not in after)
        merged[Stage.TOKENS, before, tuple(tokens), after, last] += count
    # Frequent runs count for less than their share, since the errors are among the rare ones.
    return {example: sqrt(min(count, 100)) for example, count in merged.items()}


def _token_licences(runs: Tally) -> Array:
    """The keys that let a plain word be cut into tokens. `may_part_letters` reads them."""
    words = plain_words(runs)
    if has_productive_clitics(words):
        return pair_keys(np.array([Stage.TOKENS]), 0)
    halves = [
        ("".join(pieces[:i]), "".join(pieces[i:]))
        for pieces in fused_words(words)
        for i in range(1, len(pieces))
    ]
    before, after = (word_keys([pair[side] for pair in halves]) for side in (0, 1))
    return pair_keys(before, after)


def _word_tables(counts: Counts, tokens: Counter[str]) -> Tables:
    """The rows of the corpus's words, and of its multiword `tokens`."""
    word, state, previous = unpack(counts.before.keys)
    seen, size = counts.before.counts, len(counts.words)
    totals = np.bincount(word, seen, size)
    inner = np.bincount(word, seen * (previous != 0), size)
    lower = np.array([w[:1].islower() for w in counts.words], bool)
    upper = np.array([w[:1].isupper() for w in counts.words], bool)
    traits = _traits(counts, totals)

    listed = [*tokens, *(w for words in traits.values() for w in words)]
    keys, rows = np.unique(word_keys([*counts.words, *listed]), return_inverse=True)
    word_rows, at = rows[:size], size + len(tokens)
    table = np.zeros((len(keys), TRAITS_COLUMN + 1))
    for column, values in enumerate((totals, totals * lower, inner * upper)):
        table[:, column] = np.bincount(word_rows, values, len(keys))
    np.add.at(table[:, 0], rows[size:at], list(tokens.values()))
    pairs, pair_counts = tally(word_rows[word] << 8 | state_tags(counts)[state], seen)
    commonest = pairs[ranks(pairs >> 8, pair_counts) == 0]
    table[commonest >> 8, 3] = commonest & 0xFF
    # Both casings are scaled down together, so that the commoner stays so.
    table[:, 1:3] *= 255 / np.maximum(255, table[:, 1:3].max(axis=1, keepdims=True, initial=0))
    packed = np.minimum(np.ceil(table), 255).astype("u1")
    for trait, words in traits.items():
        packed[rows[at : at + len(words)], TRAITS_COLUMN] |= np.uint8(trait)
        at += len(words)
    return {"split_word_keys": keys, "split_words": packed}


def _traits(counts: Counts, totals: Array) -> dict[Trait, list[str]]:
    written = dict(zip(counts.words, totals.tolist(), strict=True))

    def seen(word: str) -> float:
        return float(sum(written.get(w, 0) for w in {word, word.title(), word.upper()}))

    def is_ordinary(word: str) -> bool:
        """Whether a listed abbreviation is a word of this language, as Spanish "al" is."""
        return bool(written.get(word, 0) > max(2, counts_per_word, 5 * seen(word + ".")))

    counts_per_word = totals.sum() / 5000
    dotted = {w[:-1].lower() for w in counts.words if w[-1:] == "." and w[-2:-1].isalpha()}
    shortened = [w for w in dotted if 2 * seen(w + ".") > seen(w)]
    numbered = facts("numbered abbreviation")
    spaced = _spaced_words(written)
    return {
        Trait.IS_TITLE: [w for w in facts("title") if seen(w + ".") or not is_ordinary(w)],
        Trait.IS_LEADING: [w for w in facts("leading abbreviation") if not is_ordinary(w)],
        Trait.IS_ABBREVIATION: [
            *(w for w in shortened if w not in numbered),
            *(w for w in facts("abbreviation") if not is_ordinary(w)),
        ],
        Trait.IS_NUMBERED: list(numbered),
        Trait.IS_TERMINAL: _terminals(counts),
        Trait.IS_SPACED: spaced,
        Trait.STARTS_SPACED: [w[:i] for w in spaced for i, c in enumerate(w) if c == " "],
    }


def _spaced_words(written: dict[str, float]) -> list[str]:
    """The words with spaces, but for those whose parts would meet as often by chance."""
    total, words = sum(written.values()), []
    for word, count in written.items():
        parts = word.split()
        if len(parts) < 2:
            continue
        if all(map(str.isdecimal, parts)) and all(len(part) == 3 for part in parts[1:]):
            words += ["0" * first + " 000" * groups for first in (1, 2, 3) for groups in (1, 2, 3)]
        elif count > np.prod([written.get(part, 0) / total for part in parts]) * total:
            words.append(" ".join(parts))
    return words
